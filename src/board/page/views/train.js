// The Train tab, and its drills.
/** @import { Drill } from "../model/drills.js" */
/** @import { State } from "../model/state.js" */
/** @import { DrillCounts } from "../service" */
import { colour } from "../../../review/page/drawing.js";
import { moverOf } from "../../../review/page/rules.js";
import { element } from "../dom.js";
import { answerDrill, isAnswered, removeMistake, startDrills, stopDrills, studyDrill } from "../model/drills.js";
import { documentOf, studyOf, withForms } from "../model/state.js";
import { lastMoveOf, moveCount, positionAt } from "../model/study.js";
import { ONCE, button, counted, grouped, remark, row } from "./parts.js";
import { markButtons, repertoireView } from "./repertoire.js";
import { weaknessesView } from "./weaknesses.js";

/** @param {DrillCounts} counts */
function countsText({ due, new: fresh, waiting, later, next_in_days: days }) {
  const today = due + fresh === 0 ? "Nothing is due today." : `Today: ${grouped(due)} due and ${grouped(fresh)} new.`;
  const next =
    days === null
      ? ""
      : ` ${counted(later, "position")} for later, the first ${days === 1 ? "tomorrow" : `in ${days} days`}.`;
  return `${today}${next}${waiting > 0 ? ` ${grouped(waiting)} not begun yet.` : ""}`;
}

/** @param {State} state @param {DrillCounts} counts */
function startButton(state, counts) {
  const more = counts.due + counts.new === 0;
  if (more && counts.waiting === 0) return null;
  const text = more ? "Learn more today" : "Start drilling";
  return button("drill", text, (old) => startDrills(old, more), {
    ...ONCE,
    class: "main",
    disabled: state.drillWanted !== null,
  });
}

/** @param {State} state @param {Drill} drill */
function taskText(state, drill) {
  if (isAnswered(drill)) return state.drillWanted ? "" : "That was the last one.";
  if (state.line !== drill.line) return `The question is after move ${moveCount(drill.line)}.`;
  if (drill.earlier.includes("wrong")) return "Play the move that is marked.";
  const side = colour(moverOf(positionAt(studyOf(state), drill.line)));
  const latest = drill.line === "" ? "" : `After ${moveCount(drill.line)}. ${lastMoveOf(drill.line)}: `;
  if (drill.origin === null) return `${latest}play your move with ${side}.`;
  return `${latest}find a good move for ${side}. You went wrong here${drill.origin && ` in ${drill.origin}`}.`;
}

/** @param {State} state @param {Drill} drill */
function drillView(state, drill) {
  const counts = state.today?.counts;
  const isOpen = !isAnswered(drill);
  return [
    element("p", { id: "judged", role: "status", class: drill.verdict?.outcome }, drill.verdict?.text ?? "\u00a0"),
    element("p", { id: "task", role: "status" }, taskText(state, drill)),
    row(
      isOpen &&
        button("solution", "Show the move", (old) => answerDrill(old, null), {
          ...ONCE,
          disabled: drill.earlier.includes("wrong"),
        }),
      !isOpen && counts && !state.drillWanted && startButton(state, counts),
      button("study-it", "Study it", studyDrill),
      isOpen && drill.origin !== null && button("remove-mistake", "Never ask this again", removeMistake, ONCE),
      button("stop-drills", "Stop", stopDrills),
    ),
    counts && remark(countsText(counts), { id: "due" }),
  ];
}

/** @param {State} state */
function drillsView(state) {
  const { drill } = documentOf(state);
  if (drill) return drillView(state, drill);
  const counts = state.today?.counts;
  if (!counts) return [];
  if (counts.due + counts.new + counts.waiting + counts.later === 0) {
    const advice = state.today?.repertoires.length
      ? "Your repertoire has no choice of yours to remember yet. Play more of its moves on the board."
      : "To learn an opening, play its moves for both sides on the board. Then say which side is yours.";
    return [
      element("p", { id: "due" }, advice),
      markButtons(state),
      remark("A review can add your own mistakes to the drills too."),
    ];
  }
  return [
    element("p", { id: "due" }, countsText(counts)),
    row(startButton(state, counts)),
    remark(
      "The board plays the other side, in any orientation. A position that you miss comes back sooner than one that you know.",
    ),
  ];
}

/** @type {Record<string, (state: State) => import("../dom.js").Child[]>} */
const VIEWS = { drills: drillsView, repertoire: repertoireView, weaknesses: weaknessesView };

/** @param {State} state */
export function trainPanel(state) {
  const { trainView } = state.forms;
  const choices = Object.keys(VIEWS).map((name) =>
    button(`train-${name}`, name[0].toUpperCase() + name.slice(1), (old) => withForms(old, { trainView: name }), {
      "aria-pressed": String(name === trainView),
    }),
  );
  return [
    element("div", { class: "row switch" }, choices),
    element("div", { key: trainView }, VIEWS[trainView](state)),
  ];
}
