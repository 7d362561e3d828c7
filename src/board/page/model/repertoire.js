// Repertoires, which are studies that are marked as the user's for one colour.
/** @import { Side, Study } from "../service" */
/** @import { State } from "./state.js" */
import { colour } from "../../../review/page/drawing.js";
import { isUnsaved, openDocument, unsavedDocument } from "./documents.js";
import { canEdit } from "./editing.js";
import { edit } from "./history.js";
import { ask } from "./question.js";
import { documentOf, studyOf } from "./state.js";
import { notation } from "./study.js";
import { addTask } from "./tasks.js";

const TAG = "Repertoire";

/** @param {Study} study @returns {Side | null} */
export function repertoireColor(study) {
  const value = study.tags.find(({ name }) => name === TAG)?.value.toLowerCase();
  return value === "black" || value === "white" ? value : null;
}

/** @param {State} state */
export const canMark = (state) => canEdit(state) && studyOf(state).nodes[""].moves.length > 0;

/**
 * @param {State} state
 * @param {Side | null} side null makes it an ordinary study again
 */
export function markRepertoire(state, side) {
  if (!canEdit(state)) return state;
  const study = studyOf(state);
  const others = study.tags.filter(({ name }) => name !== TAG);
  const tags = side ? [...others, { name: TAG, value: colour(side) }] : others;
  return edit(state, side ? "making a repertoire" : "giving up the repertoire", { ...study, tags }, state.line);
}

/** @param {State} asking @param {Side} color */
export function repertoireFromGames(asking, color) {
  const question = ask(
    "repertoire_from_games",
    { player: asking.forms.myName, color },
    {
      result: (state, { study }) =>
        openDocument(state, "the new repertoire", unsavedDocument(study, `My openings with ${colour(color)}`)),
    },
  );
  return addTask(asking, question);
}

/**
 * The slips and gaps of the study on the board, while the user is looking at them.
 * @param {State} state
 */
export function shownCheck(state) {
  const isWatched = state.tab === "train" && state.forms.trainView === "repertoire";
  const isCurrent = state.repertoireCheck?.id === state.current && repertoireColor(studyOf(state)) !== null;
  return isWatched && isCurrent ? state.repertoireCheck : null;
}

/**
 * The service checks the study's file, so a change is saved first.
 * @param {State} asking
 */
export function checkQuestion(asking) {
  const document = documentOf(asking);
  const isWatched = asking.tab === "train" && asking.forms.trainView === "repertoire";
  if (!isWatched || !document.file || isUnsaved(document) || !repertoireColor(document.study)) return null;
  const id = asking.current;
  /** @param {State} state @param {import("../service").RepertoireCheck} found @returns {State} */
  const keep = (state, found) => ({ ...state, repertoireCheck: { ...found, id } });
  return ask(
    "check_repertoire",
    { name: document.file.name },
    { progress: keep, result: keep, key: `${id} ${asking.filesChanged}` },
  );
}

/**
 * The finished game against the engine that is on the board, as the `position` of a request.
 * @param {State} state
 */
function finishedGame(state) {
  const study = studyOf(state);
  return study.play && study.ending ? notation(study, study.played ?? "") : null;
}

/**
 * Where that game left the user's repertoire.
 * @param {State} state
 */
export const departureOf = (state) => (state.departure?.position === finishedGame(state) ? state.departure : null);

/** @param {State} asking */
export function departureQuestion(asking) {
  const position = finishedGame(asking);
  const color = studyOf(asking).play?.color;
  if (asking.tab !== "play" || !position || !color) return null;
  return ask(
    "departure",
    { position, color },
    { result: (state, found) => ({ ...state, departure: { ...found, position } }) },
  );
}
