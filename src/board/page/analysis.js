// The live search of the position on the board, and the tab with its lines.
import { Channel } from "./api.js";
import { button, field, fill } from "./dom.js";
import { add, byId, worth } from "./drawing.js";
import { START } from "./rules.js";
import { changed, game, go, isContest, load, state, watch } from "./state.js";

/** @typedef {{value: number, exact: boolean, pv: string[]}} Line */
/**
 * @typedef {object} Depth
 * @property {number} depth
 * @property {number | null} confidence
 * @property {number} nodes
 * @property {number} total
 * @property {number} seconds
 * @property {Line[]} lines best first
 * @property {Record<string, number>} causes
 * @property {Record<string, {rate: number | null}>} rates
 */

const channel = new Channel("analyze");
/** The depths are those of this position, and are shown with no other. */
let search = { position: "", depths: /** @type {Depth[]} */ ([]), long: false, isHalted: false, isHinted: false };

/** The finished depths of the position on the board. */
export const depths = () => (search.position === game.current.position && !state.setup ? search.depths : []);
export const lines = () => depths().at(-1)?.lines ?? [];
export const isSolved = () => depths().at(-1)?.confidence === 100;
export const showsValues = () => (isContest() ? search.isHinted : state.showsValues);

/** Shows the values of this position, also in a contest. */
export function hint() {
  search.isHinted = true;
  changed();
}

/** @param {Depth} found */
export const reach = ({ depth, confidence }) => (confidence ? `${depth} at ${confidence}%` : `${depth}`);

/**
 * A row with a button for each move of a line, which goes that far.
 * @param {Element} parent @param {string} title @param {string[]} moves from the position on the board
 */
export function offerLine(parent, title, moves, onChoice = () => {}) {
  const from = game.current;
  const row = add(parent, "div", { class: "line" });
  add(row, "span", {}, title);
  moves.forEach((move, index) => {
    const follow = () => {
      onChoice();
      go(from.follow(moves.slice(0, index + 1)));
    };
    button(row, move, follow, { "data-key": `${moves[0]} ${index}`, tabindex: index === 0 ? 0 : -1 });
  });
  return row;
}

function keepSearching() {
  const { position } = game.current;
  if (position !== search.position) search = { position, depths: [], long: false, isHalted: false, isHinted: false };
  const isWanted = showsValues() || state.practice !== null;
  // A tab out of sight leaves the engines to the others, unless it was asked to go deep.
  const isUnseen = document.hidden && !search.long && (channel.isBusy || search.depths.length === 0);
  if (!isWanted || isUnseen || search.isHalted || state.setup || game.current.isOver()) return channel.stop();
  const own = search;
  /** @param {Depth} found */
  const hear = (found) => {
    const last = own.depths.at(-1);
    const isDeeper = !last || found.depth > last.depth || (found.confidence ?? 0) > (last.confidence ?? 0);
    if (isDeeper) own.depths.push(found);
    changed();
  };
  channel.ask({ position, long: own.long || state.practice !== null }, hear, changed);
}

function progress() {
  const last = depths().at(-1);
  if (game.current.isOver()) return "The game is over.";
  if (!showsValues()) return isContest() ? "Values are hidden while you play." : "Values are off.";
  if (isSolved()) return "Solved: every value is proved.";
  return `${last ? `Depth ${reach(last)}` : "No depth yet"}${channel.isBusy ? ", searching\u2026" : ""}`;
}

watch(() => {
  keepSearching();
  byId("progress").textContent = progress();
  byId("deeper").textContent = channel.isBusy && search.long ? "Stop" : "Go deeper";
  field("deeper").disabled = !showsValues() || isSolved() || game.current.isOver();
  field("values").disabled = isContest();
  field("values").checked = state.showsValues && !isContest();
  fill("choices", (parent) => {
    if (state.tab !== "analysis" || !showsValues()) return;
    // In a contest a line is only to be looked at.
    for (const { value, exact, pv } of lines()) offerLine(parent, worth(value, exact), pv.slice(0, 16)).inert = isContest();
  });
});

byId("deeper").onclick = () => {
  search.isHalted = channel.isBusy && search.long;
  search.long = true;
  channel.stop();
  changed();
};
field("values").onchange = () => {
  state.showsValues = field("values").checked;
  changed();
};
byId("fresh").onclick = () => load({ start: START, players: ["", ""], moves: [] });
document.addEventListener("visibilitychange", changed);
