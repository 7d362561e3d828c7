// The board, its two seats, and the buttons below it.
/** @import { Direction } from "../model/navigation.js" */
/** @import { State } from "../model/state.js" */
/** @import { Side, StoredMove } from "../service" */
import {
  clearMarks,
  colour,
  drawBoard,
  drawPlayed,
  drawRing,
  drawValues,
  valueText,
} from "../../../review/page/drawing.js";
import { count, legalMoves, moverOf, squareName } from "../../../review/page/rules.js";
import { element } from "../dom.js";
import { shownLines } from "../model/analysis.js";
import { shownSolution } from "../model/drills.js";
import { put } from "../model/editing.js";
import { lineToward, mirror, rotate, step } from "../model/navigation.js";
import { timeLeft } from "../model/play.js";
import { shownCheck } from "../model/repertoire.js";
import { shownReview, verdictAfter } from "../model/review.js";
import { paint } from "../model/setup.js";
import { shownPosition, shownSetup, studyOf } from "../model/state.js";
import { lastMoveOf } from "../model/study.js";
import { REPEATS, button, scoreText } from "./parts.js";

/** @type {Record<string, string>} */
const DISCS = { X: "black", O: "white", "-": "empty" };
/** Tab leads to this place, and the arrow keys from there to the others. */
const FIRST_PLACE = 27;

/** @param {StoredMove} verdict */
function reviewedChoices({ move, value, exact, best, loss, proved }) {
  const played = { move, value, exact, text: valueText(value, exact) };
  return loss > 0
    ? [{ move: best, value: value + loss, exact: proved, text: valueText(value + loss, proved) }, played]
    : [played];
}

/**
 * The values on the squares, best first, and the review's verdict on the move that was played here.
 * @param {State} state
 */
function markings(state) {
  if (shownSetup(state) || state.preview) return { choices: [], verdict: undefined };
  const verdict = state.tab === "review" ? verdictAfter(shownReview(state), state.line) : undefined;
  const live = shownLines(state).map((line) => ({
    move: line.pv[0],
    value: line.score ?? 0,
    exact: line.exact,
    text: scoreText(line),
  }));
  // An estimate of the search would contradict the review, which knows how the game went on.
  const prefersReview = verdict && !(live[0]?.exact && verdict.proved);
  return { choices: prefersReview ? reviewedChoices(verdict) : live, verdict };
}

/** @param {State} state */
function latestMove(state) {
  if (shownSetup(state)) return undefined;
  return state.preview ? state.preview.moves[state.preview.shown - 1] : lastMoveOf(state.line);
}

/** @param {State} state */
export function board(state) {
  const { view } = state;
  const isSetup = shownSetup(state) !== null;
  const position = shownPosition(state);
  const legal = isSetup || state.preview ? [] : legalMoves(position);
  const latest = latestMove(state);
  const { choices, verdict } = markings(state);
  const choiceAt = (/** @type {string} */ name) => choices.find(({ move }) => move === name);

  const solution = shownSolution(state);
  const gaps = (shownCheck(state)?.gaps ?? []).filter(({ line }) => line === state.line).map(({ move }) => move);

  function drawMarks() {
    clearMarks();
    if (verdict) drawPlayed(verdict, view);
    for (const move of legal.filter((name) => !choiceAt(name))) drawRing(move, "dot", 0.1, view);
    for (const { move } of choices.filter(({ value }) => value === choices[0].value))
      drawRing(move, "best", 0.41, view);
    for (const move of gaps) drawRing(move, "gap", 0.46, view);
    if (solution) drawRing(solution, "best", 0.41, view);
    drawValues(choices, view);
  }
  const discs = { inputs: [position, latest, view], draw: () => drawBoard(position, latest, view) };
  const marks = { inputs: [view, verdict, JSON.stringify([legal, choices, gaps, solution])], draw: drawMarks };

  const squares = view.map((square, place) => {
    const name = squareName(square);
    const content = choiceAt(name)?.text ?? (legal.includes(name) ? "legal" : DISCS[position[square]]);
    return element("button", {
      ...(isSetup && REPEATS),
      class: (isSetup || legal.includes(name)) && "legal",
      "data-square": name,
      "aria-label": `${name}, ${content}`,
      tabindex: place === FIRST_PLACE ? 0 : -1,
      onClick: (old) => (shownSetup(old) ? paint(old, square) : put(old, name)),
    });
  });
  return element(
    "div",
    { id: "board-area", class: state.preview !== null && "preview" },
    element(
      "svg",
      {
        id: "board",
        viewBox: "-0.45 -0.45 8.6 8.6",
        "aria-hidden": "true",
        "data-position": position,
      },
      element("g", { id: "discs", drawing: discs }),
      element("g", { id: "marks", drawing: marks }),
    ),
    element(
      "div",
      { id: "squares", role: "group", "aria-label": "Squares; the arrow keys move among them", "data-columns": 8 },
      squares,
    ),
  );
}

/** @param {number | null} milliseconds */
function clockText(milliseconds) {
  if (milliseconds === null) return "";
  const seconds = Math.ceil(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {State} state */
export function seats(state) {
  const position = shownPosition(state);
  const isSetup = shownSetup(state) !== null;
  /** @param {Side} side @param {number} index */
  const seat = (side, index) => {
    const isToMove = moverOf(position) === side && (isSetup || legalMoves(position).length > 0);
    return element(
      "div",
      { class: `seat ${side}`, "aria-current": String(isToMove) },
      element("b", { title: `${colour(side)}'s discs` }, String(count(position, "XO"[index]))),
      element("span", {}, (!isSetup && studyOf(state).players[index]) || colour(side)),
      element("time", { id: `${side}-clock` }, isSetup ? "" : clockText(timeLeft(state, side))),
    );
  };
  return element("div", { id: "seats" }, seat("black", 0), seat("white", 1));
}

/** @param {State} state */
export function navigation(state) {
  /** @param {Direction} direction @param {string} sign @param {string} name @param {string} key */
  const arrow = (direction, sign, name, key) => {
    const disabled = shownSetup(state) !== null || (!state.preview && lineToward(state, direction) === state.line);
    return button(direction, sign, (old) => step(old, direction), {
      ...REPEATS,
      disabled,
      "aria-label": name,
      title: key,
    });
  };
  return element(
    "nav",
    { "aria-label": "Moves and view" },
    arrow("first", "\u00ab", "First position", "Home"),
    arrow("back", "\u2039", "Previous move", "Left arrow"),
    arrow("next", "\u203a", "Next move", "Right arrow"),
    arrow("last", "\u00bb", "Last position", "End"),
    button("rotate", "Rotate", rotate, { ...REPEATS, class: "word" }),
    button("mirror", "Mirror", mirror, { ...REPEATS, class: "word" }),
  );
}
