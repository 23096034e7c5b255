import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

// A folder of the site uses only those before it.
const layers = ["basics", "lab", "ui", "charts", "views"];
const oneWay = layers.slice(0, -1).map((layer, index) => ({
  files: [`web/src/${layer}/**/*.ts`],
  rules: {
    "no-restricted-imports": [
      "error",
      { patterns: layers.slice(index + 1).map((later) => `../${later}`) },
    ],
  },
}));

export default defineConfig(
  globalIgnores(["build", "**/dist"]),
  js.configs.recommended,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
  { files: ["web/public/*.js"], languageOptions: { globals: globals.serviceworker } },
  // Parts of these run in a page.
  { files: ["tests/**/*.{js,mjs}"], languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  oneWay,
);
