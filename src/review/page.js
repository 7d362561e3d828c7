"use strict";
const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("data").textContent);
const GRAPH = { left: 42, right: 586, middle: 100, reach: 82 };
let game;
let shown; // How many discs have been played.

function add(parent, tag, attributes = {}, text = "") {
  const node = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

const grade = ({ loss }) => (loss >= 8 ? "blunder" : loss >= 4 ? "mistake" : loss >= 2 ? "slip" : "");
const signed = (value, digits) => (value > 0 ? "+" : "") + value.toFixed(digits);
const colour = (side) => (side === "black" ? "Black" : "White");
const nameOf = (record, side) => record[side].name || colour(side);
const pairing = (record) => `${nameOf(record, "black")} \u2013 ${nameOf(record, "white")}`;
const centre = (name) => ({ cx: name.charCodeAt(0) - 96.5, cy: Number(name[1]) - 0.5 });
const graphX = (count) => GRAPH.left + ((GRAPH.right - GRAPH.left) * count) / Math.max(game.moves.length, 1);

function outcome({ result }) {
  if (result === null) return "Unfinished";
  return result === 0 ? "Drawn" : `${result > 0 ? "Black" : "White"} won by ${Math.abs(result)}`;
}

function drawBoard(move) {
  const board = byId("board");
  board.replaceChildren();
  for (let line = 0; line < 8; line++) {
    add(board, "text", { x: line + 0.5, y: -0.13 }, "abcdefgh"[line]);
    add(board, "text", { x: -0.23, y: line + 0.6 }, line + 1);
  }
  [...game.boards[shown]].forEach((cell, index) => {
    const [x, y] = [index % 8, Math.floor(index / 8)];
    add(board, "rect", { x, y, width: 1, height: 1 });
    if (cell !== "-") add(board, "circle", { class: cell, cx: x + 0.5, cy: y + 0.5, r: 0.41 });
  });
  if (!move) return;
  add(board, "circle", { class: `played ${grade(move)}`, ...centre(move.move), r: grade(move) ? 0.2 : 0.1 });
  add(board, "circle", { class: "best", ...centre(move.best), r: move.loss > 0 ? 0.3 : 0.41 });
}

function drawGraph() {
  const graph = byId("graph");
  graph.replaceChildren();
  const forBlack = (move, value) => (move.player === "black" ? value : -value);
  const start = game.moves.slice(0, 1).map((move) => forBlack(move, move.value + move.loss));
  const values = [...start, ...game.moves.map((move) => forBlack(move, move.value))];
  const limit = 8 * Math.max(1, ...values.map((value) => Math.ceil(Math.abs(value) / 8)));
  const y = (value) => GRAPH.middle - (GRAPH.reach * value) / limit;
  for (const value of [-1, -0.5, 0, 0.5, 1].map((share) => share * limit)) {
    add(graph, "line", { x1: GRAPH.left, x2: GRAPH.right, y1: y(value), y2: y(value) });
    add(graph, "text", { x: GRAPH.left - 6, y: y(value) + 4, "text-anchor": "end" }, signed(value, 0));
  }
  add(graph, "text", { x: GRAPH.left + 6, y: y(limit) + 16 }, "Black ahead");
  add(graph, "text", { x: GRAPH.left + 6, y: y(-limit) - 7 }, "White ahead");
  const points = values.map((value, count) => `${graphX(count)},${y(value)}`).join(" ");
  const ends = [0, game.moves.length].map((count) => `${graphX(count)},${y(0)}`);
  add(graph, "polygon", { class: "area", points: `${ends[0]} ${points} ${ends[1]}` });
  add(graph, "polyline", { class: "curve", points });
  add(graph, "line", { class: "cursor", x1: graphX(shown), x2: graphX(shown), y1: y(limit), y2: y(-limit) });
  for (const move of game.moves.filter(grade)) {
    add(graph, "circle", { class: grade(move), cx: graphX(move.number), cy: y(values[move.number]), r: 5.5 });
  }
}

function describe(move) {
  const comment = byId("comment");
  comment.textContent = move ? "" : "The starting position.";
  if (!move) return;
  const digits = move.exact ? 0 : 2;
  add(comment, "strong", {}, `${move.number}. ${colour(move.player)} ${move.move}`);
  comment.append(` is worth ${signed(move.value, digits)} (${move.exact ? "exact" : "estimated"}). `);
  const verdict = move.loss > 0 ? `It loses ${move.loss.toFixed(digits)}; best was ${move.best}.` : "A best move.";
  add(comment, "span", { class: grade(move) }, verdict);
}

function show(count) {
  shown = Math.max(0, Math.min(count, game.moves.length));
  drawBoard(game.moves[shown - 1]);
  drawGraph();
  describe(game.moves[shown - 1]);
  byId("count").textContent = `${shown} / ${game.moves.length}`;
  byId("first").disabled = byId("back").disabled = shown === 0;
  byId("last").disabled = byId("next").disabled = shown === game.moves.length;
  [...byId("moves").children].forEach((button, index) => button.setAttribute("aria-current", index + 1 === shown));
}

function addMoveButton(parent, move, suffix = "") {
  const button = add(parent, "button", { class: `${move.player} ${grade(move)}` }, `${move.number}. ${move.move}${suffix}`);
  button.onclick = () => show(move.number);
}

function openGame(index) {
  game = games[index];
  document.title = `${pairing(game)}: Reluca review`;
  byId("title").textContent = pairing(game);
  byId("subtitle").textContent = [outcome(game), game.event, game.date].filter(Boolean).join(" \u00b7 ");
  byId("players").replaceChildren();
  for (const side of ["black", "white"]) {
    const card = add(byId("players"), "div", { class: `card ${side}` });
    add(card, "h2", {}, nameOf(game, side));
    add(card, "p", {}, `lost ${game[side].loss.toFixed(1)} discs in all`);
    for (const move of game[side].worst.map((number) => game.moves[number - 1])) {
      addMoveButton(card, move, ` \u2212${move.loss.toFixed(1)}`);
    }
  }
  byId("moves").replaceChildren();
  game.moves.forEach((move) => addMoveButton(byId("moves"), move));
  show(0);
}

/** How far across `element` a click landed, from 0 to 1. */
function across(event, element) {
  const box = element.getBoundingClientRect();
  return (event.clientX - box.left) / box.width;
}

const steps = { first: () => show(0), back: () => show(shown - 1), next: () => show(shown + 1), last: () => show(Infinity) };
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
for (const [id, step] of Object.entries(steps)) byId(id).onclick = step;
byId("board").onclick = (event) => (across(event, byId("board")) < 0.3 ? steps.back() : steps.next());
byId("graph").onclick = (event) => {
  const x = across(event, byId("graph")) * byId("graph").viewBox.baseVal.width;
  show(Math.round(((x - GRAPH.left) / (GRAPH.right - GRAPH.left)) * game.moves.length));
};
document.onkeydown = (event) => {
  if (!(event.key in keys) || event.altKey || event.metaKey) return;
  event.preventDefault();
  steps[keys[event.key]]();
};
for (const record of games) add(byId("games"), "option", {}, `${record.game}. ${pairing(record)}`);
byId("games").hidden = games.length < 2;
byId("games").onchange = (event) => openGame(event.target.selectedIndex);
openGame(0);
