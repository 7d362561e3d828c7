// Starts the page. It holds the one state, and after each update brings the requests and the drawing in line with it.
/** @import { State, Update } from "./model/state.js" */
import { BrowserStorage } from "./browser-storage.js";
import { Channels } from "./channels.js";
import { render } from "./dom.js";
import { listen } from "./input.js";
import { next, questions } from "./model/update.js";
import { deliver } from "./output.js";
import { send } from "./transport.js";
import { page } from "./views/page.js";

/** How often the time reaches the state, which runs the clocks, the pings and the retries. */
const TICK_MILLISECONDS = 200;

const storage = new BrowserStorage(location.pathname);
const channels = new Channels(send, act);
let state = storage.initialState(Date.now());

/** @param {State} before @param {State} after */
function looksAlike(before, after) {
  const keys = /** @type {(keyof State)[]} */ (Object.keys(after));
  return keys.every((key) => key === "now" || key === "pingedAt" || before[key] === after[key]);
}

/** @param {Update} update */
function act(update) {
  const before = state;
  state = next(state, update, Date.now());
  channels.follow(questions(state));
  if (looksAlike(before, state)) return;
  storage.keepUnsavedWork(state);
  if (state.output && state.output !== before.output) deliver(state.output, act);
  render(document.body, page(state), act);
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
setInterval(() => act((same) => same), TICK_MILLISECONDS);
act((old) => ({ ...old, isHidden: document.hidden }));
