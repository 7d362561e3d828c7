// The Search tab: the depths of the latest search, and where its nodes went.
/** @import { State } from "../model/state.js" */
/** @import { AnalysisProgress } from "../service" */
import { signed } from "../../../review/page/drawing.js";
import { element } from "../dom.js";
import { showsValues } from "../model/analysis.js";
import { reach } from "./analysis.js";
import { grouped, percent, remark, table } from "./parts.js";

/** @type {Record<string, string>} */
const CAUSES = {
  principal: "Principal variation",
  scout: "Scouts",
  research: "Re-searches",
  aspiration: "Missed windows",
  solver: "Bare solver",
  ordering: "Move ordering",
  probcut: "ProbCut's probes",
};

/** @param {AnalysisProgress} found */
function depthRow(found) {
  const value = signed(found.score ?? 0, found.exact ? 0 : 2);
  return [reach(found), grouped(found.nodes), grouped(found.total ?? 0), value, found.move, found.seconds.toFixed(2)];
}

/** @param {AnalysisProgress} found */
function causes(found) {
  const rows = Object.entries(found.causes ?? {}).map(([cause, nodes]) => {
    const share = nodes / (found.total || 1);
    return [
      CAUSES[cause] ?? cause,
      grouped(nodes),
      percent(share),
      element("meter", { value: share, "aria-hidden": "true" }),
    ];
  });
  const { rates } = found;
  const [hits, first, cuts] = [rates?.table, rates?.first_move, rates?.probcut].map((one) => percent(one?.rate ?? 0));
  return element(
    "div",
    { id: "causes" },
    table(["Cause", "Nodes", "Share", ""], rows),
    remark(
      `The table answers ${hits} of its look-ups, the first move makes ${first} of the cuts, and ProbCut ends ${cuts} of its tries.`,
    ),
  );
}

/** @param {State} state */
export function searchPanel(state) {
  const depths = showsValues(state) ? state.analysis.depths.toReversed() : [];
  if (depths.length === 0) return [remark("Nothing is being searched.")];
  const headings = ["Depth", "Nodes", "Total", "Value", "Best", "Seconds"];
  return [element("div", { id: "depths", class: "wide" }, table(headings, depths.map(depthRow))), causes(depths[0])];
}
