import { defineConfig } from "vitest/config";

// The limits only end a test that hangs: none depends on the machine's speed.
export default defineConfig({
  test: {
    include: ["tests/**/*.test.mjs"],
    testTimeout: 180_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 60_000 } },
    // Node loads the built package as it would for a user.
    server: { deps: { external: [/wasm\/dist/] } },
  },
});
