// The board and the graph, for the review page and for `reluca board`. Text goes only into text nodes.
import { UPRIGHT, squareIndex, squareName } from "./rules.js";

/**
 * A move of a review, as in `analyze --json`.
 * @typedef {object} Verdict
 * @property {number} number
 * @property {"black" | "white"} player
 * @property {string} move
 * @property {number} value
 * @property {boolean} exact
 * @property {string} best
 * @property {number} loss
 * @property {boolean} proved
 * @property {[string, string] | null} change
 * @property {string[]} pv
 * @property {string[]} refutation
 */
/** @typedef {{name: string, loss: number, worst: number[]}} Side */
/** @typedef {{moves: Verdict[], black: Side, white: Side, turning_point: number | null, limits: string}} Review */
/** @typedef {{move: string, exact: boolean, text: string}} Choice */
/**
 * The square that each place on the screen shows, from the top left.
 * @typedef {number[]} View
 */

const GRAPH = { width: 600, left: 42, right: 586, middle: 100, reach: 82 };

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {string | number} text
 */
export function add(parent, tag, attributes = {}, text = "") {
  const node = /** @type {HTMLElement} */ (document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.textContent = String(text);
  return parent.appendChild(node);
}

/** @param {{loss: number}} move */
export const grade = ({ loss }) => (loss >= 8 ? "blunder" : loss >= 4 ? "mistake" : loss >= 2 ? "slip" : "");
/** @param {number} value @param {number} digits */
export const signed = (value, digits) => (value > 0 ? "+" : "") + (Number(value.toFixed(digits)) + 0).toFixed(digits);
/**
 * Only a proved value is a whole number.
 * @param {number} value
 * @param {boolean} exact
 */
export const valueText = (value, exact) => signed(value, exact ? 0 : 1);
/** @param {boolean} proved */
export const certainty = (proved) => (proved ? "proved" : "estimated");
/** @param {string} side */
export const colour = (side) => (side === "black" ? "Black" : "White");

/** @param {string} name @param {View} view */
function centre(name, view) {
  const place = view.indexOf(squareIndex(name));
  return { cx: (place % 8) + 0.5, cy: Math.floor(place / 8) + 0.5 };
}

/**
 * The board has two layers, since its marks change many times for each position. This draws the lower one.
 * @param {string} position
 * @param {string | undefined} latest
 * @param {View} view
 */
export function drawBoard(position, latest, view = UPRIGHT) {
  const board = byId("discs");
  board.replaceChildren();
  const across = Math.abs(view[1] - view[0]) === 1 ? 0 : 1;
  for (let index = 0; index < 8; index++) {
    add(board, "text", { x: index + 0.5, y: -0.13 }, squareName(view[index])[across]);
    add(board, "text", { x: -0.23, y: index + 0.6 }, squareName(view[8 * index])[1 - across]);
  }
  view.forEach((square, place) => {
    const [x, y] = [place % 8, Math.floor(place / 8)];
    add(board, "rect", { x, y, width: 1, height: 1 });
    if (position[square] !== "-") add(board, "circle", { class: position[square], cx: x + 0.5, cy: y + 0.5, r: 0.41 });
  });
  if (latest && latest !== "pass") add(board, "circle", { class: "latest", ...centre(latest, view), r: 0.08 });
}

export function clearMarks() {
  byId("marks").replaceChildren();
}

/** @param {string} name @param {string} kind @param {number} r @param {View} view */
export function drawRing(name, kind, r, view = UPRIGHT) {
  add(byId("marks"), "circle", { class: kind, ...centre(name, view), r });
}

/**
 * Frames the square that was played.
 * @param {Verdict} verdict
 * @param {View} view
 */
export function drawPlayed(verdict, view = UPRIGHT) {
  const { cx, cy } = centre(verdict.move, view);
  add(byId("marks"), "rect", {
    class: `played ${grade(verdict)}`,
    x: cx - 0.46,
    y: cy - 0.46,
    width: 0.92,
    height: 0.92,
  });
}

/** @param {Choice[]} choices @param {View} view */
export function drawValues(choices, view = UPRIGHT) {
  for (const { move, exact, text } of choices) {
    const { cx, cy } = centre(move, view);
    add(
      byId("marks"),
      "text",
      { class: exact ? "value exact" : "value", "data-move": move, x: cx, y: cy + 0.11 },
      text,
    );
  }
}

/**
 * The value for Black through a game, with a line after `shown` moves.
 * @param {Verdict[]} moves
 * @param {number} shown
 * @param {(count: number) => void} show is told where a click lands
 */
export function drawGraph(moves, shown, show) {
  const graph = byId("graph");
  graph.replaceChildren();
  /** @param {Verdict} move @param {number} value */
  const forBlack = (move, value) => (move.player === "black" ? value : -value);
  const start = moves.slice(0, 1).map((move) => forBlack(move, move.value + move.loss));
  const values = [...start, ...moves.map((move) => forBlack(move, move.value))];
  const limit = 8 * Math.max(1, ...values.map((value) => Math.ceil(Math.abs(value) / 8)));
  const step = (GRAPH.right - GRAPH.left) / Math.max(moves.length, 1);
  /** @param {number} played */
  const x = (played) => GRAPH.left + step * played;
  /** @param {number} value */
  const y = (value) => GRAPH.middle - (GRAPH.reach * value) / limit;
  for (const value of [-1, -0.5, 0, 0.5, 1].map((share) => share * limit)) {
    add(graph, "line", { x1: GRAPH.left, x2: GRAPH.right, y1: y(value), y2: y(value) });
    add(graph, "text", { x: GRAPH.left - 6, y: y(value) + 4, "text-anchor": "end" }, signed(value, 0));
  }
  add(graph, "text", { x: GRAPH.left + 6, y: y(limit) + 16 }, "Black ahead");
  add(graph, "text", { x: GRAPH.left + 6, y: y(-limit) - 7 }, "White ahead");
  const points = values.map((value, played) => `${x(played)},${y(value)}`).join(" ");
  add(graph, "polygon", { class: "area", points: `${x(0)},${y(0)} ${points} ${x(moves.length)},${y(0)}` });
  add(graph, "polyline", { class: "curve", points });
  add(graph, "line", { class: "cursor", x1: x(shown), x2: x(shown), y1: y(limit), y2: y(-limit) });
  for (const move of moves.filter(grade)) {
    const r = 3.5 + Math.min(move.loss, 12) / 3;
    add(graph, "circle", { class: grade(move), cx: x(move.number), cy: y(values[move.number]), r });
  }
  graph.onclick = (event) => {
    const box = graph.getBoundingClientRect();
    const played = Math.round((((event.clientX - box.left) / box.width) * GRAPH.width - GRAPH.left) / step);
    show(Math.max(0, Math.min(played, moves.length)));
  };
}

/**
 * Says in `parent` what a move did.
 * @param {Element} parent
 * @param {Verdict} move
 */
export function describe(parent, move) {
  add(parent, "strong", {}, `${move.number}. ${colour(move.player)} plays ${move.move}`);
  parent.append(`, worth ${valueText(move.value, move.exact)}. `);
  const change = move.change ? ` and turns a ${move.change[0]} into a ${move.change[1]}` : "";
  const loss = `It loses ${move.loss.toFixed(move.proved ? 0 : 2)}${change}; best was ${move.best}`;
  add(parent, "span", { class: grade(move) }, `${move.loss > 0 ? loss : "A best move"} (${certainty(move.proved)}).`);
}

/**
 * The lines to offer for a move, each with its title.
 * @param {Verdict} move
 * @returns {[string, string[]][]}
 */
export function linesOf(move) {
  return move.loss > 0
    ? [
        ["Best line", move.pv],
        ["Refutation", [move.move, ...move.refutation]],
      ]
    : [["Best line", move.pv]];
}

/**
 * Fills `#verdict` with the turning point, and `#players` with each side's worst moves.
 * @param {Review} review
 * @param {(count: number) => void} show goes to the position after so many moves
 */
export function drawVerdict(review, show) {
  /** @param {Element} parent @param {Verdict} move @param {string} suffix */
  const offer = (parent, move, suffix = "") => {
    const attributes = { class: `move ${move.player} ${grade(move)}`, "data-key": `${parent.id}${move.number}` };
    add(parent, "button", attributes, `${move.number}. ${move.move}${suffix}`).onclick = () => show(move.number - 1);
  };
  /** @param {"black" | "white"} side */
  const nameOf = (side) => review[side].name || colour(side);
  const verdict = byId("verdict");
  const turn = review.moves[(review.turning_point ?? 0) - 1];
  verdict.textContent = turn ? "Turning point: " : "No move gave away a win or a draw.";
  if (turn?.change) {
    offer(verdict, turn);
    verdict.append(
      `${nameOf(turn.player) === colour(turn.player) ? "" : `(${nameOf(turn.player)}) `}turns a ${turn.change[0]} into a ${turn.change[1]} (${certainty(turn.proved)}).`,
    );
  }
  byId("players").replaceChildren();
  for (const side of /** @type {const} */ (["black", "white"])) {
    const card = add(byId("players"), "div", { class: `card ${side}` });
    add(card, "h2", {}, nameOf(side));
    add(card, "p", {}, `lost ${review[side].loss.toFixed(1)} discs in all`);
    for (const move of review[side].worst.map((number) => review.moves[number - 1])) {
      offer(card, move, ` \u2212${move.loss.toFixed(1)}`);
    }
  }
}
