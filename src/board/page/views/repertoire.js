// The user's repertoires: making one, and its slips and gaps.
/** @import { State } from "../model/state.js" */
/** @import { Gap, RepertoireCheck, Side, Slip } from "../service" */
import { colour } from "../../../review/page/drawing.js";
import { element } from "../dom.js";
import { goAlong } from "../model/editing.js";
import { openStudy } from "../model/files.js";
import { canMark, markRepertoire, repertoireColor, repertoireFromGames, shownCheck } from "../model/repertoire.js";
import { documentOf, goTo, studyOf } from "../model/state.js";
import { moveCount, nearest } from "../model/study.js";
import { ONCE, button, counted, myNameField, percent, remark, row } from "./parts.js";

/** @type {Side[]} */
const SIDES = ["black", "white"];

/** @param {State} state */
export function markButtons(state) {
  if (repertoireColor(studyOf(state))) return null;
  const disabled = !canMark(state);
  return row(
    SIDES.map((side) =>
      button(`mine-${side}`, `I play this as ${colour(side)}`, (old) => markRepertoire(old, side), {
        ...ONCE,
        class: "main",
        disabled,
      }),
    ),
  );
}

/** @param {Slip | Gap} finding @param {string} note @param {import("../model/state.js").Update} onClick */
function findingRow({ line, move }, note, onClick) {
  return element(
    "button",
    { key: line + move, class: "summary", onClick },
    element("b", {}, `${moveCount(line) + 1}. ${move}`),
    element("span", {}, note),
    element("span", { class: "faint" }, line === "" ? "at the start" : `after ${line}`),
  );
}

/** @param {Slip} slip */
function slipRow(slip) {
  return findingRow(slip, `${slip.best} is ${slip.loss.toFixed(1)} discs better`, (old) =>
    goTo(old, nearest(studyOf(old), slip.line)),
  );
}

/**
 * A click plays the reply, so that the user can give their answer.
 * @param {Gap} gap
 */
function gapRow(gap) {
  const facts = [gap.is_good && "a good move", gap.games > 0 && counted(gap.games, "game")];
  return findingRow(gap, facts.filter(Boolean).join(", "), (old) => goAlong(old, gap.line + gap.move));
}

/** @param {RepertoireCheck} check */
function findings({ slips, slip_count: slipCount, gaps, gap_count: gapCount, done }) {
  return [
    done < 1 && remark(`Checking\u2026 ${percent(done)}`, { id: "checking" }),
    element(
      "h2",
      {},
      slipCount === 0 ? "No move of yours gives away a disc" : `Your moves that give away discs: ${slipCount}`,
    ),
    element("div", { id: "slips", class: "findings" }, slips.map(slipRow)),
    element("h2", {}, `Replies that you have no answer to: ${gapCount}`),
    element("div", { id: "gaps", class: "findings" }, gaps.map(gapRow)),
    remark("These replies are good, or often played in the open archives. Click one, and play your answer."),
  ];
}

/** @param {State} state */
function present(state) {
  const color = repertoireColor(studyOf(state));
  if (!color)
    return [
      element("p", {}, "Play an opening on the board or load one under Games. Then say which side is yours."),
      markButtons(state),
    ];
  const check = shownCheck(state);
  return [
    row(
      element("p", { id: "marked", class: "grow" }, `This study is your repertoire for ${colour(color)}.`),
      button("unmark", "Unmark", (old) => markRepertoire(old, null), ONCE),
    ),
    ...(check ? findings(check) : [remark("Checking\u2026", { id: "checking" })]),
  ];
}

/** @param {State} state */
export function repertoireView(state) {
  const others = (state.today?.repertoires ?? []).filter(([name]) => name !== documentOf(state).file?.name);
  const links = others.map(([name, side]) =>
    element("button", { key: name, onClick: (old) => openStudy(old, name) }, `${name} (${colour(side)})`),
  );
  return [
    ...present(state),
    links.length > 0 && element("h2", {}, "Your repertoires"),
    element("div", { id: "repertoires", class: "row" }, links),
    element("h2", {}, "Make one from your games"),
    row(
      myNameField(state),
      SIDES.map((side) => button(`from-${side}`, `As ${colour(side)}`, (old) => repertoireFromGames(old, side), ONCE)),
    ),
  ];
}
