// Drills. The service chooses each position, judges the answer, and keeps the schedule.
/** @import { DrillOutcome, DrillVerdict, Moment } from "../service" */
/** @import { ResultOf, State } from "./state.js" */
import { openDocument, showDocument, startNewStudy } from "./documents.js";
import { amend, remember } from "./history.js";
import { preview } from "./navigation.js";
import { inform, warn } from "./notices.js";
import { ask } from "./question.js";
import { documentOf, goTo, newDocument, studyOf, withDocument, withForms } from "./state.js";
import { endOf, notation, withLine } from "./study.js";
import { addTask } from "./tasks.js";

/**
 * @typedef {object} Drill
 * @property {string} line the position that is asked
 * @property {string | null} origin the study that it is a mistake from, or null if it is from a repertoire
 * @property {string} returnTo the document that was on the board before the drills began
 * @property {boolean} more whether the user has asked for more than the day's share of new positions
 * @property {{move: string | null} | null} attempt what is being judged; no move asks for the solution
 * @property {DrillOutcome[]} earlier the outcomes of the tries so far
 * @property {DrillVerdict | null} verdict on the latest try, which may be that of the drill before
 */

const DAY_MILLISECONDS = 86_400_000;

/** @param {number} now @returns {Moment} */
export function momentOf(now) {
  const local = now - new Date(now).getTimezoneOffset() * 60_000;
  return { day: Math.floor(local / DAY_MILLISECONDS), milliseconds: now };
}

/** @param {State} state @param {Partial<Drill>} change */
function withDrill(state, change) {
  const { drill } = documentOf(state);
  return drill ? withDocument(state, state.current, { drill: { ...drill, ...change } }) : state;
}

/** @param {State} state @returns {State} */
const withProgressChanged = (state) => ({ ...state, filesChanged: state.filesChanged + 1 });

/** @param {Drill} drill */
export const isAnswered = (drill) => drill.earlier.includes("right");

/**
 * The move to show on the board, once the user has gone wrong.
 * @param {State} state
 */
export function shownSolution(state) {
  const { drill } = documentOf(state);
  return drill && state.line === drill.line && !state.preview ? (drill.verdict?.solution ?? null) : null;
}

/** @param {State} state @param {boolean} more @returns {State} */
export const startDrills = (state, more) => ({ ...state, drillWanted: { after: null, more } });

/** @param {State} state @param {string | null} move */
export function answerDrill(state, move) {
  const { drill } = documentOf(state);
  if (!drill || drill.attempt || isAnswered(drill)) return state;
  if (state.line !== drill.line) return goTo(state, drill.line);
  const trying = withDrill(state, { attempt: { move } });
  return move ? preview(trying, [move], 1) : trying;
}

/**
 * @param {State} state
 * @param {Drill} drill
 * @param {string | null} move
 * @param {DrillVerdict} verdict
 * @returns {State}
 */
function judged(state, drill, move, verdict) {
  const noted = withDrill(
    { ...state, preview: null },
    { attempt: null, verdict, earlier: [...drill.earlier, verdict.outcome] },
  );
  if (verdict.outcome !== "right") return withProgressChanged(noted);
  const line = drill.line + move;
  const played = amend(noted, withLine(studyOf(noted), line), line);
  return { ...withProgressChanged(played), drillWanted: { after: notation(studyOf(played), line), more: drill.more } };
}

/** @param {State} asking */
export function drillAnswerQuestion(asking) {
  const { drill, study } = documentOf(asking);
  if (!drill?.attempt) return null;
  const { move } = drill.attempt;
  const fields = { position: notation(study, drill.line), move, earlier: drill.earlier, now: momentOf(asking.now) };
  return ask("answer_drill", fields, {
    result: (state, verdict) => judged(state, drill, move, verdict),
    error: (state, message) => warn(withDrill({ ...state, preview: null }, { attempt: null }), message),
    key: JSON.stringify([fields.position, move, drill.earlier]),
  });
}

/**
 * One drill replaces another, so that a whole session is one step to undo.
 * @param {State} asked
 * @param {ResultOf<"next_drill">} next
 * @returns {State}
 */
function showDrill(asked, { study, origin, counts }) {
  const more = asked.drillWanted?.more ?? false;
  const state = { ...asked, drillWanted: null, today: asked.today && { ...asked.today, counts } };
  if (!study) return state;
  const before = documentOf(state).drill;
  const verdict = before && isAnswered(before) ? before.verdict : null;
  const returnTo = before?.returnTo ?? state.current;
  const drill = { line: endOf(study, ""), origin, returnTo, more, attempt: null, earlier: [], verdict };
  const document = { ...newDocument(study), name: "Drill", drill };
  if (!before) return openDocument(state, "beginning the drills", document);
  return showDocument(withDocument(state, state.current, document), state.current);
}

/** @param {State} asking */
export function nextDrillQuestion({ drillWanted, now }) {
  if (!drillWanted) return null;
  return ask(
    "next_drill",
    { ...drillWanted, day: momentOf(now).day },
    {
      result: showDrill,
      error: (state, message) => warn({ ...state, drillWanted: null }, message),
    },
  );
}

/**
 * Goes back to what was on the board before the drills.
 * @param {State} state
 * @returns {State}
 */
export function stopDrills(state) {
  const returnTo = documentOf(state).drill?.returnTo ?? "";
  const stopped = { ...state, drillWanted: null };
  if (!(returnTo in state.documents)) return startNewStudy(stopped);
  return showDocument(remember(stopped, "stopping the drills"), returnTo);
}

/**
 * Opens the drill's position for a free look at it.
 * @param {State} state
 * @returns {State}
 */
export function studyDrill(state) {
  const opened = openDocument({ ...state, drillWanted: null }, "leaving the drill", newDocument(studyOf(state)));
  return { ...withForms(opened, { showsValues: true }), tab: "analysis" };
}

/**
 * Takes the mistake that is being asked out of the drills.
 * @param {State} asking
 */
export function removeMistake(asking) {
  const { drill, study } = documentOf(asking);
  if (!drill) return asking;
  const question = ask(
    "remove_mistake",
    { position: notation(study, drill.line) },
    {
      result(state) {
        const text = "That position is no longer drilled.";
        const done = withDrill(state, { earlier: ["right"], verdict: { outcome: "right", text, solution: null } });
        return startDrills(withProgressChanged(done), drill.more);
      },
    },
  );
  return addTask(asking, question);
}

/**
 * @param {State} asking
 * @param {string[]} positions each as the game up to it
 * @param {string} origin
 */
export function addMistakes(asking, positions, origin) {
  const question = ask(
    "add_mistakes",
    { positions, origin },
    {
      result(state, { added }) {
        const what = added === 1 ? "One position was" : `${added} positions were`;
        const message =
          added === 0 ? "That is among your drills already." : `${what} added to your drills, under Train.`;
        return inform(withProgressChanged(state), message);
      },
    },
  );
  return addTask(asking, question);
}

/** @param {State} asking */
export function todayQuestion({ tab, now, filesChanged }) {
  if (tab !== "train") return null;
  const { day } = momentOf(now);
  return ask("today", { day }, { result: (state, today) => ({ ...state, today }), key: `${day} ${filesChanged}` });
}
