// The live search of the position on the board, and the service's other facts about it.
/** @import { AnalysisProgress } from "../service" */
/** @import { State } from "./state.js" */
import { legalMoves } from "../../../review/page/rules.js";
import { warn } from "./notices.js";
import { ask } from "./question.js";
import { documentOf, isPlayingOrSolving, newAnalysis, positionOf, shownSetup, studyOf, withDocument } from "./state.js";
import { notation } from "./study.js";

/**
 * @typedef {object} Analysis
 * @property {string} position its values are shown with no other
 * @property {AnalysisProgress[]} depths those of the latest search alone
 * @property {AnalysisProgress | null} deepest of all the searches of this position
 * @property {boolean} isDeeper the user has asked for a long search
 * @property {boolean} isDone
 * @property {boolean} isHinted the user has asked for the values in a game or a problem
 */

/** @param {State} state @param {Partial<Analysis>} change @returns {State} */
const withAnalysis = (state, change) => ({ ...state, analysis: { ...state.analysis, ...change } });

/** @param {State} state @returns {State} */
export function followPosition(state) {
  const position = positionOf(state);
  return position === state.analysis.position ? state : { ...state, analysis: newAnalysis(position) };
}

/** @param {State} state */
export const showsValues = (state) => (isPlayingOrSolving(state) ? state.analysis.isHinted : state.forms.showsValues);
/**
 * The moves with their values, best first.
 * @param {State} state
 */
export const shownLines = (state) => (showsValues(state) ? (state.analysis.deepest?.lines ?? []) : []);
/** @param {State} state */
export const isSolved = (state) => state.analysis.deepest?.confidence === 100;
/** @param {State} state */
export const isOver = (state) => legalMoves(positionOf(state)).length === 0;

/** @param {State} state */
export function isSearching(state) {
  const { isDone, isDeeper } = state.analysis;
  // A tab out of sight leaves the engines to the others, unless it was asked to go deeper.
  const isUnwatched = state.isHidden && !isDeeper;
  return state.isConnected && showsValues(state) && !isDone && !isUnwatched && !shownSetup(state) && !isOver(state);
}

/** @param {State} state */
export const goDeeper = (state) => withAnalysis(state, { isDeeper: true, isDone: false });
/** @param {State} state */
export const stopSearch = (state) => withAnalysis(state, { isDone: true });

/**
 * Shows the values of this position in a game or a problem.
 * @param {State} state
 */
export function hint(state) {
  if (state.analysis.isHinted) return state;
  const { practice } = documentOf(state);
  const hinted = withAnalysis({ ...state, preview: null }, { isHinted: true });
  return practice
    ? withDocument(hinted, state.current, { practice: { ...practice, hints: practice.hints + 1 } })
    : hinted;
}

/** @param {AnalysisProgress} found @param {AnalysisProgress | null} other */
function isAsDeep(found, other) {
  if (!other) return true;
  return found.depth === other.depth ? (found.confidence ?? 0) >= (other.confidence ?? 0) : found.depth > other.depth;
}

/** @param {State} asking */
export function analysisQuestion(asking) {
  if (!isSearching(asking)) return null;
  const { position, isDeeper } = asking.analysis;
  return ask(
    "analyze",
    { position, deeper: isDeeper },
    {
      progress(state, found, isFirst) {
        const { depths, deepest } = state.analysis;
        return withAnalysis(state, {
          depths: isFirst ? [found] : [...depths, found],
          deepest: isAsDeep(found, deepest) ? found : deepest,
        });
      },
      result: stopSearch,
      error: (state, message) => warn(stopSearch(state), message),
    },
  );
}

/**
 * The opening's name and the game's result, once they are known for the line on the board.
 * @param {State} state
 */
export function descriptionOf(state) {
  return state.description?.position === notation(studyOf(state), state.line) ? state.description : null;
}

/** @param {State} asking */
export function descriptionQuestion(asking) {
  const position = notation(studyOf(asking), asking.line);
  return ask(
    "describe",
    { position },
    { result: (state, found) => ({ ...state, description: { ...found, position } }) },
  );
}
