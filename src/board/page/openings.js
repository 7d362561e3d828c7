// The opening's name, the book's values, and what the loaded games played here.
import { showsValues } from "./analysis.js";
import { Channel } from "./api.js";
import { button, field, fill, grouped, percent, table } from "./dom.js";
import { byId, colour, signed } from "./drawing.js";
import { hasGames } from "./games.js";
import { START, moverOf } from "./rules.js";
import { changed, game, isContest, lineTo, state, watch } from "./state.js";
import { put } from "./table.js";

/** @typedef {{move: string, games: number, wins: number, draws: number, losses: number, score: number | null, opening: string | null}} Played */
/** @typedef {{position: string, opening: string | null, counted: boolean, games: number, moves: Played[], book: {move: string, value: number}[]}} Found */

const channel = new Channel("opening");
/** @type {Found | null} */
let latest = null;
/** @type {unknown} */
let drawn;

/** @param {Element} parent @param {Found} found */
function drawMoves(parent, { moves, book, position }) {
  const names = new Set([...moves, ...book].map(({ move }) => move));
  const rows = [...names].map((name) => {
    const played = moves.find(({ move }) => move === name);
    const known = book.find(({ move }) => move === name);
    const results = played ? [grouped(played.games), [played.wins, played.draws, played.losses].map(grouped).join(" / "), percent(played.score)] : ["", "", ""];
    const play = (/** @type {Element} */ cell) => button(cell, name, () => put(name));
    return [play, known && (showsValues() || !isContest()) ? signed(known.value, 2) : "", ...results, played?.opening ?? (position === START && name !== "f5" ? "A mirror of f5" : "")];
  });
  if (rows.length > 0) table(parent, ["Move", "Book", "Games", "W / D / L", "Score", ""], rows);
}

/** @param {Found} found */
function summary({ games, book, position }) {
  const inBook = book.length > 0 ? "" : "The book does not have this position. ";
  if (!hasGames()) return `${inBook}Load games to see what was played here.`;
  return `${inBook}${grouped(games)} of the loaded games came here. Wins, draws and losses are for ${colour(moverOf(position))}.`;
}

watch(() => {
  const player = field("player").value;
  const wanted = { game: lineTo(game.current), counted: state.tab === "openings", shelves: state.shelves, player, color: field("with").value || null };
  channel.ask(wanted, (found) => {
    latest = found;
    changed();
  });
  // A finished game has no side to move, so only its discs are compared.
  const isCurrent = latest?.position.startsWith(game.current.isOver() ? game.current.position.slice(0, 64) : game.current.position);
  const found = isCurrent ? latest : null;
  byId("filter").hidden = !hasGames();
  field("with").disabled = player.trim() === "";
  if (found === drawn) return;
  drawn = found;
  fill("explorer", (parent) => found?.counted && drawMoves(parent, found));
  if (!found) return;
  byId("opening").textContent = found.opening ?? (game.current.number < 2 ? "The opening" : "No named opening");
  byId("explored").textContent = found.counted ? summary(found) : "";
  byId("heading").textContent = [found.opening, game.heading.event, game.heading.date].filter(Boolean).join(" \u00b7 ");
});

byId("player").oninput = byId("with").onchange = changed;
