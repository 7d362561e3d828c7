// Reviews. A finished one is kept in its study.
/** @import { StoredReview, Study } from "../service" */
/** @import { State } from "./state.js" */
import { endOfLine } from "./navigation.js";
import { warn } from "./notices.js";
import { ask } from "./question.js";
import { goTo, isPlayingOrSolving, studyOf, withDocument } from "./state.js";
import { firstMoves, moveCount, movesOf, nearest, notation } from "./study.js";

/**
 * The review that is being made. It goes on when another study is opened.
 * @typedef {object} Reviewing
 * @property {string} id of its document
 * @property {string} line
 * @property {string} beganAt the line that was on the board
 * @property {StoredReview | null} found so far
 * @property {number} done from 0 to 1
 */

/**
 * How many moves two lines begin with alike.
 * @param {string} line
 * @param {string} other
 */
export function sharedMoves(line, other) {
  const others = movesOf(other);
  const differs = movesOf(line).findIndex((move, index) => move !== others[index]);
  return differs < 0 ? moveCount(line) : differs;
}

/** @param {State} state */
export const reviewInProgress = (state) => (state.reviewing?.id === state.current ? state.reviewing : null);

/**
 * The review that is being made, or else the one that has most of the line on the board.
 * @param {State} state
 */
export function shownReview(state) {
  if (isPlayingOrSolving(state)) return null;
  const unfinished = reviewInProgress(state)?.found;
  if (unfinished) return unfinished;
  const end = endOfLine(state);
  const ranked = studyOf(state).reviews.toSorted(
    (one, other) => sharedMoves(end, other.line) - sharedMoves(end, one.line),
  );
  return ranked.at(0) ?? null;
}

/**
 * The verdict on the move that the review's line plays after `line`.
 * @param {StoredReview | null} review
 * @param {string} line
 */
export const verdictAfter = (review, line) =>
  review?.line.startsWith(line) ? review.moves.at(moveCount(line)) : undefined;

/** @param {State} state @param {string} line @returns {State} */
export function startReview(state, line) {
  if (isPlayingOrSolving(state) || line === "") return state;
  return { ...state, tab: "review", reviewing: { id: state.current, line, beganAt: state.line, found: null, done: 0 } };
}

/** @param {string} line @param {Omit<StoredReview, "line">} review @returns {StoredReview} */
function toStore(line, { moves, black, white, turning_point, limits }) {
  return { line, moves, black, white, turning_point, limits };
}

/**
 * A review replaces those of the start of its line.
 * @param {Study} study
 * @param {StoredReview} review
 * @returns {Study}
 */
function withReview(study, review) {
  const others = study.reviews.filter((other) => !review.line.startsWith(other.line));
  return { ...study, reviews: [review, ...others] };
}

/** @param {State} asking */
export function reviewQuestion({ reviewing, documents }) {
  if (!reviewing) return null;
  const { id, line, beganAt } = reviewing;
  return ask(
    "review",
    { position: notation(documents[id].study, line), progress: true },
    {
      progress: (state, found) => ({
        ...state,
        reviewing: { ...reviewing, found: toStore(line, found), done: found.done },
      }),
      result(state, found) {
        const study = withReview(state.documents[id].study, toStore(line, found));
        const kept = withDocument({ ...state, reviewing: null }, id, { study });
        // It leads to the turning point, unless the user has gone somewhere else meanwhile.
        const isWaiting = state.current === id && state.line === beganAt && state.tab === "review";
        if (!isWaiting || found.turning_point === null) return kept;
        return goTo({ ...kept, furthest: line }, nearest(study, firstMoves(line, found.turning_point - 1)));
      },
      error: (state, message) => warn({ ...state, reviewing: null }, message),
      key: `${id} ${line}`,
    },
  );
}
