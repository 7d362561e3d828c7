// Changing the study: moves, variations, comments and marks.
/** @import { Mark } from "../service" */
/** @import { State } from "./state.js" */
import { legalMoves } from "../../../review/page/rules.js";
import { answerDrill } from "./drills.js";
import { amend, edit } from "./history.js";
import { preview } from "./navigation.js";
import { inform } from "./notices.js";
import { playMove } from "./play.js";
import { attempt } from "./practice.js";
import { documentOf, gameInProgress, isPlayingOrSolving, positionOf, shownSetup, studyOf } from "./state.js";
import { lastMoveOf, promoted, withLine, withNode, withoutLine } from "./study.js";

/**
 * The user has put a disc on a square.
 * @param {State} state
 * @param {string} move
 */
export function put(state, move) {
  if (shownSetup(state)) return state;
  if (state.preview) return { ...state, preview: null };
  if (!legalMoves(positionOf(state)).includes(move)) return state;
  if (gameInProgress(state)) return playMove(state, move);
  if (documentOf(state).practice) return attempt(state, move);
  if (documentOf(state).drill) return answerDrill(state, move);
  const study = studyOf(state);
  if (state.tab === "play" && study.play && state.line === study.played) {
    return inform(state, "The game is over. To try more moves, go to Analysis.");
  }
  return edit(state, `the move ${move}`, withLine(study, state.line + move), state.line + move);
}

/**
 * Plays the first `count` moves of a line from the position on the board. In a game or a problem they are only shown.
 * @param {State} state
 * @param {string[]} moves
 * @param {number} count
 */
export function followLine(state, moves, count) {
  if (isPlayingOrSolving(state)) return preview(state, moves, count);
  const discs = moves.slice(0, count).filter((move) => move !== "pass");
  return goAlong(state, state.line + discs.join(""));
}

/**
 * Goes to a line, and adds those of its moves that the study lacks.
 * @param {State} state
 * @param {string} line
 */
export function goAlong(state, line) {
  return edit(state, `the line to ${lastMoveOf(line)}`, withLine(studyOf(state), line), line);
}

/** @param {State} state */
export const canEdit = (state) => !isPlayingOrSolving(state) && !shownSetup(state);

/** @param {State} state */
export function promote(state) {
  if (!canEdit(state)) return state;
  return edit(state, "the new main line", promoted(studyOf(state), state.line), state.line);
}

/** @param {State} state */
export function deleteFromHere(state) {
  if (!canEdit(state) || state.line === "") return state;
  return edit(state, `deleting from ${lastMoveOf(state.line)}`, withoutLine(studyOf(state), state.line), state.line);
}

/**
 * All the typing in one comment is one step to undo.
 * @param {State} state
 * @param {string} comment
 */
export function setComment(state, comment) {
  const label = "the comment";
  const study = withNode(studyOf(state), state.line, { comment });
  const latest = state.undo.at(-1);
  const goesOn =
    latest?.label === label &&
    latest.current === state.current &&
    latest.line === state.line &&
    state.redo.length === 0;
  // Typing over a whole comment, or wiping it, must leave a way back to it.
  const old = studyOf(state).nodes[state.line].comment;
  const losesText = comment.length < old.length - 1;
  return goesOn && !losesText ? amend(state, study, state.line) : edit(state, label, study, state.line);
}

/** @param {State} state @param {Mark} wanted */
export function toggleMark(state, wanted) {
  if (state.line === "") return state;
  const mark = studyOf(state).nodes[state.line].mark === wanted ? null : wanted;
  return edit(state, `the mark ${wanted}`, withNode(studyOf(state), state.line, { mark }), state.line);
}
