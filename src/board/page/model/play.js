// A game against the engine. The service makes the engine's moves, and says when the game has ended.
/** @import { Requests, Side, Study } from "../service" */
/** @import { State } from "./state.js" */
import { legalMoves, moverOf } from "../../../review/page/rules.js";
import { openDocument, unsavedDocument } from "./documents.js";
import { amend, edit } from "./history.js";
import { ask } from "./question.js";
import { NEW_TURN, documentOf, gameInProgress, studyOf, timeText, withDocument } from "./state.js";
import { endingAt, notation, parentOf, positionAt, promoted, withLine } from "./study.js";
import { addTask } from "./tasks.js";

/** An answer that came at once would hide the user's own move. */
export const PAUSE_MILLISECONDS = 350;
/** The time that the user has spent on a move is saved this often. */
const SAVE_CLOCK_MILLISECONDS = 5000;
const RUNNING_TURN = { ...NEW_TURN, isRunning: true };

/** @param {Study} study @param {string} line */
export function isUsersTurn(study, line) {
  const position = positionAt(study, line);
  return moverOf(position) === study.play?.color && legalMoves(position).length > 0;
}

/**
 * A game waits while the service is gone, and while another tab or program has changed its file.
 * @param {State} state
 */
export const isGameHeld = (state) => !state.isConnected || documentOf(state).onDisk === "changed";

/**
 * In milliseconds, or null without clocks.
 * @param {State} state
 * @param {Side} side
 */
export function timeLeft(state, side) {
  const study = studyOf(state);
  const game = gameInProgress(state);
  if (!study.play?.clocks) return null;
  const isThinking = game !== null && moverOf(positionAt(study, game.line)) === side;
  return Math.max(0, study.play.clocks[side] - (isThinking ? state.turn.used : 0));
}

/** @param {Study} study @param {Side} side @param {number | null} milliseconds @returns {Study} */
function withClock(study, side, milliseconds) {
  if (!study.play?.clocks || milliseconds === null) return study;
  return { ...study, play: { ...study.play, clocks: { ...study.play.clocks, [side]: milliseconds } } };
}

/**
 * Moves the time that the user has spent from the turn to the study.
 * @param {State} state
 * @returns {State}
 */
function chargeUser(state) {
  const game = gameInProgress(state);
  if (!game || !isUsersTurn(studyOf(state), game.line)) return state;
  const study = withClock(studyOf(state), game.color, timeLeft(state, game.color));
  return withDocument({ ...state, turn: { ...state.turn, used: 0 } }, state.current, { study });
}

/** @param {State} state @param {number} elapsed @returns {State} */
export function runClock(state, elapsed) {
  const game = gameInProgress(state);
  if (!game?.clocks || game.clocks[game.color] === 0 || !state.turn.isRunning || isGameHeld(state)) return state;
  const ticked = { ...state, turn: { ...state.turn, used: state.turn.used + elapsed } };
  const mustCharge = ticked.turn.used >= SAVE_CLOCK_MILLISECONDS || timeLeft(ticked, game.color) === 0;
  return mustCharge ? chargeUser(ticked) : ticked;
}

/**
 * The study with `line` as its game.
 * @param {Study} study
 * @param {string} line
 * @returns {Study}
 */
const withGame = (study, line) => ({ ...promoted(withLine(study, line), line), played: line });

/**
 * The user's move. In an earlier position, it takes the later moves back.
 * @param {State} state
 * @param {string} move
 * @returns {State}
 */
export function playMove(state, move) {
  const game = gameInProgress(state);
  if (!game || timeLeft(state, game.color) === 0) return state;
  if (!isUsersTurn(studyOf(state), state.line) || !state.line.startsWith(game.from)) return state;
  const charged = chargeUser(state);
  const line = state.line + move;
  const study = withGame(endingAt(studyOf(charged), state.line), line);
  return { ...edit(charged, `the move ${move}`, study, line), turn: RUNNING_TURN };
}

/**
 * The line before the user's latest move, if there is one to take back.
 * @param {State} state
 */
export function lineBeforeUsersMove(state) {
  const game = gameInProgress(state);
  if (!game || timeLeft(state, game.color) === 0) return null;
  for (let line = game.line; line.length > game.from.length; line = parentOf(line)) {
    if (isUsersTurn(studyOf(state), parentOf(line))) return parentOf(line);
  }
  return null;
}

/** @param {State} state @returns {State} */
export function takeBack(state) {
  const line = lineBeforeUsersMove(state);
  if (line === null) return state;
  const charged = chargeUser(state);
  return {
    ...edit(charged, "taking back", withGame(endingAt(studyOf(charged), line), line), line),
    turn: RUNNING_TURN,
  };
}

/** @param {State} state @returns {State} */
export const resign = (state) => ({ ...chargeUser(state), turn: { ...NEW_TURN, resigns: true } });

/**
 * Ends the game without a result, so that it can be analysed.
 * @param {State} state
 * @returns {State}
 */
export function leaveGame(state) {
  return { ...edit(state, "leaving the game", { ...studyOf(state), play: null }, state.line), tab: "analysis" };
}

/** @param {State} asking */
export function startGame(asking) {
  const { color, skill, partner, minutes, opening } = asking.forms;
  const fields = {
    color: color === "random" ? null : /** @type {Side} */ (color),
    skill,
    partner,
    minutes: Number(minutes),
    position: opening === "here" ? notation(studyOf(asking), asking.line) : null,
    balanced: opening === "balanced",
    now: timeText(asking.now),
  };
  const question = ask("new_game", fields, {
    result: (state, { study }) => ({
      ...openDocument(state, "the new game", unsavedDocument(study)),
      turn: RUNNING_TURN,
    }),
  });
  return addTask(asking, question);
}

/** @param {State} state @param {Requests["referee"]["result"]} ruling @returns {State} */
function applyRuling(state, { move, clocks, ending }) {
  const before = studyOf(state);
  if (!before.play) return state;
  const line = (before.played ?? "") + (move ?? "");
  const study = { ...withGame(before, line), play: { ...before.play, clocks }, ending };
  const ruled = state.turn.resigns ? edit(state, "resigning", study, line) : amend(state, study, line);
  return { ...ruled, turn: { ...NEW_TURN, isRunning: state.turn.isRunning } };
}

/**
 * The referee is asked whenever the game cannot wait for the user's move.
 * @param {State} state
 */
export function refereeQuestion(state) {
  const game = gameInProgress(state);
  const study = studyOf(state);
  const { resigns } = state.turn;
  if (!game || !study.play || (isGameHeld(state) && !resigns)) return null;
  const isUsers = isUsersTurn(study, game.line);
  if (isUsers && !resigns && game.clocks?.[game.color] !== 0) return null;
  const fields = { position: notation(study, game.line), play: study.play, resigns };
  const pause = isUsers || resigns ? 0 : PAUSE_MILLISECONDS;
  return ask("referee", fields, { result: applyRuling, pause, key: JSON.stringify([state.current, fields]) });
}
