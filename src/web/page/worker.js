// A worker. Its first message sets it up, and each later one is a request.
/** @import { Setup } from "./workers.js" */
import initialise, { Responder, requestsWithEngine } from "./bindings.js";
import { beginRequest, canRead, files } from "./host.js";

/** Takes a lock and never gives it back, so that the page is told when this worker dies. */
function holdLock() {
  const name = `reluca ${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  if (!navigator.locks) return name;
  return new Promise((resolve) => {
    navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(() => resolve(null));
  });
}

/** @param {Setup} setup */
async function start({ module, options, database }) {
  if (!canRead(URL.createObjectURL(new Blob())))
    throw new Error("This page may not read blob: addresses, which the engine needs.");
  await initialise({ module_or_path: module });
  const responder = new Responder(options, database !== undefined);
  files.databaseName = database;
  postMessage({ withEngine: requestsWithEngine(), lock: await holdLock() });
  return responder;
}

/**
 * The last event is sent only when all that the request has written is stored.
 * @param {Responder} responder
 * @param {{line: string, wantedUrl: string}} request
 */
async function answer(responder, { line, wantedUrl }) {
  for (;;) {
    await files.refresh();
    beginRequest(wantedUrl);
    const reply = responder.answer(line);
    try {
      if (await files.commit()) return reply;
    } catch (error) {
      return JSON.stringify({ event: "error", message: error instanceof Error ? error.message : String(error) });
    }
  }
}

addEventListener(
  "message",
  (first) => {
    const responder = start(first.data);
    responder.catch(reportError);
    addEventListener("message", ({ data }) => {
      responder.then((ready) => answer(ready, data)).then((reply) => postMessage(reply), reportError);
    });
  },
  { once: true },
);
