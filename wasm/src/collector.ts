// A dropped tracker's memory is freed by a finaliser. That runs only after a full garbage collection
// and between tasks, and a loop over `track` would bring about neither.

const BATCH = 500;
/** The collector cannot see WebAssembly's memory, so an untouched buffer stands in for a batch's. */
const BALLAST_BYTES = BATCH * 32_000;

/** A registered buffer lasts until the next full collection. */
const ballast = new FinalizationRegistry<void>(() => {});
let trackers = 0;

/** @internal Call this for each new tracker. */
export async function collectTrackers(): Promise<void> {
  if (++trackers % BATCH !== 0) return;
  ballast.register(new ArrayBuffer(BALLAST_BYTES));
  await new Promise((resolve) => setTimeout(resolve));
}
