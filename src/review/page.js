"use strict";
const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("data").textContent);
const GRAPH = { left: 42, right: 586, middle: 100, reach: 82 };
let game;
let shown; // How many discs have been played.
let line; // The moves that are being tried from there, and how many are on the board; or null.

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

const worth = (value, exact) => signed(value, exact ? 0 : 1);
const certainty = (proved) => (proved ? "proved" : "estimated");

function outcome({ result, winner, cause }) {
  if (!winner) return result === null ? "Unfinished" : "Drawn";
  if (cause) return `${colour(winner)} won ${cause === "time" ? "on" : "by"} ${cause}`;
  return `${colour(winner)} won${result === null ? "" : ` by ${Math.abs(result)}`}`;
}

/** The position after a legal move. A position is 64 cells, a space and the mover. */
function after(position, name) {
  const cells = position.slice(0, 64).split("");
  const own = position[65];
  const other = own === "X" ? "O" : "X";
  if (name === "pass") return `${cells.join("")} ${other}`;
  const x = name.charCodeAt(0) - 97;
  const y = Number(name[1]) - 1;
  for (const [dx, dy] of [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [dx, dy]))) {
    const place = (step) => (x + step * dx >= 0 && x + step * dx < 8 ? 8 * (y + step * dy) + x + step * dx : -1);
    let end = 1;
    while (cells[place(end)] === other) end++;
    for (let step = 1; step < end && cells[place(end)] === own; step++) cells[place(step)] = own;
  }
  cells[8 * y + x] = own;
  return `${cells.join("")} ${other}`;
}

function drawBoard(position) {
  const board = byId("board");
  board.replaceChildren();
  for (let index = 0; index < 8; index++) {
    add(board, "text", { x: index + 0.5, y: -0.13 }, "abcdefgh"[index]);
    add(board, "text", { x: -0.23, y: index + 0.6 }, index + 1);
  }
  for (let index = 0; index < 64; index++) {
    const [x, y] = [index % 8, Math.floor(index / 8)];
    add(board, "rect", { x, y, width: 1, height: 1 });
    if (position[index] !== "-") add(board, "circle", { class: position[index], cx: x + 0.5, cy: y + 0.5, r: 0.41 });
  }
  const latest = line ? line.moves[line.step - 1] : game.moves[shown - 1]?.move;
  if (latest && latest !== "pass") add(board, "circle", { class: "latest", ...centre(latest), r: 0.08 });
}

function drawChoices(move) {
  const board = byId("board");
  const { cx, cy } = centre(move.move);
  add(board, "rect", { class: `played ${grade(move)}`, x: cx - 0.46, y: cy - 0.46, width: 0.92, height: 0.92 });
  add(board, "circle", { class: "best", ...centre(move.best), r: 0.41 });
  for (const [square, value, exact] of game.choices[shown]) {
    const at = centre(square);
    add(board, "text", { class: exact ? "value exact" : "value", x: at.cx, y: at.cy + 0.11 }, worth(value, exact));
  }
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
  comment.textContent = move ? "" : `The last position. ${outcome(game)}.`;
  if (!move) return;
  add(comment, "strong", {}, `${move.number}. ${colour(move.player)} plays ${move.move}`);
  comment.append(`, worth ${worth(move.value, move.exact)}. `);
  const change = move.change ? ` and turns a ${move.change[0]} into a ${move.change[1]}` : "";
  const loss = `It loses ${move.loss.toFixed(move.proved ? 0 : 2)}${change}; best was ${move.best}`;
  add(comment, "span", { class: grade(move) }, `${move.loss > 0 ? loss : "A best move"} (${certainty(move.proved)}).`);
}

function offerLines(move) {
  byId("lines").replaceChildren();
  const offered = move ? [["Best line", move.pv]] : [];
  if (move?.loss > 0) offered.push(["Refutation", [move.move, ...move.refutation]]);
  for (const [title, moves] of offered) {
    const row = add(byId("lines"), "div");
    add(row, "span", {}, title);
    moves.forEach((name, index) => {
      add(row, "button", {}, name).onclick = () => tryLine({ row, moves, step: index + 1 });
    });
  }
}

/** Shows `wanted.step` moves of a line. With none, that is the game again. */
function tryLine(wanted) {
  line = wanted?.step > 0 ? { ...wanted, step: Math.min(wanted.step, wanted.moves.length) } : null;
  const position = (line?.moves.slice(0, line.step) ?? []).reduce(after, game.boards[shown]);
  drawBoard(position);
  if (!line && shown < game.moves.length) drawChoices(game.moves[shown]);
  const discs = (cell) => position.slice(0, 64).split(cell).length - 1;
  const place = line ? `${shown} + ${line.step}` : `${shown} / ${game.moves.length}`;
  byId("count").textContent = `${place}\nBlack ${discs("X")}, White ${discs("O")}`;
  byId("position").value = position;
  byId("first").disabled = byId("back").disabled = !line && shown === 0;
  byId("last").disabled = byId("next").disabled = !line && shown === game.moves.length;
  for (const button of byId("lines").querySelectorAll("button")) {
    button.setAttribute("aria-current", button === line?.row.children[line.step]);
  }
}

function show(count) {
  shown = Math.max(0, Math.min(count, game.moves.length));
  drawGraph();
  describe(game.moves[shown]);
  offerLines(game.moves[shown]);
  tryLine(null);
  [...byId("moves").children].forEach((button, index) => button.setAttribute("aria-current", index === shown));
}

function addMoveButton(parent, move, suffix = "") {
  const button = add(parent, "button", { class: `${move.player} ${grade(move)}` }, `${move.number}. ${move.move}${suffix}`);
  button.onclick = () => show(move.number - 1);
}

function giveVerdict() {
  const verdict = byId("verdict");
  const turn = game.moves[game.turning_point - 1];
  verdict.textContent = turn ? "Turning point: " : "No move gave away a win or a draw.";
  if (!turn) return;
  addMoveButton(verdict, turn);
  const [from, to] = turn.change;
  verdict.append(`${nameOf(game, turn.player)} turns a ${from} into a ${to} (${certainty(turn.proved)}).`);
}

function openGame(index) {
  game = games[index];
  document.title = `${pairing(game)}: Reluca review`;
  byId("title").textContent = pairing(game);
  byId("subtitle").textContent = [outcome(game), game.opening, game.event, game.date, `searched: ${game.limits}`].filter(Boolean).join(" \u00b7 ");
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
  game.moves.forEach((move) => addMoveButton(byId("moves"), move, move.change ? "?" : ""));
  giveVerdict();
  show(game.turning_point ? game.turning_point - 1 : 0);
}

/** How far across `element` a click landed, from 0 to 1. */
function across(event, element) {
  const box = element.getBoundingClientRect();
  return (event.clientX - box.left) / box.width;
}

const stepBy = (plies) => (line ? tryLine({ ...line, step: line.step + plies }) : show(shown + plies));
const steps = { first: () => show(0), back: () => stepBy(-1), next: () => stepBy(1), last: () => show(Infinity) };
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
for (const [id, step] of Object.entries(steps)) byId(id).onclick = step;
byId("board").onclick = (event) => (across(event, byId("board")) < 0.3 ? steps.back() : steps.next());
byId("graph").onclick = (event) => {
  const x = across(event, byId("graph")) * byId("graph").viewBox.baseVal.width;
  show(Math.round(((x - GRAPH.left) / (GRAPH.right - GRAPH.left)) * game.moves.length));
};
document.onkeydown = (event) => {
  if (event.key === "Escape") tryLine(null);
  if (!(event.key in keys) || event.altKey || event.metaKey) return;
  event.preventDefault();
  steps[keys[event.key]]();
};
byId("copier").onclick = () => {
  byId("position").select();
  navigator.clipboard?.writeText(byId("position").value);
};
for (const record of games) add(byId("games"), "option", {}, `${record.game}. ${pairing(record)}`);
byId("games").hidden = games.length < 2;
byId("games").onchange = (event) => openGame(event.target.selectedIndex);
openGame(0);
