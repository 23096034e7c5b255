// npm run format: lays out all code.
import { format } from "./lint.mjs";
import { installPackages, main } from "./tools.mjs";

await main(async () => {
  await installPackages();
  await format({ write: true });
});
