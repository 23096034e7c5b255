/** A visitor waits no longer than this for threads. The next visit will have them. */
const PATIENCE_MS = 1000;

/**
 * Resolves when the page should start. On a host that does not isolate it, the first visit loads
 * the page again through public/isolate.js, before there is anything to lose.
 */
export async function isolate(): Promise<void> {
  const workers = navigator.serviceWorker as ServiceWorkerContainer | undefined;
  if (crossOriginIsolated || !workers || workers.controller || window !== top) return;
  const ready = workers
    .register("./isolate.js")
    .then(() => workers.ready)
    .catch(() => undefined);
  // Where the service worker is bypassed, reloading after a reload would never end.
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (visit?.type === "reload") return;
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  if (!(await Promise.race([ready, late]))) return;
  location.reload();
  return new Promise(() => {});
}
