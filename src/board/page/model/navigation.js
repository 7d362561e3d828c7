// Going about in the study, and in a line that is only previewed.
/** @import { State } from "./state.js" */
import { goTo, shownSetup, studyOf } from "./state.js";
import { endOf, lastMoveOf, nearest, parentOf } from "./study.js";

/** @typedef {"first" | "back" | "next" | "last" | "above" | "below"} Direction */

/**
 * The end of the line that the board is in.
 * @param {State} state
 */
export function endOfLine(state) {
  const study = studyOf(state);
  return endOf(study, nearest(study, state.furthest));
}

/**
 * The line that a step leads to, which is the present one if there is no such step.
 * @param {State} state
 * @param {Direction} direction
 */
export function lineToward(state, direction) {
  const { line } = state;
  if (direction === "first") return "";
  if (direction === "back") return parentOf(line);
  if (direction === "last") return endOfLine(state);
  if (direction === "next") return endOfLine(state).slice(0, line.length + 2);
  if (line === "") return line;
  const siblings = studyOf(state).nodes[parentOf(line)].moves;
  const sibling = siblings[siblings.indexOf(lastMoveOf(line)) + (direction === "above" ? -1 : 1)];
  return sibling ? parentOf(line) + sibling : line;
}

/**
 * Shows moves on the board without adding them to the study.
 * @param {State} state
 * @param {string[]} moves
 * @param {number} shown
 * @returns {State}
 */
export function preview(state, moves, shown) {
  return { ...state, preview: shown > 0 ? { moves, shown: Math.min(shown, moves.length) } : null };
}

/** @param {State} state @param {Direction} direction */
export function step(state, direction) {
  if (shownSetup(state)) return state;
  if (!state.preview) return goTo(state, lineToward(state, direction));
  const { moves, shown } = state.preview;
  const targets = { first: 0, back: shown - 1, next: shown + 1, last: moves.length, above: shown, below: shown };
  return preview(state, moves, targets[direction]);
}

/**
 * @param {State} state
 * @param {(x: number, y: number) => number} from gives the place that is to be shown at another
 * @returns {State}
 */
function turnView(state, from) {
  return { ...state, view: state.view.map((_, place) => state.view[from(place % 8, Math.floor(place / 8))]) };
}

/** @param {State} state */
export const rotate = (state) => turnView(state, (x, y) => y + 8 * (7 - x));
/** @param {State} state */
export const mirror = (state) => turnView(state, (x, y) => 7 - x + 8 * y);

/**
 * The Analysis tab leads back to a set-up that was left half built.
 * @param {State} state
 * @param {State["tab"]} tab
 * @returns {State}
 */
export function selectTab(state, tab) {
  return { ...state, tab: tab === "analysis" && state.setup ? "setup" : tab, preview: null };
}
