// The games of the open archives: their list, and what was played in a position.
/** @import { ListedGame, Side } from "../service" */
/** @import { State } from "./state.js" */
import { openDocument } from "./documents.js";
import { goAlong } from "./editing.js";
import { ask } from "./question.js";
import { goTo, isContest, newDocument, positionOf, withForms } from "./state.js";
import { firstMoves, moveCount, nearest } from "./study.js";
import { addTask } from "./tasks.js";

/** Whose games count. @param {State} state */
function playerFilter({ forms }) {
  return { player: forms.player, color: forms.playerColor ? /** @type {Side} */ (forms.playerColor) : null };
}

/** @param {State} asking */
export function gameListQuestion(asking) {
  const { tab, forms, skipped, filesChanged } = asking;
  if (tab !== "games") return null;
  const through = forms.throughPosition ? { position: positionOf(asking), ...playerFilter(asking) } : null;
  const fields = { search: forms.findGame, through, skip: skipped.games };
  return ask("list_games", fields, {
    result: (state, gameList) => ({ ...state, gameList }),
    key: JSON.stringify([fields, filesChanged]),
  });
}

/** The game is not saved as a study until it is changed. @param {State} asking @param {ListedGame} listed */
export function openGame(asking, { archive, game }) {
  const question = ask("open_game", { archive, game }, {
    result(state, { study }) {
      const opened = openDocument(state, `opening game ${game}`, newDocument(study));
      if (!state.forms.throughPosition) return opened;
      // A game that was found by a position opens there.
      return goTo(opened, nearest(study, firstMoves(opened.line, moveCount(state.line))));
    },
  });
  return addTask(asking, question);
}

/** Lists the games that a count of the explorer stands for. @param {State} state @param {string} move empty for all games @returns {State} */
export function listGamesAfter(state, move) {
  if (isContest(state)) return state;
  const moved = goAlong(state, state.line + move);
  return { ...withForms(moved, { throughPosition: true, findGame: "" }), tab: "games", skipped: { ...state.skipped, games: 0 } };
}

/** @param {State} state */
export const openingsOf = (state) => (state.openings?.position === positionOf(state) ? state.openings : null);

/** @param {State} asking */
export function openingsQuestion(asking) {
  if (asking.tab !== "openings") return null;
  const position = positionOf(asking);
  const fields = { position, ...playerFilter(asking) };
  return ask("openings", fields, {
    result: (state, found) => ({ ...state, openings: { ...found, position } }),
    key: JSON.stringify([fields, asking.filesChanged]),
  });
}
