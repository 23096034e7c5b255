import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { runPackage } from "../../scripts/tools.mjs";
import { ISOLATION, serve } from "../support.mjs";
import {
  expectWorksInNode,
  expectWorksInPage,
  packedProject,
  pageMarkup,
  pageScript,
  visit,
} from "./consumer.mjs";

let app;
beforeAll(async () => (app = await packedProject()));
afterAll(() => app?.remove());

async function served(folder, headers) {
  const server = await serve(join(app.folder, folder), { headers });
  onTestFinished(server.close);
  return server.url;
}

function writePage(index, element) {
  app.write("entry.js", pageScript(index, element));
  app.write("index.html", pageMarkup("./entry.js"));
}

test("the package holds its notices and no sources, and depends on nothing", () => {
  expect(app.files).toContain("wasm/THIRD_PARTY_NOTICES.txt");
  expect(app.files.filter((file) => /^(core|web|tests|scripts)\//.test(file))).toEqual([]);
  const { packages } = JSON.parse(readFileSync(join(app.folder, "package-lock.json")));
  expect(Object.keys(packages)).toEqual(["", "node_modules/driftline"]);
});

test("its types check a strict project", async () => {
  app.write(
    "typed.ts",
    `import { fit, type Model } from "driftline";
     import { DriftlineDemo } from "driftline/element";
     export const demo: HTMLElement = new DriftlineDemo();
     const model: Model = await fit([{ time: 0, x: 1 }], { effort: "quick" });
     export const x: Float64Array = (await model.forecast("", { times: [1] })).numbers("x");
     // @ts-expect-error
     await fit("", { effort: "heroic" });`,
  );
  const args = ["--strict", "--noEmit", "--module", "nodenext", "typed.ts"];
  await expect(runPackage("tsc", args, { cwd: app.folder })).resolves.toBeUndefined();
});

test("it works in Node", () => expectWorksInNode(app));

const PAGES = [
  ["a plain page", {}],
  ["an isolated page", ISOLATION],
];

test.each(PAGES)("it works in %s whose policy forbids eval", async (_, headers) => {
  writePage(...["index", "element"].map((name) => `./node_modules/driftline/wasm/dist/${name}.js`));
  const policy = "default-src 'self'; img-src data:; script-src 'self' 'wasm-unsafe-eval'";
  await expectWorksInPage(await served(".", { ...headers, "Content-Security-Policy": policy }));
});

test.each(PAGES)(
  "it works in %s from another origin, under the manual's policy",
  async (_, headers) => {
    const cdn = await served("node_modules/driftline/wasm/dist", {
      "Access-Control-Allow-Origin": "*",
    });
    writePage(`${cdn}index.js`, `${cdn}element.js`);
    const policy = `default-src 'none'; img-src data:; script-src 'self' 'wasm-unsafe-eval' ${cdn}; connect-src ${cdn}; worker-src blob: ${cdn}`;
    await expectWorksInPage(await served(".", { ...headers, "Content-Security-Policy": policy }));
  },
);

test("a tag and a script make a demo, which ends its training when it leaves the page", async () => {
  app.write(
    "demo.html",
    `<!doctype html><title>Demo</title><link rel="icon" href="data:,">
     <script type="module" src="node_modules/driftline/wasm/dist/element.js"></script>
     <driftline-demo id="short" system="ou" steps="5"></driftline-demo>
     <driftline-demo id="long" system="gbm" steps="1000000" autoplay></driftline-demo>
     <driftline-demo id="wrong" system="<b>"></driftline-demo>`,
  );
  const page = await visit(`${await served(".")}demo.html`);
  await page.locator("#wrong").getByText("system must be one of").waitFor();
  await page
    .locator("#long")
    .getByText(/Step \d+ of 1000000/)
    .waitFor();

  const coordinates = await page.locator("#short").evaluate(async (demo) => {
    const trained = new Promise((resolve) => demo.addEventListener("trained", resolve));
    const button = demo.shadowRoot.querySelector("button");
    while (button.disabled) await new Promise(requestAnimationFrame);
    button.click();
    return (await (await trained).detail.info()).reading.coordinates;
  });
  expect(coordinates).toEqual(["x"]);

  await page.locator("#long").evaluate((demo) => demo.remove());
  await expect.poll(() => page.workers().length).toBe(0);
});

test("it works in Vite's development server", async () => {
  writePage("driftline", "driftline/element");
  const server = await createServer({
    root: app.folder,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  onTestFinished(() => server.close());
  await expectWorksInPage((await server.listen()).resolvedUrls.local[0]);
});

test("it works in a Vite build", async () => {
  writePage("driftline", "driftline/element");
  await build({ root: app.folder, logLevel: "error" });
  await expectWorksInPage(await served("dist"));
});
