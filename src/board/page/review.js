// The review of a line, which fills in as the server goes.
import { offerLine } from "./analysis.js";
import { Channel } from "./api.js";
import { field, fill, keepingFocus, percent } from "./dom.js";
import { byId, describe, drawGraph, drawVerdict, linesOf } from "./drawing.js";
import { endOfLine } from "./moves.js";
import { changed, game, go, state, watch } from "./state.js";

/** @typedef {import("./tree.js").Node} Node */

const channel = new Channel("review");

/** How many of the node's moves are those of the reviewed line. @param {Node} node */
function sharedMoves(node) {
  const moves = node.moves();
  const differs = moves.findIndex((move, index) => move !== state.review?.line[index]);
  return differs < 0 ? moves.length : differs;
}

/** That of the move which the reviewed line plays there. @param {Node} node */
export const verdictAt = (node) => (sharedMoves(node) === node.number ? state.review?.found?.moves[node.number] : undefined);

/** @param {number} played */
const show = (played) => go(game.root.follow(state.review?.line.slice(0, played) ?? []));

/** @param {Node} end */
export function startReview(end) {
  channel.stop();
  state.review = { line: end.moves(), found: null };
  state.play = state.practice = null;
  state.tab = "review";
  changed();
}

function keepReviewing() {
  const { review } = state;
  if (!review || review.found?.done === 1) return channel.stop();
  const began = game.current;
  channel.ask({ ...game.heading, moves: review.line }, (found) => {
    review.found = found;
    // It leads to the turning point, unless the user has gone somewhere else meanwhile.
    if (found.done === 1 && found.turning_point && game.current === began) show(found.turning_point - 1);
    changed();
  });
}

/** @type {unknown[]} */
let drawn = [];

watch(() => {
  keepReviewing();
  const found = state.review?.found;
  field("start-review").disabled = endOfLine().number === 0 || state.play?.ending === "";
  const finished = found?.done === 1 ? `Searched: ${found.limits}.` : `Reviewing\u2026 ${percent(found?.done ?? 0)}`;
  byId("reviewing").textContent = state.review ? finished : "See where a game was won and lost.";
  byId("findings").hidden = !found;
  if (!found || (drawn[0] === found && drawn[1] === game.current)) return;
  drawn = [found, game.current];
  drawGraph(found.moves, sharedMoves(game.current), show);
  keepingFocus(byId("findings"), () => drawVerdict(found, show));
  const verdict = verdictAt(game.current);
  fill("comment", (parent) => {
    if (verdict) describe(parent, verdict);
    else parent.append(sharedMoves(game.current) < game.current.number ? "This is a variation." : "The last position.");
  });
  fill("lines", (parent) => {
    for (const [title, moves] of verdict ? linesOf(verdict) : []) offerLine(parent, title, moves);
  });
});

byId("start-review").onclick = () => startReview(endOfLine());
