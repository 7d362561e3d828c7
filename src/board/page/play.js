// A game against the engine.
import { hint } from "./analysis.js";
import { Channel, ask, complain } from "./api.js";
import { timeLeft } from "./clock.js";
import { field } from "./dom.js";
import { byId, colour } from "./drawing.js";
import { startReview } from "./review.js";
import { START, count, moverOf } from "./rules.js";
import { changed, game, go, lineTo, load, press, state, watch } from "./state.js";

/** @typedef {import("./state.js").Play} Play */
/** @typedef {import("./tree.js").Node} Node */

/** An answer that came at once would hide the user's own move. */
const PAUSE_MILLISECONDS = 350;
const KEPT_GAMES = 40;
const channel = new Channel("move");
/** The node in which the engine has been asked to move. @type {Node | null} */
let asked = null;

/** @param {Node} node */
const isUsers = (node) => moverOf(node.position) === state.play?.color && !node.isOver();

/** The user's move. From an earlier position, it takes the later moves back. @param {string} move */
export function playMove(move) {
  if (!isUsers(game.current) || game.current.number < (state.play?.from ?? 0)) return;
  press();
  game.current.children = [];
  go(game.current.child(move));
}

/** With a `cause`, the board does not give the winner. @param {Play} play @param {string} ending */
function finish(play, ending, cause = "", userWins = false) {
  press();
  const { start, moves } = lineTo(game.root.end());
  Object.assign(play, { ending, length: moves.length });
  const winner = (play.color === "black") === userWins ? "black" : "white";
  game.heading.ending = cause ? { moves: moves.join(""), winner, cause } : undefined;
  state.played = [{ game: { start, moves, players: ["", ""] }, color: play.color }, ...state.played].slice(0, KEPT_GAMES);
  changed();
}

/** @param {Play} play @param {Node} end */
function result(play, { position }) {
  const [own, other] = [...(play.color === "black" ? "XO" : "OX")].map((cell) => count(position, cell));
  return own === other ? `A draw, ${own} to ${other}.` : `You ${own > other ? "win" : "lose"}, ${own} to ${other}.`;
}

/** @param {Play} play @param {Node} end */
function askEngine(play, end) {
  if (asked === end) return;
  asked = end;
  channel.stop();
  const turn = { position: end.position, skill: play.skill, milliseconds: timeLeft(moverOf(end.position)) };
  channel.ask(turn, ({ move }) => {
    const pause = Math.max(0, play.turnBegan + PAUSE_MILLISECONDS - Date.now());
    setTimeout(() => {
      if (state.play !== play || asked !== end) return;
      // The pause is not the engine's thinking.
      play.turnBegan += pause;
      press();
      go(end.child(move));
    }, play.clocks && (turn.milliseconds ?? 0) < 5000 ? 0 : pause);
  });
}

function referee() {
  const { play } = state;
  const end = game.root.end();
  if (play?.ending === "" && end.isOver()) finish(play, result(play, end));
  if (play?.ending === "" && timeLeft(moverOf(end.position)) === 0) finish(play, `You ${isUsers(end) ? "lose" : "win"} on time.`, "time", !isUsers(end));
  if (play?.ending === "" && !isUsers(end)) return askEngine(play, end);
  asked = null;
  channel.stop();
}

/** The position before the user's latest move. */
const lastChoice = () => game.root.end().path().slice(state.play?.from, -1).findLast(isUsers);

/** @param {Play} play */
function turnText(play) {
  const end = game.root.end();
  if (play.ending) return play.ending;
  const passed = end.number > play.from && end.parent && moverOf(end.parent.position) === moverOf(end.position);
  if (isUsers(end)) return `${passed ? "Reluca has no move, and passes. " : ""}Your move, with ${colour(play.color)}.`;
  return `${passed ? "You have no move, and pass. " : ""}Reluca is thinking\u2026`;
}

watch(() => {
  referee();
  const { play } = state;
  const goesOn = play?.ending === "";
  byId("playing").hidden = !play;
  byId("terms").hidden = goesOn;
  if (!play) return;
  byId("turn").textContent = turnText(play);
  byId("to-review").hidden = goesOn;
  byId("hint").hidden = byId("resign").hidden = !goesOn;
  field("hint").disabled = !isUsers(game.current);
  field("take-back").disabled = !lastChoice() || timeLeft("black") === 0 || timeLeft("white") === 0;
});

async function begin() {
  const [choice, skill, from] = ["color", "skill", "from"].map((id) => field(id).value);
  const color = choice === "black" || (choice === "random" && Math.random() < 0.5) ? "black" : "white";
  const here = from === "here" ? lineTo(game.current) : { start: START, moves: [] };
  const { start, moves } = from === "balanced" ? await ask("balanced") : here;
  const players = ["You", `Reluca, ${skill}`];
  const date = new Date().toLocaleDateString("sv");
  load({ start, moves, date, players: color === "black" ? players : players.toReversed() });
  const time = 60_000 * Number(field("minutes").value);
  state.play = { color, skill, from: moves.length, clocks: time ? { black: time, white: time } : null, turnBegan: Date.now(), ending: "" };
}

byId("begin").onclick = () => begin().catch(complain);
byId("hint").onclick = hint;
byId("resign").onclick = () => state.play && finish(state.play, "You resigned.", "resignation");
byId("to-review").onclick = () => startReview(game.root.end().path()[state.play?.length ?? 0] ?? game.root.end());
byId("take-back").onclick = () => {
  const node = lastChoice();
  if (!node || !state.play) return;
  press();
  node.children = [];
  state.play.ending = "";
  go(node);
};
