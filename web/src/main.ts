// Shows the view that the URL names. A view is built on its first visit and then kept.
import notices from "driftline/THIRD_PARTY_NOTICES.txt?url";
import { isolate } from "./basics/isolation";
import { find } from "./ui/dom";
import { watchTheme } from "./ui/theme";
import type { View } from "./ui/view";
import { pendulumView } from "./views/pendulum";

// Only the first view comes with the page.
const builders = new Map<string, () => Promise<() => View>>([
  ["pendulum", () => Promise.resolve(pendulumView)],
  ["paths", async () => (await import("./views/paths")).pathsView],
  ["populations", async () => (await import("./views/populations")).populationsView],
  ["data", async () => (await import("./views/data")).dataView],
]);
const built = new Map<string, View>();
const links = [...document.querySelectorAll<HTMLAnchorElement>("nav a")];
let current: View | undefined;

async function route(): Promise<void> {
  const { hash } = location;
  const address = new URLSearchParams(hash.slice(1));
  const asked = address.get("view") ?? "";
  const name = builders.has(asked) ? asked : "pendulum";
  const build = await builders.get(name)!().catch(() => undefined);
  // Together, running a view's script and laying it out would be one long task.
  await new Promise((resolve) => setTimeout(resolve));
  if (hash !== location.hash) return;
  find(document, "#unloaded").hidden = Boolean(build);
  if (!build) return;
  const view = built.get(name) ?? build();
  built.set(name, view);
  if (view !== current) {
    current?.onLeave();
    find(document, "main").replaceChildren(view.root);
    current = view;
  }
  for (const link of links) link.ariaCurrent = link.dataset.view === name ? "page" : null;
  const link = links.find(({ ariaCurrent }) => ariaCurrent)!;
  document.title = `${link.textContent} · Driftline`;
  view.enter(address, (settings) => {
    // The view's link keeps its settings, for coming back.
    link.hash = new URLSearchParams([["view", name], ...settings]).toString();
    if (name === "pendulum") find<HTMLAnchorElement>(document, ".brand").hash = link.hash;
    if (view === current) history.replaceState(null, "", link.hash);
  });
}

// A file that misses the drop zone would otherwise replace the page, and its training.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}
find<HTMLAnchorElement>(document, "#notices").href = notices;
watchTheme(find(document, "#theme"));
// A browser does not ask again for a module that it failed to load, until the page is reloaded.
find(document, "#unloaded button").addEventListener("click", () => location.reload());
void isolate().then(() => {
  addEventListener("hashchange", () => void route());
  return route();
});
