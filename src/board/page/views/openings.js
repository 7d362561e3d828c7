// The Openings tab: the opening's name, the book's values, and what the open archives played here.
/** @import { ResultOf, State } from "../model/state.js" */
/** @import { OpeningMove } from "../service" */
import { colour, signed } from "../../../review/page/drawing.js";
import { moverOf } from "../../../review/page/rules.js";
import { element } from "../dom.js";
import { descriptionOf, showsValues } from "../model/analysis.js";
import { difficultyOf, listGamesAfter, openingsOf } from "../model/archives.js";
import { put } from "../model/editing.js";
import { isPlayingOrSolving, positionOf } from "../model/state.js";
import { moveCount } from "../model/study.js";
import { boundTo, counted, grouped, percent, remark, row, select, table } from "./parts.js";

/** @param {State} state @param {string} text @param {string} move */
function gamesLink(state, text, move) {
  return element(
    "button",
    {
      class: "link",
      title: "List these games",
      disabled: isPlayingOrSolving(state),
      onClick: (old) => listGamesAfter(old, move),
    },
    text,
  );
}

/** @param {State} state @param {OpeningMove} found */
function moveRow(state, { move, book, games, wins, draws, losses, score, opening }) {
  const isValueShown = book !== null && (showsValues(state) || !isPlayingOrSolving(state));
  const results =
    games > 0
      ? [gamesLink(state, grouped(games), move), [wins, draws, losses].map(grouped).join(" / "), percent(score)]
      : ["", "", ""];
  const { good_replies: replies, to_learn: toLearn, to_learn_capped: isCapped } = difficultyOf(state, move);
  const difficulty = [String(replies ?? ""), toLearn ? `${grouped(toLearn)}${isCapped ? "+" : ""}` : ""];
  const play = element("button", { key: state.line, onClick: (old) => put(old, move) }, move);
  return [play, isValueShown ? signed(book, 2) : "", ...difficulty, ...results, opening];
}

/** @param {State} state @param {ResultOf<"openings">} found */
function summary(state, { games, moves, has_archives: hasArchives }) {
  const inBook = moves.some(({ book }) => book !== null) ? "" : "The book does not have this position. ";
  if (!hasArchives)
    return remark(`${inBook}Open an archive under Games to see what was played here.`, { id: "explored" });
  const side = colour(moverOf(positionOf(state)));
  return element(
    "p",
    { id: "explored", class: "faint" },
    inBook,
    gamesLink(state, counted(games, "game"), ""),
    ` came here. Wins, draws and losses are for ${side}.`,
  );
}

/** @param {State} state */
export function openingsPanel(state) {
  const found = openingsOf(state);
  const name = descriptionOf(state)?.opening ?? (moveCount(state.line) < 2 ? "The opening" : "No named opening");
  const rows = found?.moves.map((move) => moveRow(state, move)) ?? [];
  const colours = select(
    {
      id: "with",
      "aria-label": "That player's colour",
      disabled: state.forms.player.trim() === "",
      ...boundTo(state, "playerColor"),
    },
    [
      ["", "Either colour"],
      ["black", "With Black"],
      ["white", "With White"],
    ],
  );
  return [
    element("h2", { id: "opening" }, descriptionOf(state) ? name : "\u00a0"),
    state.openings?.has_archives &&
      row(
        element("input", {
          id: "player",
          class: "grow",
          type: "search",
          "aria-label": "Player",
          placeholder: "All players",
          ...boundTo(state, "player"),
        }),
        colours,
      ),
    element(
      "div",
      { id: "explorer", class: "wide" },
      rows.length > 0 && table(["Move", "Book", "Replies", "Learn", "Games", "W / D / L", "Score", ""], rows),
    ),
    found && summary(state, found),
    rows.length > 0 &&
      element(
        "label",
        { class: "faint" },
        "Replies counts the answers within two discs of the best, so fewer are harder to face. Learn counts the positions that you must know to meet them all, up to move ",
        element("input", { id: "last-move", type: "number", min: 1, max: 40, ...boundTo(state, "lastMove") }),
      ),
  ];
}
