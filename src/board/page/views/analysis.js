// The Analysis tab: the lines of the live search, or else the position that is being set up.
/** @import { State } from "../model/state.js" */
/** @import { AnalysisProgress } from "../service" */
import { START } from "../../../review/page/rules.js";
import { element } from "../dom.js";
import {
  descriptionOf,
  goDeeper,
  isOver,
  isSearching,
  isSolved,
  shownLines,
  showsValues,
  stopSearch,
} from "../model/analysis.js";
import { acceptSetup, beginSetup, cancelSetup, changeSetup } from "../model/setup.js";
import { isPlayingOrSolving, withForms } from "../model/state.js";
import { ONCE, boundTo, button, counted, label, lineOfMoves, remark, row, scoreText, select } from "./parts.js";

const SHOWN_MOVES = 16;
/**
 * Each unit of time with its seconds, longest first.
 * @type {[string, number][]}
 */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];
const LONGEST_ESTIMATE = 30 * 86_400;

/** @param {AnalysisProgress} found */
export const reach = ({ depth, confidence }) => (confidence ? `${depth} at ${confidence}%` : `${depth}`);

/**
 * It has one significant digit, since the guess is no better.
 * @param {number | null} seconds
 */
function solveTime(seconds) {
  if (seconds === null || seconds > LONGEST_ESTIMATE) return "";
  const [unit, length] = UNITS.find(([, its]) => its <= seconds) ?? ["second", seconds];
  return ` A solve takes roughly ${counted(Number((seconds / length).toPrecision(1)), unit)}.`;
}

/** @param {State} state */
function progress(state) {
  if (isOver(state)) return `${descriptionOf(state)?.ending?.text ?? "The game is over"}.`;
  if (!showsValues(state)) return isPlayingOrSolving(state) ? "Values are hidden while you play." : "Values are off.";
  if (isSolved(state)) return "Solved: every value is proved.";
  const { deepest } = state.analysis;
  const depth = deepest ? `Depth ${reach(deepest)}` : "No depth yet";
  return `${depth}${isSearching(state) ? ", searching\u2026" : "."}${solveTime(deepest?.solve_seconds ?? null)}`;
}

/** @param {State} state */
export function analysisPanel(state) {
  const canStop = state.analysis.isDeeper && isSearching(state);
  const disabled = !showsValues(state) || isSolved(state) || isOver(state);
  const lines = shownLines(state).map((line) => lineOfMoves(state, scoreText(line), line.pv.slice(0, SHOWN_MOVES)));
  return [
    row(
      remark(progress(state), { id: "progress", class: "faint grow" }),
      button("deeper", canStop ? "Stop" : "Go deeper", canStop ? stopSearch : goDeeper, { disabled }),
    ),
    element("div", { id: "choices" }, lines),
    row(
      element(
        "label",
        { class: "grow" },
        element("input", { id: "values", ...boundTo(state, "showsValues"), disabled: isPlayingOrSolving(state) }),
        " Show values",
      ),
      button("edit", state.setup ? "Go on setting up" : "Set up a position", beginSetup),
    ),
    remark(
      "Values are discs for the side to move. A whole number is proved, and a ring marks each best move. You can also type a move, such as f5.",
    ),
  ];
}

/** @param {State} state */
export function setupPanel(state) {
  const setup = state.setup ?? START;
  /** @param {string} value @param {string} text */
  const brush = (value, text) =>
    label(
      element("input", {
        type: "radio",
        name: "brush",
        value,
        checked: state.forms.brush === value,
        onInput: (old) => withForms(old, { brush: value }),
      }),
      ` ${text}`,
    );
  const mover = select(
    { id: "mover", value: setup[65], onInput: (old, side) => changeSetup(old, `${setup.slice(0, 64)} ${side}`) },
    [
      ["X", "Black"],
      ["O", "White"],
    ],
  );
  return [
    element("p", {}, "Choose what to put down, and then the squares."),
    row(brush("X", "Black disc"), brush("O", "White disc"), brush("-", "Empty")),
    element("label", { class: "row" }, "To move", mover),
    row(
      button("accept", "Use this position", acceptSetup, { class: "main" }),
      button("clear", "Start position", (old) => changeSetup(old, START), ONCE),
      button("cancel", "Cancel", cancelSetup),
    ),
  ];
}
