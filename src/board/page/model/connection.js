// Greeting the service, and noticing when it goes and comes back.
/** @import { ResultOf, State } from "./state.js" */
import { isUnsaved, showStoredStudy } from "./documents.js";
import { warn } from "./notices.js";
import { ask } from "./question.js";
import { NEW_TURN, documentOf, gameInProgress, withDocument } from "./state.js";
import { addTask, failTasks } from "./tasks.js";

const PING_MILLISECONDS = 1000;

/**
 * A request has not reached the service, or its answer was cut off.
 * @param {State} state
 * @returns {State}
 */
export function disconnect(state) {
  return failTasks({ ...state, isConnected: false, pingedAt: state.now, turn: NEW_TURN });
}

/**
 * A new tab goes on with the latest study, unless the user has begun something else.
 * @param {State} state
 * @param {ResultOf<"hello">} server
 */
function greeted(state, server) {
  /** @type {State} */
  let known = server.warnings.reduce(warn, { ...state, server, isNewTab: false });
  if (!state.isNewTab) return known;
  if (server.shows_games && state.tab === "analysis") known = { ...known, tab: "games" };
  if (server.study === null) return known;
  const question = ask(
    "open_study",
    { name: server.study },
    {
      result: (opening, opened) =>
        opening.undo.length > 0 ? opening : { ...showStoredStudy(opening, opened), undo: [] },
    },
  );
  return addTask(known, question);
}

/** @param {State} state */
export const helloQuestion = (state) => (state.server ? null : ask("hello", {}, { result: greeted }));

/**
 * The file of the study on the board, unless this tab is about to change it.
 * @param {State} state
 */
function restingFile(state) {
  const document = documentOf(state);
  return isUnsaved(document) || state.saving || state.isTaskRunning ? null : document.file;
}

/**
 * It also asks whether the study's file is as this tab left it.
 * @param {State} asking
 */
export function pingQuestion(asking) {
  const isNeeded = !asking.isHidden || !asking.isConnected || gameInProgress(asking) !== null;
  if (!isNeeded || asking.now < asking.pingedAt + PING_MILLISECONDS) return null;
  const file = restingFile(asking);
  return ask(
    "ping",
    { file },
    {
      result(state, { study }) {
        const heard = { ...state, isConnected: true, pingedAt: state.now };
        const isNews = file !== null && file === restingFile(state) && study !== documentOf(state).onDisk;
        return isNews ? withDocument(heard, state.current, { onDisk: study }) : heard;
      },
      error: (state) => ({ ...state, isConnected: true, pingedAt: state.now }),
      key: String(asking.pingedAt),
    },
  );
}
