// A game or a position as a link. It is all in the fragment, which a browser sends to no server.
/** @import { State } from "./state.js" */
import { START } from "../../../review/page/rules.js";
import { openDocument, unsavedDocument } from "./documents.js";
import { endOfLine } from "./navigation.js";
import { ask } from "./question.js";
import { positionOf, studyOf } from "./state.js";
import { moveCount } from "./study.js";
import { addTask } from "./tasks.js";

/** @param {State} state @param {Record<string, string>} fields @param {string} note @returns {State} */
function copyLink(state, fields, note) {
  const fragment = new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== ""));
  return { ...state, output: { action: "copy", name: "", text: `${state.siteAddress}#${fragment}`, note } };
}

/**
 * The count comes first and the moves last, so that a link which is cut short can be told.
 * @param {State} state
 */
export function shareLine(state) {
  const study = studyOf(state);
  const moves = endOfLine(state);
  if (moves === "") return sharePosition(state);
  const [black, white] = moves === study.played ? study.players : ["", ""];
  const start = study.start === START ? "" : study.start;
  return copyLink(
    state,
    { count: String(moveCount(moves)), black, white, start, moves },
    "a link to this line, without its notes",
  );
}

/** @param {State} state */
export const sharePosition = (state) => copyLink(state, { start: positionOf(state) }, "a link to this position");

/**
 * @param {State} asking
 * @param {string} fragment without its `#`
 */
export function openLink(asking, fragment) {
  const found = new URLSearchParams(fragment);
  const field = (/** @type {string} */ name) => found.get(name) ?? "";
  const fields = {
    count: field("count"),
    black: field("black"),
    white: field("white"),
    start: field("start"),
    moves: field("moves"),
  };
  const question = ask("open_link", fields, {
    result: (state, { study }) => openDocument(state, "opening the link", unsavedDocument(study)),
  });
  return addTask(asking, question);
}
