// Problems. The service picks them, grades each move, and replies to it.
/** @import { Grade, ProblemSource, Requests, Side } from "../service" */
/** @import { State } from "./state.js" */
import { moverOf } from "../../../review/page/rules.js";
import { openDocument } from "./documents.js";
import { edit, stepOf, withStep } from "./history.js";
import { preview } from "./navigation.js";
import { warn } from "./notices.js";
import { PAUSE_MILLISECONDS } from "./play.js";
import { ask } from "./question.js";
import { documentOf, newDocument, positionOf, studyOf, withDocument, withForms } from "./state.js";
import { endOf, endingAt, notation, promoted, withLine } from "./study.js";

/**
 * @typedef {object} Practice
 * @property {Side} color the user's
 * @property {string} from the line at which the problem begins
 * @property {string} origin says where the problem comes from
 * @property {Record<string, string>} tasks what to do, for each line in which the user has been to move
 * @property {Record<string, string>} endings how the problem ended, for each line that ends it
 * @property {number} mistakes
 * @property {number} hints
 * @property {{line: string, move: string} | null} attempt the move that is being graded
 * @property {{line: string, move: string, grade: Grade} | null} mistake the latest move that was not accepted
 */

const KEPT_PROBLEMS = 200;

/** @param {State} state @param {Partial<Practice>} change */
function withPractice(state, change) {
  const { practice } = documentOf(state);
  return practice ? withDocument(state, state.current, { practice: { ...practice, ...change } }) : state;
}

/**
 * The mistake that was made in the position on the board.
 * @param {State} state
 */
export function shownMistake(state) {
  const mistake = documentOf(state).practice?.mistake;
  return mistake?.line === state.line ? mistake : null;
}

/**
 * The move stands on the board while it is graded.
 * @param {State} state
 * @param {string} move
 */
export function attempt(state, move) {
  const { practice } = documentOf(state);
  if (!practice || !(state.line in practice.tasks)) return state;
  return preview(withPractice(state, { attempt: { line: state.line, move }, mistake: null }), [move], 1);
}

/**
 * Plays the user's move, and the replies to it.
 * @param {State} state
 * @param {string} before
 * @param {string} move
 * @param {Grade} grade
 */
function advance(state, before, move, grade) {
  const { practice } = documentOf(state);
  if (!practice) return state;
  const line = before + move + grade.replies.join("");
  const played = edit(state, `the move ${move}`, promoted(withLine(studyOf(state), line), line), line);
  const next = grade.is_finished
    ? { endings: { ...practice.endings, [line]: grade.next } }
    : { tasks: { ...practice.tasks, [line]: grade.next } };
  return withPractice(played, { ...next, mistake: null });
}

/** @param {State} state */
export function playAnyway(state) {
  const mistake = shownMistake(state);
  return mistake ? advance(state, mistake.line, mistake.move, mistake.grade) : state;
}

/**
 * The mistakes and hints so far still count.
 * @param {State} state
 */
export function startAgain(state) {
  const { practice } = documentOf(state);
  if (!practice) return state;
  const cleared = withPractice(state, { attempt: null, mistake: null });
  return edit(cleared, "starting again", endingAt(studyOf(state), practice.from), practice.from);
}

/**
 * Leaves the problem, for a free look at it.
 * @param {State} state
 * @returns {State}
 */
export function studyProblem(state) {
  const remembered = withStep(state, stepOf(state, "leaving the problem", true));
  const left = withDocument(remembered, state.current, { practice: null });
  return { ...withForms(left, { showsValues: true }), tab: "analysis", preview: null };
}

/** @param {State} asking */
export function gradeQuestion(asking) {
  const { practice, study } = documentOf(asking);
  if (!practice?.attempt) return null;
  const { line, move } = practice.attempt;
  /** @param {State} state */
  const graded = (state) => withPractice({ ...state, preview: null }, { attempt: null });
  return ask(
    "grade",
    { position: notation(study, line), move },
    {
      result(state, grade) {
        if (grade.right) return advance(graded(state), line, move, grade);
        return withPractice(graded(state), { mistake: { line, move, grade }, mistakes: practice.mistakes + 1 });
      },
      error: (state, message) => warn(graded(state), message),
      pause: PAUSE_MILLISECONDS,
    },
  );
}

/** @param {State} state @param {Requests["problem"]["result"]} problem @returns {State} */
function showProblem(state, { study, task, origin }) {
  const opened = openDocument({ ...state, problemSource: null }, "the new problem", {
    ...newDocument(study),
    name: "Problem",
  });
  const position = positionOf(opened);
  const from = endOf(study, "");
  const practice = {
    color: moverOf(position),
    from,
    origin,
    tasks: { [from]: task },
    endings: {},
    mistakes: 0,
    hints: 0,
    attempt: null,
    mistake: null,
  };
  const seenProblems = [position, ...state.seenProblems].slice(0, KEPT_PROBLEMS);
  return { ...withDocument(opened, opened.current, { practice }), seenProblems };
}

/**
 * Looks for a problem of the kind that the form asks for.
 * @param {State} state
 * @returns {State}
 */
export function seekProblem(state) {
  const { source, myName } = state.forms;
  const empties = Math.min(64, Math.max(0, Math.round(Number(state.forms.empties))));
  /** @type {ProblemSource} */
  const problemSource =
    source === "mistakes"
      ? { from: source, player: myName }
      : { from: source === "games" ? source : "selfplay", empties };
  return { ...state, problemSource };
}

/**
 * Makes a problem of the position on the board.
 * @param {State} state
 * @returns {State}
 */
export function practiseHere(state) {
  return {
    ...state,
    tab: "practice",
    problemSource: { from: "position", position: notation(studyOf(state), state.line) },
  };
}

/** @param {State} asking */
export function problemQuestion({ problemSource, seenProblems }) {
  if (!problemSource) return null;
  return ask(
    "problem",
    { source: problemSource, seen: seenProblems },
    {
      result: showProblem,
      error: (state, message) => warn({ ...state, problemSource: null }, message),
    },
  );
}
