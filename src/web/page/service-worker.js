// Keeps a copy of the site, so that it works offline.
//
// Every file but the index lies in a folder that is named after its version, so old and new files cannot mix. A new
// version takes over only once all of it has been fetched. The version before it is kept for the tabs that still run it.

/** scripts/build-web.sh fills these in. */
const VERSION = "@VERSION@";
const FILES = "@FILES@".split(" ");

/** @type {any} */
const worker = self;
const PREFIX = `reluca ${worker.registration.scope} `;
const INDEX = new URL("./", worker.registration.scope).href;

async function install() {
  const cache = await caches.open(PREFIX + VERSION);
  const index = await fetch(INDEX, { cache: "no-cache" });
  if (!(await index.clone().text()).includes(VERSION)) throw new Error("The host has the index of another version.");
  await cache.addAll(FILES);
  await cache.put(INDEX, index);
  await worker.skipWaiting();
}

async function removeOldVersions() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + VERSION);
  const isWhole = await Promise.all(others.map((cacheName) => caches.match(INDEX, { cacheName })));
  const previous = others.findLast((_, index) => isWhole[index]);
  await Promise.all(others.filter((name) => name !== previous).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const [address] = request.url.split(/[?#]/);
  const isIndex = address === INDEX || address === `${INDEX}index.html`;
  const kept = await (isIndex ? caches.match(INDEX, { cacheName: PREFIX + VERSION }) : caches.match(request));
  return kept ?? fetch(request);
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(removeOldVersions()));
worker.addEventListener("fetch", (/** @type {any} */ event) => event.respondWith(respond(event.request)));
