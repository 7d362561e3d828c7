// The Review tab, which fills in as the service goes.
/** @import { Act } from "../dom.js" */
/** @import { State } from "../model/state.js" */
/** @import { StoredReview } from "../service" */
import { byId, describe, drawGraph, drawVerdict, linesOf } from "../../../review/page/drawing.js";
import { element } from "../dom.js";
import { addMistakes } from "../model/drills.js";
import { goAlong } from "../model/editing.js";
import { endOfLine } from "../model/navigation.js";
import { practiseHere } from "../model/practice.js";
import { reviewInProgress, sharedMoves, shownReview, startReview, verdictAfter } from "../model/review.js";
import { documentOf, isPlayingOrSolving, studyOf } from "../model/state.js";
import { firstMoves, moveCount, notation } from "../model/study.js";
import { button, lineOfMoves, percent, remark, row } from "./parts.js";

/** @param {State} state @param {StoredReview | null} review */
function status(state, review) {
  if (isPlayingOrSolving(state)) return "A review must wait until you have finished playing.";
  const unfinished = reviewInProgress(state);
  if (unfinished) return `Reviewing\u2026 ${percent(unfinished.done)}`;
  return review ? `Searched: ${review.limits}.` : "See where a game was won and lost.";
}

/**
 * Adds the positions before the moves of these numbers to the drills.
 * @param {string} id
 * @param {string} text
 * @param {StoredReview} review
 * @param {number[]} numbers
 */
function drillButton(id, text, review, numbers) {
  /** @param {State} state */
  const add = (state) => {
    const positions = numbers.map((number) => notation(studyOf(state), firstMoves(review.line, number - 1)));
    return addMistakes(state, positions, documentOf(state).file?.name ?? "");
  };
  return numbers.length > 0 && button(id, text, add);
}

/** @param {State} state @param {StoredReview} review */
function findings(state, review) {
  const study = studyOf(state);
  const shared = sharedMoves(state.line, review.line);
  const verdict = verdictAfter(review, state.line);
  /** @param {Act} act */
  const show = (act) => (/** @type {number} */ count) =>
    act((old) => goAlong({ ...old, furthest: review.line }, firstMoves(review.line, count)));
  // The players' names belong to the moves that they played.
  const [black, white] = (study.played ?? review.line).startsWith(review.line) ? study.players : ["", ""];
  const named = { ...review, black: { ...review.black, name: black }, white: { ...review.white, name: white } };

  function drawComment() {
    byId("comment").replaceChildren();
    if (verdict) describe(byId("comment"), verdict);
    else byId("comment").append(shared < moveCount(state.line) ? "This is a variation." : "The last position.");
  }
  const leftAlone = { inputs: [], draw() {} };
  return element(
    "div",
    { id: "findings" },
    element("svg", {
      id: "graph",
      viewBox: "0 0 600 200",
      role: "img",
      "aria-label": "Value for Black by move",
      drawing: { inputs: [review, shared], draw: (act) => drawGraph(review.moves, shared, show(act)) },
    }),
    element("p", {
      id: "verdict",
      drawing: { inputs: [review, black, white], draw: (act) => drawVerdict(named, show(act)) },
    }),
    element("p", { id: "comment", drawing: { inputs: [review, state.line], draw: drawComment } }),
    element(
      "div",
      { id: "lines" },
      (verdict ? linesOf(verdict) : []).map(([title, moves]) => lineOfMoves(state, title, moves)),
    ),
    verdict &&
      verdict.loss > 0 &&
      row(
        button("practise-here", "Practise this position", practiseHere),
        drillButton("drill-here", "Add it to my drills", review, [verdict.number]),
      ),
    element("div", { id: "players", drawing: leftAlone }),
    row(
      drillButton("drill-black", "Drill Black's worst moves", review, review.black.worst),
      drillButton("drill-white", "Drill White's worst moves", review, review.white.worst),
    ),
  );
}

/** @param {State} state */
export function reviewPanel(state) {
  const review = shownReview(state);
  const disabled = endOfLine(state) === "" || isPlayingOrSolving(state);
  return [
    row(
      remark(status(state, review), { id: "reviewing", class: "faint grow" }),
      reviewInProgress(state)
        ? button("stop-review", "Stop", (old) => ({ ...old, reviewing: null }))
        : button("start-review", "Review this line", (old) => startReview(old, endOfLine(old)), {
            class: "main",
            disabled,
          }),
    ),
    review && findings(state, review),
  ];
}
