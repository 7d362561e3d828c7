// Endgame problems. Each of the user's moves is judged by the solve of its position.
import { hint, isSolved, lines, offerLine, showsValues } from "./analysis.js";
import { Channel } from "./api.js";
import { button, field, fill, notify } from "./dom.js";
import { byId, colour, signed } from "./drawing.js";
import { count, moverOf } from "./rules.js";
import { changed, game, go, load, state, watch } from "./state.js";

/** @typedef {import("./state.js").Practice} Practice */
/** @typedef {import("./tree.js").Node} Node */

const PAUSE_MILLISECONDS = 350;
const KEPT_PROBLEMS = 200;
const channel = new Channel("problem");
/** A move that was made before the solve had finished. @type {{node: Node, move: string} | null} */
let waiting = null;
let replying = 0;
let drawn = "";

/** @param {number} value */
const standing = (value) => (value > 0 ? "win" : value < 0 ? "loss" : "draw");
/** @param {string} move */
const lineOf = (move) => lines().find(({ pv }) => pv[0] === move);
const isUsersTurn = () => moverOf(game.current.position) === state.practice?.color;
const isInProblem = () => game.current.number >= (state.practice?.from ?? 0);

/** @param {string} move */
export function attempt(move) {
  if (!isUsersTurn() || !isInProblem()) return;
  waiting = { node: game.current, move };
  changed();
}

/** @param {Practice} practice @param {string} move */
function advance(practice, move) {
  practice.slip = "";
  const node = game.current.child(move);
  node.promote();
  go(node);
}

/** Judges the user's move, or makes the best reply. @param {Practice} practice */
function proceed(practice) {
  const node = game.current;
  if (!isSolved() || !isInProblem()) return;
  const [best] = lines();
  if (waiting?.node === node) {
    const { move } = waiting;
    waiting = null;
    if (lineOf(move)?.value === best.value) return advance(practice, move);
    practice.slip = move;
    practice.mistakes += 1;
    changed();
  } else if (!isUsersTurn() && node.children.length === 0) {
    replying = setTimeout(() => advance(practice, best.pv[0]), PAUSE_MILLISECONDS);
  }
}

/** @param {Practice} practice */
function task({ color, from, origin, mistakes, slip }) {
  const { position, number } = game.current;
  if (game.current.isOver()) {
    const [own, other] = [...(color === "black" ? "XO" : "OX")].map((cell) => count(position, cell));
    return `${own} to ${other}. ${mistakes === 0 ? "Perfect play!" : `Moves that gave something away: ${mistakes}.`}`;
  }
  if (!isInProblem()) return `The problem begins after move ${from}.`;
  if (!isSolved()) return "Solving\u2026";
  const [best] = lines();
  const played = lineOf(slip);
  if (played) {
    const [had, has] = [best, played].map(({ value }) => standing(value));
    return `${slip} gives away ${best.value - played.value} discs${had === has ? "" : ` and turns a ${had} into a ${has}`}. Try another move.`;
  }
  if (!isUsersTurn()) return `${colour(moverOf(position))} replies\u2026`;
  const goal = best.value === 0 ? "draw" : best.value > 0 ? `win by ${best.value}` : `lose by only ${-best.value}`;
  return `${colour(color)} to move and ${goal}. ${number === from ? origin : ""}`;
}

/** Leaves the problem, for a free look at it. */
function study() {
  state.practice = null;
  state.showsValues = true;
  changed();
}

/** @param {Practice} practice */
function drawAnswers(practice) {
  const played = isSolved() ? lineOf(practice.slip) : undefined;
  fill("why", (parent) => {
    if (!played) return;
    const [best] = lines();
    offerLine(parent, `Yours ${signed(played.value, 0)}`, played.pv, study);
    if (showsValues()) offerLine(parent, `Best ${signed(best.value, 0)}`, best.pv, study);
  });
  fill("answers", (parent) => {
    if (played) button(parent, `Play ${practice.slip} anyway`, () => advance(practice, practice.slip));
    if (!game.current.isOver() && !showsValues()) button(parent, "Hint", hint);
    button(parent, "Start again", () => {
      const start = game.current.end().path()[practice.from];
      start.children = [];
      Object.assign(practice, { slip: "", mistakes: 0 });
      go(start);
    });
    button(parent, "Study it", study);
  });
}

/** @type {Node | null} */
let shown = null;

watch(() => {
  const { practice } = state;
  clearTimeout(replying);
  byId("naming").hidden = field("source").value !== "mistakes";
  byId("pose").textContent = channel.isBusy ? "Looking for one\u2026" : "New problem";
  byId("problem").hidden = !practice;
  if (!practice) return;
  // A slip belongs to its position.
  if (shown && shown !== game.current) practice.slip = "";
  shown = game.current;
  proceed(practice);
  byId("task").textContent = task(practice);
  const content = JSON.stringify([practice, game.current.position, isSolved(), showsValues()]);
  if (content !== drawn) drawAnswers(practice);
  drawn = content;
});

byId("source").onchange = changed;
byId("pose").onclick = () => {
  const source = field("source").value;
  const { shelves, played, seen } = state;
  const wanted = { empties: Math.max(0, Math.round(Number(field("empties").value))), source, shelves, played, seen, player: field("me").value };
  notify("");
  channel.stop();
  channel.ask(wanted, (found) => {
    load(found.game);
    const { position, number } = game.current;
    const origin = source === "mistakes" ? `In the game you played ${found.played}.` : "";
    state.practice = { color: moverOf(position), from: number, origin, mistakes: 0, slip: "" };
    state.seen = [position, ...seen].slice(0, KEPT_PROBLEMS);
    drawn = "";
  }, changed);
  changed();
};
