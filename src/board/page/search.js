// The search itself: its depths, and where its nodes went.
import { depths, reach, showsValues } from "./analysis.js";
import { fill, grouped, percent, table } from "./dom.js";
import { add, signed } from "./drawing.js";
import { state, watch } from "./state.js";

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

watch(() => {
  if (state.tab !== "search") return;
  const found = showsValues() ? depths() : [];
  fill("depths", (parent) => {
    const rows = found.toReversed().map((one) => {
      const [{ value, exact, pv }] = one.lines;
      return [reach(one), grouped(one.nodes), grouped(one.total), signed(value, exact ? 0 : 2), pv[0], one.seconds.toFixed(2)];
    });
    if (rows.length > 0) table(parent, ["Depth", "Nodes", "Total", "Value", "Best", "Seconds"], rows);
    else add(parent, "p", { class: "faint" }, "Nothing is being searched.");
  });
  fill("causes", (parent) => {
    const last = found.at(-1);
    if (!last) return;
    const rows = Object.entries(last.causes).map(([cause, nodes]) => [
      CAUSES[cause] ?? cause,
      grouped(nodes),
      percent(nodes / last.total),
      (/** @type {Element} */ cell) => add(cell, "meter", { value: nodes / last.total, "aria-hidden": true }),
    ]);
    table(parent, ["Cause", "Nodes", "Share", ""], rows);
    const [hits, first, cuts] = ["table", "first_move", "probcut"].map((name) => percent(last.rates[name].rate ?? 0));
    add(parent, "p", { class: "faint" }, `The table answers ${hits} of its look-ups, the first move makes ${first} of the cuts, and ProbCut ends ${cuts} of its tries.`);
  });
});
