// The Games tab: bringing games in, taking the study out, and finding a game in the open archives.
/** @import { ResultOf, State } from "../model/state.js" */
/** @import { ListedGame } from "../service" */
import { element } from "../dom.js";
import { joinArchive, openGame } from "../model/archives.js";
import { closeArchive } from "../model/files.js";
import { shareLine, sharePosition } from "../model/links.js";
import { exportStudy, paste } from "../model/transfer.js";
import { ONCE, boundTo, button, counted, label, pager, remark, row, select } from "./parts.js";

/** @type {[string, string][]} */
const FORMATS = [
  ["pgn", "The whole study, as PGN"],
  ["sgf", "The whole study, as SGF"],
  ["ggf", "This line only, as GGF"],
  ["transcript", "This line only, as moves"],
  ["obf", "This position only"],
];

/** @param {ListedGame} listed */
function gameRow(listed) {
  const { archive, game, black, white, event, date, result } = listed;
  const players = black || white ? ` ${black || "Black"} \u2013 ${white || "White"}` : "";
  return element(
    "button",
    { key: `${archive} ${game}`, class: "summary", onClick: (old) => openGame(old, listed) },
    element("span", {}, `#${game}${players}`),
    element("span", {}, result),
    element("span", { class: "faint" }, [event, date, archive].filter(Boolean).join(" \u00b7 ")),
  );
}

/** @param {State} state @param {ResultOf<"list_games">} list */
function archives(state, list) {
  const { throughPosition, player, playerColor } = state.forms;
  const open = list.archives.map(({ name, games }) =>
    element(
      "div",
      { key: name, class: "entry" },
      element("span", { class: "grow" }, `${name}: ${counted(games, "game")}`),
      element(
        "button",
        { ...ONCE, title: "All its games as the variations of one study", onClick: (old) => joinArchive(old, name) },
        "Make one study",
      ),
      element("button", { ...ONCE, "aria-label": `Close ${name}`, onClick: (old) => closeArchive(old, name) }, "Close"),
    ),
  );
  return element(
    "div",
    { id: "library" },
    row(
      element("input", {
        id: "find",
        class: "grow",
        type: "search",
        "aria-label": "Search the games",
        placeholder: "Player, event, year, opening or #number",
        ...boundTo(state, "findGame"),
      }),
      label(element("input", { id: "here", ...boundTo(state, "throughPosition") }), " With this position"),
    ),
    throughPosition &&
      player.trim() !== "" &&
      remark(`Only the games of ${player}${playerColor && ` with ${playerColor}`}, as chosen under Openings.`),
    element("div", { id: "list", key: String(state.skipped.games) }, list.games.map(gameRow)),
    pager(state, "games", list.total),
    element("h2", {}, "Open archives"),
    element("div", { id: "archives" }, open),
  );
}

/** @param {State} state */
export function gamesPanel(state) {
  const list = state.gameList;
  return [
    element("textarea", {
      id: "paste",
      rows: 2,
      "aria-label": "Games or a position",
      placeholder: "Paste moves, a board, GGF, SGF or PGN, or drop files anywhere",
      ...boundTo(state, "paste"),
    }),
    row(
      button("read", "Load", (old) => paste(old, old.forms.paste), {
        class: "main",
        disabled: state.forms.paste.trim() === "",
      }),
      element("button", { id: "browse" }, "Open files\u2026"),
    ),
    row(
      select({ id: "format", "aria-label": "What to copy or save", ...boundTo(state, "format") }, FORMATS),
      button("copy", "Copy", (old) => exportStudy(old, "copy")),
      button("save", "Save", (old) => exportStudy(old, "download")),
    ),
    state.siteAddress !== null &&
      row(
        button("share-line", "Copy a link to this line", shareLine),
        button("share-position", "Copy a link to this position", sharePosition),
      ),
    list !== null && list.archives.length > 0 && archives(state, list),
  ];
}
