// Runs the page. It holds the one state, and after each update brings the requests and the drawing in line with it.
/** @import { Act } from "./dom.js" */
/** @import { State } from "./model/state.js" */
/** @import { Send } from "./transport.js" */
import { BrowserStorage } from "./browser-storage.js";
import { Channels } from "./channels.js";
import { render } from "./dom.js";
import { listen } from "./input.js";
import { openLink } from "./model/links.js";
import { next, questions } from "./model/update.js";
import { deliver } from "./output.js";
import { page } from "./views/page.js";

/** How often the time reaches the state, which runs the clocks, the pings and the retries. */
const TICK_MILLISECONDS = 200;

/** @param {State} before @param {State} after */
function looksAlike(before, after) {
  const keys = /** @type {(keyof State)[]} */ (Object.keys(after));
  return keys.every((key) => key === "now" || key === "pingedAt" || before[key] === after[key]);
}

/**
 * The fragment is removed, so that a reload does not open its game again.
 * @param {Act} act
 */
function followLink(act) {
  const fragment = location.hash.slice(1);
  if (fragment === "") return;
  history.replaceState(null, "", location.pathname + location.search);
  act((state) => openLink(state, fragment));
}

/**
 * @param {Send} send
 * @param {string | null} siteAddress that of the static site, if the service runs in this browser
 * @returns {Act} changes the running page
 */
export function start(send, siteAddress) {
  const storage = new BrowserStorage(new URL(".", location.href).pathname);
  const channels = new Channels(send, takeReply);
  let state = { ...storage.initialState(Date.now()), siteAddress };
  /** @type {State | null} */
  let drawn = null;

  /** @type {Act} */
  function change(update) {
    const before = state;
    state = next(state, update, Date.now());
    channels.follow(questions(state));
    if (state.output && state.output !== before.output) deliver(state.output, act);
  }

  function draw() {
    if (drawn && looksAlike(drawn, state)) return;
    drawn = state;
    storage.keepUnsavedWork(state);
    render(document.body, page(state), act);
  }

  /** @type {Act} */
  function act(update) {
    change(update);
    draw();
  }

  /**
   * Replies that arrive together, as a search's first depths do, are drawn once.
   * @type {Act}
   */
  function takeReply(update) {
    change(update);
    queueMicrotask(draw);
  }

  listen(act, () => state);
  document.addEventListener("visibilitychange", () => {
    act((old) => ({ ...old, isHidden: document.hidden }));
    if (document.hidden) storage.keepTab(state);
  });
  addEventListener("pagehide", () => storage.keepTab(state));
  addEventListener("beforeunload", (event) => {
    if (storage.wouldLoseWork) event.preventDefault();
  });
  addEventListener("hashchange", () => followLink(act));
  setInterval(() => act((same) => same), TICK_MILLISECONDS);
  act((old) => ({ ...old, isHidden: document.hidden }));
  followLink(act);
  return act;
}
