// Setting up a position. It is kept while other tabs are shown, until it is used or cancelled.
/** @import { State } from "./state.js" */
import { openDocument, unsavedDocument } from "./documents.js";
import { remember } from "./history.js";
import { positionOf, timeText } from "./state.js";
import { newStudy } from "./study.js";

/** @param {State} state @returns {State} */
export const beginSetup = (state) => ({
  ...state,
  tab: "setup",
  setup: state.setup ?? positionOf(state),
  preview: null,
});

/** @param {State} state @param {string} setup @returns {State} */
export const changeSetup = (state, setup) => ({ ...remember(state, "the change to the set-up"), setup });

/**
 * Puts the chosen disc on a square, or takes it off again.
 * @param {State} state
 * @param {number} square
 */
export function paint(state, square) {
  const cells = [...(state.setup ?? "")];
  cells[square] = cells[square] === state.forms.brush ? "-" : state.forms.brush;
  return changeSetup(state, cells.join(""));
}

/** @param {State} state @returns {State} */
export const cancelSetup = (state) => ({ ...remember(state, "cancelling the set-up"), tab: "analysis", setup: null });

/** @param {State} state @returns {State} */
export function acceptSetup(state) {
  if (!state.setup) return state;
  const document = unsavedDocument(newStudy(timeText(state.now), state.setup));
  return { ...openDocument(state, "using the set-up", document), setup: null };
}
