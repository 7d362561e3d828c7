// The two things that the page does with its state: it updates it, and reads from it what to ask the service.
/** @import { Question } from "./question.js" */
/** @import { State, Update } from "./state.js" */
import { analysisQuestion, descriptionQuestion, followPosition } from "./analysis.js";
import { gameListQuestion, openingsQuestion } from "./archives.js";
import { helloQuestion, pingQuestion } from "./connection.js";
import { beginSave, dropUnusedDocuments, saveQuestion } from "./documents.js";
import { leaveDeletedStudy, studyListQuestion } from "./files.js";
import { dropExpiredNotices } from "./notices.js";
import { refereeQuestion, runClock } from "./play.js";
import { gradeQuestion, problemQuestion } from "./practice.js";
import { reviewQuestion } from "./review.js";
import { beginTask, taskQuestion } from "./tasks.js";

/** What follows from any update, in this order. A save goes before a task, so that a task finds the files up to date. */
const CONSEQUENCES = [leaveDeletedStudy, followPosition, beginSave, beginTask, dropUnusedDocuments, dropExpiredNotices];

/**
 * The state after an update at the time `now`. The clock runs first, so that a move after the flag fell is too late.
 * @param {State} state @param {Update} update @param {number} now
 */
export function next(state, update, now) {
  const timed = runClock({ ...state, now }, Math.max(0, now - state.now));
  return CONSEQUENCES.reduce((updated, consequence) => consequence(updated), update(timed));
}

/**
 * The question that each channel should have open. A channel has one at a time.
 * @param {State} state @returns {Record<string, Question | null>}
 */
export function questions(state) {
  const ping = pingQuestion(state);
  if (!state.isConnected) return { ping };
  return {
    ping,
    analysis: analysisQuestion(state),
    hello: helloQuestion(state),
    save: saveQuestion(state),
    task: taskQuestion(state),
    description: descriptionQuestion(state),
    review: reviewQuestion(state),
    referee: refereeQuestion(state),
    problem: problemQuestion(state),
    grade: gradeQuestion(state),
    studyList: studyListQuestion(state),
    gameList: gameListQuestion(state),
    openings: openingsQuestion(state),
  };
}
