// What the package, browser and install tests and the site's benchmark share.
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import sirv from "sirv";
import { Failure, onPath } from "../scripts/tools.mjs";

/** A new folder outside the checkout, and the function that removes it. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "driftline-"));
  return { folder, remove: () => rmSync(folder, { recursive: true, force: true }) };
}

/** With these headers, a page may use threads. */
export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** A plain file server on this machine, which shows `folder` under the path `at`. */
export async function serve(folder, { at = "/", headers = {} } = {}) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(at)) return response.writeHead(404).end();
    request.url = request.url.slice(at.length - 1);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    files(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}${at}`, close };
}

export async function launchChromium() {
  const executablePath =
    process.env.DRIFTLINE_CHROMIUM ??
    onPath("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome");
  if (!executablePath) {
    throw new Failure("Put Chromium or Chrome on PATH, or give its path in DRIFTLINE_CHROMIUM.");
  }
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export const part = (page, name) => page.locator(`[data-part="${name}"]`);

/** The figures of the score card, with NaN for those that it does not have yet. */
export const figures = (page) =>
  page.$$eval(".figures data", (all) => all.map(({ value }) => parseFloat(value)));
