// The user's losses by phase over time, and the positions in which they went wrong again.
/** @import { State } from "../model/state.js" */
/** @import { RepeatedMistake, Trend, WeaknessesReport } from "../service" */
import { add, byId } from "../../../review/page/drawing.js";
import { element } from "../dom.js";
import { addMistakes } from "../model/drills.js";
import { findWeaknesses, showPosition } from "../model/weaknesses.js";
import { ONCE, button, counted, myNameField, percent, remark, row } from "./parts.js";

const PHASES = ["Opening", "Midgame", "Endgame"];
const PLOT = { left: 36, right: 590, top: 10, bottom: 172 };
/** A longer line has no dots. */
const MAX_DOTS = 40;

/** @param {Trend} trend */
function drawTrend({ points }) {
  const plot = byId("trend");
  plot.replaceChildren();
  const limit = 4 * Math.max(1, ...points.flatMap(({ losses }) => losses.map((loss) => Math.ceil((loss ?? 0) / 4))));
  const x = (/** @type {number} */ game) =>
    PLOT.left + ((PLOT.right - PLOT.left) * game) / Math.max(1, points.length - 1);
  const y = (/** @type {number} */ loss) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * loss) / limit;
  for (const loss of [0, 1, 2, 3, 4].map((quarter) => (quarter * limit) / 4)) {
    add(plot, "line", { x1: PLOT.left, x2: PLOT.right, y1: y(loss), y2: y(loss) });
    add(plot, "text", { x: PLOT.left - 6, y: y(loss) + 4, "text-anchor": "end" }, loss);
  }
  const name = (/** @type {number} */ game) => points[game].date.replace(/[?.]+$/, "") || `Game ${game + 1}`;
  add(plot, "text", { x: PLOT.left, y: PLOT.bottom + 20 }, name(0));
  if (points.length > 1)
    add(plot, "text", { x: PLOT.right, y: PLOT.bottom + 20, "text-anchor": "end" }, name(points.length - 1));
  PHASES.forEach((phase, index) => {
    const places = points.flatMap(({ losses }, game) => (losses[index] === null ? [] : [[x(game), y(losses[index])]]));
    add(plot, "polyline", { class: phase.toLowerCase(), points: places.join(" ") });
    if (places.length > MAX_DOTS) return;
    for (const [cx, cy] of places) add(plot, "circle", { class: phase.toLowerCase(), cx, cy, r: 3 });
  });
}

/** @param {RepeatedMistake} mistake */
function mistakeRow({ position, number, played, best, times }) {
  return element(
    "div",
    { key: position, class: "entry" },
    element(
      "button",
      { class: "summary", onClick: (old) => showPosition(old, position) },
      element("b", {}, `${number}. ${played.join(" or ")}, ${times} times`),
      element("span", {}, `best ${best}`),
      element("span", { class: "faint" }, `after ${position}`),
    ),
    element("button", { onClick: (old) => addMistakes(old, [position], `${times} games`) }, "Drill"),
  );
}

/** @param {WeaknessesReport} report */
function findings({ level, trend, repeated }) {
  const mean = trend.window > 1 ? ` Each point is the mean of the last ${trend.window}.` : "";
  return [
    element("h2", {}, "Discs lost a game"),
    element(
      "div",
      { id: "legend", class: "row" },
      PHASES.map((phase) => element("span", { class: phase.toLowerCase() }, phase)),
    ),
    element("svg", {
      id: "trend",
      viewBox: "0 0 600 200",
      role: "img",
      "aria-label": "Discs lost by phase, over time",
      drawing: { inputs: [trend], draw: () => drawTrend(trend) },
    }),
    remark(`${counted(trend.points.length, "game")}, reviewed at level ${level}.${mean}`, { id: "reviewed" }),
    element(
      "h2",
      {},
      repeated.length === 0 ? "No position went wrong more than once" : "Where you went wrong more than once",
    ),
    element("div", { id: "repeated" }, repeated.map(mistakeRow)),
  ];
}

/** @param {State} state */
export function weaknessesView(state) {
  const search = state.weaknessSearch;
  return [
    row(
      myNameField(state, { onEnter: findWeaknesses }),
      search
        ? button("stop-weaknesses", `Reviewing\u2026 ${percent(search.done)} Stop`, (old) => ({
            ...old,
            weaknessSearch: null,
          }))
        : button("find-weaknesses", "Review my games", findWeaknesses, { ...ONCE, class: "main" }),
    ),
    ...(state.weaknesses
      ? findings(state.weaknesses)
      : [remark("Your games against Reluca count too, with or without a name.")]),
  ];
}
