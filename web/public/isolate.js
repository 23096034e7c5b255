// Threads need a cross-origin-isolated page, and a static host may not send the headers for one.
// This service worker adds them to the page and its workers. It stores nothing.
self.addEventListener("install", () => self.skipWaiting());

async function isolated(request) {
  const response = await fetch(request);
  if (response.type !== "basic") return response; // A redirect is passed on as it is.
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, {
    status: response.status,
    statusText: response.statusText,
    headers,
  });
}

// The folder may hold other pages, which these headers could break.
const isOurs = ({ destination, url }) =>
  destination === "worker" ||
  (destination === "document" &&
    ["", "index.html"].includes(url.slice(self.registration.scope.length).replace(/[?#].*/, "")));

self.addEventListener("fetch", (event) => {
  if (isOurs(event.request)) event.respondWith(isolated(event.request));
});
