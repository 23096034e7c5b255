import { defineConfig } from "vite";

export default defineConfig({
  base: "./", // so that the site works from any folder
  worker: { format: "es" },
  server: { fs: { allow: [".", "../wasm/dist", "../node_modules"] } },
  build: { target: "es2022", modulePreload: false, license: { fileName: "licences.md" } },
});
