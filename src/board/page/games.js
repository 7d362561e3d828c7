// Bringing games in, finding one among them, and taking one out.
import { Channel, ask, complain } from "./api.js";
import { button, field, fill, grouped, notify } from "./dom.js";
import { add, byId } from "./drawing.js";
import { endOfLine } from "./moves.js";
import { changed, game, goBack, lineTo, load, server, state, watch } from "./state.js";

/** @typedef {{shelf: number, game: number, black: string, white: string, event: string, date: string, ending: string | null}} Row */

const PAGE_GAMES = 50;
const channel = new Channel("list");
let skip = 0;
let listed = "";

export const hasGames = () => server.games > 0 || state.shelves.length > 0;

/** Reads a file or pasted text, and shows its first game. A bad one changes nothing. @param {Blob} blob */
async function bring(blob) {
  const name = blob instanceof File ? blob.name : "The pasted text";
  try {
    if (blob.size > server.max_file_bytes) throw new Error(`it has over ${server.max_file_bytes >> 20} MiB; name it after \`reluca board\` instead`);
    const read = await ask("read", blob);
    if (read.games > 1 || blob instanceof File) state.shelves.push(read.shelf);
    load(read.game);
    if (read.games > 1) state.tab = "games";
    const left = read.failed > 0 ? `, and ${grouped(read.failed)} left out: ${read.problems.join("; ")}` : "";
    notify(read.games > 1 || left ? `${name}: ${grouped(read.games)} loaded${left}` : "", !left);
    return true;
  } catch (error) {
    complain(new Error(`${name} cannot be read: ${error instanceof Error ? error.message : ""}`));
    return false;
  }
}

/** @param {Iterable<File>} files */
async function bringAll(files) {
  for (const file of files) await bring(file);
}

/** @param {{shelf: number, game: number}} place */
export async function openGame(place) {
  const { number } = game.current;
  load(await ask("open", place));
  // A game that was found by this position opens there.
  if (field("here").checked) game.current = game.current.path()[number] ?? game.current;
  changed();
}

/** @param {{total: number, games: Row[], shelves: number[]}} found */
function drawList({ total, games, shelves }) {
  if (state.shelves.some((shelf) => !shelves.includes(shelf))) notify("Older files have made room for newer ones.");
  state.shelves = state.shelves.filter((shelf) => shelves.includes(shelf));
  fill("list", (parent) => {
    for (const { shelf, game: number, black, white, event, date, ending } of games) {
      const row = button(parent, "", () => openGame({ shelf, game: number }).catch(complain), { "data-key": `${shelf} ${number}` });
      add(row, "span", {}, black || white ? `${black || "Black"} \u2013 ${white || "White"}` : `Game ${number}`);
      add(row, "span", {}, ending ?? "");
      add(row, "span", { class: "faint" }, [event, date].filter(Boolean).join(" \u00b7 "));
    }
  });
  byId("found").textContent = total === 0 ? "No game fits." : `${grouped(skip + 1)} to ${grouped(skip + games.length)} of ${grouped(total)}`;
  field("earlier").disabled = skip === 0;
  field("later").disabled = skip + games.length >= total;
}

watch(() => {
  byId("previous").hidden = state.earlier.length === 0;
  byId("library").hidden = !hasGames();
  if (state.tab !== "games" || !hasGames()) return;
  const wanted = { shelves: state.shelves, search: field("find").value, position: field("here").checked ? game.current.position : null };
  if (JSON.stringify(wanted) !== listed) skip = 0;
  listed = JSON.stringify(wanted);
  channel.ask({ ...wanted, skip }, drawList);
});

/** The position on the board, or the whole line that it is in. */
async function written() {
  const format = field("format").value;
  const { text } = await ask("write", { game: lineTo(format === "obf" ? game.current : endOfLine()), format });
  return /** @type {string} */ (text);
}

async function save() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`${await written()}\n`]));
  link.download = `othello.${field("format").value.replace("transcript", "txt")}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** @param {number} pages */
function leaf(pages) {
  skip = Math.max(0, skip + pages * PAGE_GAMES);
  byId("list").scrollTop = 0;
  changed();
}

byId("read").onclick = async () => {
  if (await bring(new Blob([field("paste").value]))) field("paste").value = "";
};
byId("browse").onclick = () => byId("files").click();
byId("files").onchange = () => bringAll([...(field("files").files ?? [])]).then(() => (field("files").value = ""));
byId("previous").onclick = goBack;
byId("copy").onclick = () => written().then((text) => navigator.clipboard.writeText(text)).then(() => notify("Copied.", true), complain);
byId("save").onclick = () => save().catch(complain);
byId("find").oninput = byId("here").onchange = changed;
byId("earlier").onclick = () => leaf(-1);
byId("later").onclick = () => leaf(1);
document.onpaste = (event) => {
  const text = event.clipboardData?.getData("text");
  if (text && !(event.target instanceof Element && event.target.matches("textarea, input"))) bring(new Blob([text]));
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  bringAll([...event.dataTransfer.files]);
};
