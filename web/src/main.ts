// Shows the view that the URL names. A view is built on its first visit and then kept.
import notices from "driftline/THIRD_PARTY_NOTICES.txt?url";
import { find } from "./ui/dom";
import { watchTheme } from "./ui/theme";
import type { View } from "./ui/view";
import { dataView } from "./views/data";
import { pathsView } from "./views/paths";
import { pendulumView } from "./views/pendulum";
import { populationsView } from "./views/populations";

const builders = new Map([
  ["pendulum", pendulumView],
  ["paths", pathsView],
  ["populations", populationsView],
  ["data", dataView],
]);
const built = new Map<string, View>();
const links = [...document.querySelectorAll<HTMLAnchorElement>("nav a")];
let current: View | undefined;

function route(): void {
  const address = new URLSearchParams(location.hash.slice(1));
  const asked = address.get("view") ?? "";
  const name = builders.has(asked) ? asked : "pendulum";
  const view = built.get(name) ?? builders.get(name)!();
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
addEventListener("hashchange", route);
route();
