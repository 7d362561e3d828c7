// The page that `analyze --html` writes.
import {
  add,
  byId,
  clearMarks,
  colour,
  describe,
  drawBoard,
  drawGraph,
  drawPlayed,
  drawRing,
  drawValues,
  drawVerdict,
  grade,
  linesOf,
  valueText,
} from "./drawing.js";
import { after, count } from "./rules.js";

/**
 * @typedef {object} Heading
 * @property {number} game
 * @property {string} event
 * @property {string} date
 * @property {string | null} opening
 * @property {number | null} result
 * @property {string | null} winner
 * @property {string | null} cause
 * @property {string[]} boards
 * @property {[string, number, boolean][][]} choices
 */
/** @typedef {import("./drawing.js").Review & Heading} Game */
/**
 * Moves that are being tried, and how many are on the board.
 * @typedef {{row: Element, moves: string[], step: number}} Trial
 */

/** @type {Game[]} */
const games = JSON.parse(byId("data").textContent ?? "");
let game = games[0];
let shown = 0; // How many discs have been played.
/** @type {Trial | null} */
let line = null;

const field = /** @type {HTMLInputElement} */ (byId("position"));
const chooser = /** @type {HTMLSelectElement} */ (byId("games"));
/** @param {Game} record */
const pairing = (record) => `${record.black.name || "Black"} \u2013 ${record.white.name || "White"}`;

/** @param {Game} record */
function outcome({ result, winner, cause }) {
  if (!winner) return result === null ? "Unfinished" : "Drawn";
  if (cause) return `${colour(winner)} won ${cause === "time" ? "on" : "by"} ${cause}`;
  return `${colour(winner)} won${result === null ? "" : ` by ${Math.abs(result)}`}`;
}

function offerLines() {
  byId("lines").replaceChildren();
  for (const [title, moves] of game.moves[shown] ? linesOf(game.moves[shown]) : []) {
    const row = add(byId("lines"), "div");
    add(row, "span", {}, title);
    moves.forEach((name, index) => {
      add(row, "button", {}, name).onclick = () => tryLine({ row, moves, step: index + 1 });
    });
  }
}

/**
 * Shows `wanted.step` moves of a line. With none, that is the game again.
 * @param {Trial | null} wanted
 */
function tryLine(wanted) {
  line = wanted && wanted.step > 0 ? { ...wanted, step: Math.min(wanted.step, wanted.moves.length) } : null;
  const position = (line?.moves.slice(0, line.step) ?? []).reduce(after, game.boards[shown]);
  drawBoard(position, line ? line.moves[line.step - 1] : game.moves[shown - 1]?.move);
  clearMarks();
  if (!line && shown < game.moves.length) {
    drawPlayed(game.moves[shown]);
    drawRing(game.moves[shown].best, "best", 0.41);
    drawValues(game.choices[shown].map(([move, value, exact]) => ({ move, exact, text: valueText(value, exact) })));
  }
  const place = line ? `${shown} + ${line.step}` : `${shown} / ${game.moves.length}`;
  byId("count").textContent = `${place}\nBlack ${count(position, "X")}, White ${count(position, "O")}`;
  field.value = position;
  for (const id of ["first", "back"]) byId(id).toggleAttribute("disabled", !line && shown === 0);
  for (const id of ["last", "next"]) byId(id).toggleAttribute("disabled", !line && shown === game.moves.length);
  for (const button of byId("lines").querySelectorAll("button")) {
    button.setAttribute("aria-current", String(button === line?.row.children[line.step]));
  }
}

/** @param {number} played */
function show(played) {
  shown = Math.max(0, Math.min(played, game.moves.length));
  drawGraph(game.moves, shown, show);
  byId("comment").textContent = game.moves[shown] ? "" : `The last position. ${outcome(game)}.`;
  if (game.moves[shown]) describe(byId("comment"), game.moves[shown]);
  offerLines();
  tryLine(null);
  [...byId("moves").children].forEach((button, index) => button.setAttribute("aria-current", String(index === shown)));
}

/** @param {number} index */
function openGame(index) {
  game = games[index];
  document.title = `${pairing(game)}: Reluca review`;
  byId("title").textContent = pairing(game);
  const facts = [outcome(game), game.opening, game.event, game.date, `searched: ${game.limits}`];
  byId("subtitle").textContent = facts.filter(Boolean).join(" \u00b7 ");
  byId("moves").replaceChildren();
  for (const move of game.moves) {
    const text = `${move.number}. ${move.move}${move.change ? "?" : ""}`;
    add(byId("moves"), "button", { class: `move ${move.player} ${grade(move)}` }, text).onclick = () =>
      show(move.number - 1);
  }
  drawVerdict(game, show);
  show(game.turning_point ? game.turning_point - 1 : 0);
}

/** @param {number} plies */
const stepBy = (plies) => (line ? tryLine({ ...line, step: line.step + plies }) : show(shown + plies));
const steps = { first: () => show(0), back: () => stepBy(-1), next: () => stepBy(1), last: () => show(Infinity) };
/** @type {Record<string, () => void>} */
const keys = { Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.next, End: steps.last };
for (const [id, step] of Object.entries(steps)) byId(id).onclick = step;
byId("board").onclick = (event) => {
  const box = byId("board").getBoundingClientRect();
  stepBy(event.clientX - box.left < 0.3 * box.width ? -1 : 1);
};
document.onkeydown = (event) => {
  if (event.key === "Escape") tryLine(null);
  if (!(event.key in keys) || event.altKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};
byId("copier").onclick = () => {
  field.select();
  navigator.clipboard?.writeText(field.value);
};
for (const record of games) add(chooser, "option", {}, `${record.game}. ${pairing(record)}`);
chooser.hidden = games.length < 2;
chooser.onchange = () => openGame(chooser.selectedIndex);
openGame(0);
