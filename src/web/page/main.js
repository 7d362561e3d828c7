// Starts the page on a static site, with the service in this browser.
/** @import { Act } from "../../board/page/dom.js" */
/** @import { Send } from "../../board/page/transport.js" */
import { warn } from "../../board/page/model/notices.js";
import { Reluca } from "./reluca.js";

const SITE = new URL(".", location.href);
/** One search can analyse the position while the other reviews or plays. */
const JOBS = 2;
/** Each has a table of its own. One of this size fits in the memory that decoding the weights has left free. */
const OPTIONS = "book=on,hash=6";

function showLoading() {
  const box = Object.assign(document.createElement("div"), { id: "loading", role: "status" });
  const bar = document.createElement("progress");
  bar.max = Number(document.querySelector("script")?.dataset.engineBytes);
  bar.value = 0;
  box.append("Loading Reluca\u2026", bar);
  document.body.replaceChildren(box);
  return { box, bar };
}

/** What the page needs and this browser lacks. */
function missingFeature() {
  if (typeof WebAssembly !== "object") return "WebAssembly";
  if (typeof Worker !== "function") return "web workers";
  return "withResolvers" in Promise && "toWellFormed" in String.prototype ? null : "the JavaScript of 2024";
}

/**
 * Once there is something to keep, it asks the browser not to clear the storage when space is short.
 * @param {Reluca} engine
 * @returns {Send}
 */
function sender(engine) {
  let hasAsked = false;
  return (request, hear, signal) => {
    if (!hasAsked && "do" in request && request.do === "save_study") {
      hasAsked = true;
      navigator.storage?.persist?.().catch(() => {});
    }
    return engine.send(request, hear, signal);
  };
}

/** @param {Act} act */
async function installOfflineCopy(act) {
  try {
    await navigator.serviceWorker.register(new URL("service-worker.js", SITE));
  } catch {
    if (navigator.serviceWorker?.controller) return;
    const cause = isSecureContext
      ? "This browser allows no offline copy"
      : "An offline copy needs an address with https";
    act((state) => warn(state, `${cause}, so the page will need the network each time.`));
  }
}

async function main() {
  const { box, bar } = showLoading();
  const missing = missingFeature();
  if (missing)
    return box.replaceChildren(`Reluca cannot run here, since this browser lacks ${missing}. A newer one will do.`);
  /** @type {Act | undefined} */
  let act;
  try {
    const hasOfflineCopy = Boolean(navigator.serviceWorker?.controller);
    const starting = Reluca.start({
      options: OPTIONS,
      jobs: JOBS,
      database: `reluca ${SITE.pathname}`,
      onLoading: hasOfflineCopy ? undefined : (bytes) => (bar.value = bytes),
      onStopped: () => act?.((state) => warn(state, "The engine stopped, and is started again. No work is lost.")),
    });
    // The rest of the page is fetched while the engine starts.
    const [engine, { start }] = await Promise.all([starting, import("../../board/page/app.js")]);
    act = start(sender(engine), SITE.href);
  } catch (error) {
    const cause =
      error instanceof WebAssembly.CompileError
        ? "this browser lacks WebAssembly with SIMD, or the download was damaged"
        : error;
    return box.replaceChildren(
      `Reluca could not start: ${cause instanceof Error ? cause.message : cause}. Reload the page to try again.`,
    );
  }
  await installOfflineCopy(act);
}

await main();
