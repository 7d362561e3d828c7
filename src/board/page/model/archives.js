// The games of the open archives: their list, and what was played in a position.
/** @import { Difficulties, Difficulty, ListedGame, Side } from "../service" */
/** @import { State } from "./state.js" */
import { openDocument, unsavedDocument } from "./documents.js";
import { goAlong } from "./editing.js";
import { ask } from "./question.js";
import { goTo, isPlayingOrSolving, newDocument, positionOf, withForms } from "./state.js";
import { firstMoves, moveCount, nearest } from "./study.js";
import { addTask } from "./tasks.js";

/**
 * Whose games count.
 * @param {State} state
 */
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

/**
 * The game is not saved as a study until it is changed.
 * @param {State} asking
 * @param {ListedGame} listed
 */
export function openGame(asking, { archive, game }) {
  const question = ask(
    "open_game",
    { archive, game },
    {
      result(state, { study }) {
        const opened = openDocument(state, `opening game ${game}`, newDocument(study));
        if (!state.forms.throughPosition) return opened;
        // A game that was found by a position opens there.
        return goTo(opened, nearest(study, firstMoves(opened.line, moveCount(state.line))));
      },
    },
  );
  return addTask(asking, question);
}

/**
 * Makes one study of all the games of an archive. It suits a file of opening lines.
 * @param {State} asking
 * @param {string} name
 */
export function joinArchive(asking, name) {
  const question = ask(
    "join_archive",
    { name },
    {
      result: (state, { study }) => openDocument(state, `joining ${name}`, unsavedDocument(study, name)),
    },
  );
  return addTask(asking, question);
}

/**
 * Lists the games that a count of the explorer stands for.
 * @param {State} state
 * @param {string} move empty for all games
 * @returns {State}
 */
export function listGamesAfter(state, move) {
  if (isPlayingOrSolving(state)) return state;
  const moved = goAlong(state, state.line + move);
  return {
    ...withForms(moved, { throughPosition: true, findGame: "" }),
    tab: "games",
    skipped: { ...state.skipped, games: 0 },
  };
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

/**
 * What the difficulties of the listed moves depend on.
 * @param {State} state
 */
function difficultyFields(state) {
  const lastMove = Math.round(Number(state.forms.lastMove));
  const moves = openingsOf(state)?.moves.map(({ move }) => move) ?? [];
  return { position: positionOf(state), moves, last_move: lastMove > 0 ? Math.min(lastMove, 60) : null };
}

/**
 * How hard a listed move is to face, as far as that is known yet.
 * @param {State} state
 * @param {string} move
 * @returns {Difficulty}
 */
export function difficultyOf(state, move) {
  const isCurrent = !isPlayingOrSolving(state) && state.difficulties?.key === JSON.stringify(difficultyFields(state));
  return (isCurrent && state.difficulties?.moves.find(([name]) => name === move)?.[1]) || {};
}

/** @param {State} asking */
export function difficultyQuestion(asking) {
  const fields = difficultyFields(asking);
  if (asking.tab !== "openings" || isPlayingOrSolving(asking) || fields.moves.length === 0) return null;
  /** @param {State} state @param {Difficulties} found @returns {State} */
  const keep = (state, found) => ({ ...state, difficulties: { ...found, key: JSON.stringify(fields) } });
  return ask("difficulty", fields, { progress: keep, result: keep });
}
