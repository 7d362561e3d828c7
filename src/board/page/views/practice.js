// The Practice tab: the problem on the board, and the choice of the next.
/** @import { Practice } from "../model/practice.js" */
/** @import { State } from "../model/state.js" */
import { element } from "../dom.js";
import { hint } from "../model/analysis.js";
import { playAnyway, seekProblem, shownMistake, startAgain, studyProblem } from "../model/practice.js";
import { documentOf } from "../model/state.js";
import { moveCount } from "../model/study.js";
import { ONCE, boundTo, button, counted, label, lineOfMoves, row, scoreText, select } from "./parts.js";

/** @type {[string, string][]} */
const SOURCES = [
  ["selfplay", "Reluca's own games"],
  ["games", "The open archives"],
  ["mistakes", "My mistakes"],
];

/** @param {Practice} practice */
function record({ mistakes, hints }) {
  const helps = [mistakes > 0 && counted(mistakes, "mistake"), hints > 0 && counted(hints, "hint")].filter(Boolean);
  return helps.length === 0 ? "Perfect play!" : `Finished with ${helps.join(" and ")}.`;
}

/** @param {State} state @param {Practice} practice */
function taskText(state, practice) {
  const { line } = state;
  const mistake = shownMistake(state);
  if (practice.attempt) return "Checking\u2026";
  if (mistake) return `${mistake.grade.text} Try another move.`;
  if (line in practice.endings) return `${practice.endings[line]} ${record(practice)}`;
  if (line in practice.tasks) return `${practice.tasks[line]} ${line === practice.from ? practice.origin : ""}`;
  if (line.length < practice.from.length) return `The problem begins after move ${moveCount(practice.from)}.`;
  return "It is not your move here. Go forward to see the reply, or back to try again.";
}

/** @param {State} state @param {Practice} practice */
function problem(state, practice) {
  const mistake = shownMistake(state);
  const { isHinted } = state.analysis;
  return element(
    "div",
    { id: "problem" },
    element("p", { id: "task", role: "status" }, taskText(state, practice)),
    element(
      "div",
      { id: "why" },
      mistake && lineOfMoves(state, `Yours ${scoreText(mistake.grade.refutation)}`, mistake.grade.refutation.pv),
      mistake && isHinted && lineOfMoves(state, `Best ${scoreText(mistake.grade.best)}`, mistake.grade.best.pv),
    ),
    row(
      state.preview &&
        !practice.attempt &&
        button("end-preview", "Back to the problem", (old) => ({ ...old, preview: null }), { class: "main" }),
      mistake && button("anyway", `Play ${mistake.move} anyway`, playAnyway),
      state.line in practice.tasks && !isHinted && button("hint", "Hint", hint),
      button("again", "Start again", startAgain, ONCE),
      button("study-it", "Study it", studyProblem),
    ),
  );
}

/** @param {State} state */
export function practicePanel(state) {
  const { practice } = documentOf(state);
  const detail =
    state.forms.source === "mistakes"
      ? label(
          "My name, in games from elsewhere",
          element("input", { id: "me", type: "text", ...boundTo(state, "myName") }),
        )
      : label(
          "Empty squares",
          element("input", { id: "empties", type: "number", min: 4, max: 20, ...boundTo(state, "empties") }),
        );
  const pose = state.problemSource
    ? button("stop-seeking", "Looking for one\u2026 Stop", (old) => ({ ...old, problemSource: null }))
    : button("pose", "New problem", seekProblem, { ...ONCE, class: "main" });
  return [
    practice && problem(state, practice),
    element(
      "div",
      { id: "posing", class: "form" },
      label("From", select({ id: "source", ...boundTo(state, "source") }, SOURCES)),
      detail,
      pose,
    ),
  ];
}
