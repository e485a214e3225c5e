// Keeps the pages that play on the device, and what they load, for when the server is out of reach.
// It stores nothing but `PATHS`, which the server fills in. None of them is the API's.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PATHS = "{{paths}}".split(" ");
// Sites under other prefixes share this origin's caches.
const OURS = `${worker.registration.scope} `;
const CACHE = `${OURS}{{version}}`;
/** How long the server has to send a page of which there is a copy. */
const PATIENCE_MS = 3_000;

worker.addEventListener("install", (event) => {
  const filled = caches.open(CACHE).then((cache) => cache.addAll(PATHS));
  event.waitUntil(filled.then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") event.respondWith(page(request));
  else if (request.url.startsWith(`${worker.registration.scope}assets/`)) event.respondWith(asset(request));
});

async function takeOver() {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== CACHE);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request The server's page comes first, so an upgrade or a roll-back shows at once. */
async function page(request) {
  const fetched = fetch(request).catch(() => Response.error());
  const copy = await kept(request);
  /** @type {Promise<Response>} */
  const tooSlow = new Promise((resolve) => copy && setTimeout(resolve, PATIENCE_MS, copy));
  const answer = await Promise.race([fetched, tooSlow]);
  if (answer.type !== "error" && answer.status < 500) return answer;
  return copy ?? (await kept("./offline")) ?? answer;
}

/** @param {Request} request An asset's address names its build, so a kept one is never stale. */
async function asset(request) {
  return (await kept(request)) ?? fetch(request);
}

/** @param {Request | string} request */
function kept(request) {
  return caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
}
