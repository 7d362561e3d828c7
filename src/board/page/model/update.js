// The two things that the page does with its state: it updates it, and reads from it what to ask the service.
/** @import { Question } from "./question.js" */
/** @import { State, Update } from "./state.js" */
import { analysisQuestion, descriptionQuestion, followPosition } from "./analysis.js";
import { difficultyQuestion, gameListQuestion, openingsQuestion } from "./archives.js";
import { helloQuestion, pingQuestion } from "./connection.js";
import { beginSave, dropUnusedDocuments, saveQuestion } from "./documents.js";
import { drillAnswerQuestion, nextDrillQuestion, todayQuestion } from "./drills.js";
import { leaveDeletedStudy, studyListQuestion } from "./files.js";
import { dropExpiredNotices } from "./notices.js";
import { refereeQuestion, runClock } from "./play.js";
import { gradeQuestion, problemQuestion } from "./practice.js";
import { checkQuestion, departureQuestion } from "./repertoire.js";
import { reviewQuestion } from "./review.js";
import { beginTask, taskQuestion } from "./tasks.js";
import { weaknessesQuestion } from "./weaknesses.js";

/**
 * What follows from any update, in this order. A save goes before a task, so that a task finds the files up to date.
 */
const CONSEQUENCES = [leaveDeletedStudy, followPosition, beginSave, beginTask, dropUnusedDocuments, dropExpiredNotices];

/**
 * The state after an update at the time `now`. The clock runs first, so that a move after the flag fell is too late.
 * @param {State} state
 * @param {Update} update
 * @param {number} now
 */
export function next(state, update, now) {
  const timed = runClock({ ...state, now }, Math.max(0, now - state.now));
  return CONSEQUENCES.reduce((updated, consequence) => consequence(updated), update(timed));
}

/**
 * The questions that keep an engine busy.
 * @param {State} state
 */
function searches(state) {
  return {
    analysis: analysisQuestion(state),
    review: reviewQuestion(state),
    referee: refereeQuestion(state),
    problem: problemQuestion(state),
    grade: gradeQuestion(state),
    drillAnswer: drillAnswerQuestion(state),
    difficulty: difficultyQuestion(state),
    check: checkQuestion(state),
    weaknesses: weaknessesQuestion(state),
  };
}

/**
 * The question that each channel should have open. A channel has one at a time.
 * @param {State} state
 * @returns {Record<string, Question | null>}
 */
export function questions(state) {
  const ping = pingQuestion(state);
  if (!state.isConnected) return { ping };
  // The static site may be on a phone, whose battery a page out of sight must spare.
  const mustRest = state.isHidden && state.siteAddress !== null;
  return {
    ping,
    ...(mustRest ? {} : searches(state)),
    hello: helloQuestion(state),
    save: saveQuestion(state),
    task: taskQuestion(state),
    description: descriptionQuestion(state),
    studyList: studyListQuestion(state),
    gameList: gameListQuestion(state),
    openings: openingsQuestion(state),
    nextDrill: nextDrillQuestion(state),
    today: todayQuestion(state),
    departure: departureQuestion(state),
  };
}
