// What the engine calls while it answers a request. `../host.rs` declares these functions.
import { Files } from "./files.js";

/** A search asks whether it has been cancelled this often. Each time takes a part of a millisecond. */
const POLL_MILLISECONDS = 20;

export const files = new Files();
const request = { wantedUrl: "", isCancelled: false, polledAt: 0 };

/** @param {string} wantedUrl can be read for as long as the answer is wanted */
export function beginRequest(wantedUrl) {
  Object.assign(request, { wantedUrl, isCancelled: false, polledAt: performance.now() });
}

/** @param {string} url */
export function canRead(url) {
  try {
    const reading = new XMLHttpRequest();
    reading.open("GET", url, false);
    reading.send();
    return reading.status === 200;
  } catch {
    return false;
  }
}

export function isCancelled() {
  if (!request.isCancelled && performance.now() - request.polledAt >= POLL_MILLISECONDS) {
    request.isCancelled = !canRead(request.wantedUrl);
    request.polledAt = performance.now();
  }
  return request.isCancelled;
}

/** @param {string} line */
export const sendProgress = (line) => postMessage(line);
/** @param {string} folder */
export const listFiles = (folder) => JSON.stringify(files.list(folder));
/** @param {string} folder @param {string} name */
export const readFile = (folder, name) => files.read(folder, name);
/** @param {string} folder @param {string} name @param {Uint8Array<ArrayBuffer> | undefined} content */
export const writeFile = (folder, name, content) => files.write(folder, name, content ?? null);
