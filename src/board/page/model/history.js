// The record of changes that undo and redo go through.
/** @import { Study } from "../service" */
/** @import { FileChange } from "./files.js" */
/** @import { Practice } from "./practice.js" */
/** @import { State } from "./state.js" */
import { NEW_TURN, documentOf, goTo, studyOf, withDocument } from "./state.js";
import { nearest } from "./study.js";

/**
 * What it takes to go back to the moment before a change. Studies share their unchanged nodes, so a step is small.
 * @typedef {object} Step
 * @property {string} label names the change, as in "Undo: the move f5"
 * @property {string} current
 * @property {string} line
 * @property {string | null} setup
 * @property {boolean} showsSetup
 * @property {{study: Study, practice: Practice | null} | null} content of the document, if the change was to that
 * @property {FileChange | null} fileChange what reverses a change to the files
 */

const MAX_STEPS = 1000;

/** @param {State} state @param {string} label @param {boolean} hasContent @returns {Step} */
export function stepOf(state, label, hasContent) {
  const { study, practice } = documentOf(state);
  const { current, line, setup } = state;
  const content = hasContent ? { study, practice } : null;
  return { label, current, line, setup, showsSetup: state.tab === "setup", content, fileChange: null };
}

/** @param {State} state @param {Step} step @returns {State} */
export const withStep = (state, step) => ({ ...state, undo: [...state.undo, step].slice(-MAX_STEPS), redo: [] });

/**
 * Call it before a change that leaves the study as it is.
 * @param {State} state
 * @param {string} label
 */
export const remember = (state, label) => withStep(state, stepOf(state, label, false));

/**
 * Changes the study on the board as a step that can be undone, and goes to `line`.
 * @param {State} state
 * @param {string} label
 * @param {Study} study
 * @param {string} line
 */
export function edit(state, label, study, line) {
  if (study === studyOf(state)) return goTo(state, nearest(study, line));
  const remembered = withStep(state, stepOf(state, label, true));
  return amend(remembered, study, line);
}

/**
 * Changes the study as a part of the latest step.
 * @param {State} state
 * @param {Study} study
 * @param {string} line
 */
export function amend(state, study, line) {
  return goTo(withDocument(state, state.current, { study }), nearest(study, line));
}

/**
 * Puts back what a step has kept.
 * @param {State} state
 * @param {Step} step
 * @returns {State}
 */
export function restore(state, step) {
  /** @type {State} */
  let restored = { ...state, current: step.current, setup: step.setup, turn: NEW_TURN };
  if (step.content) {
    // A review is a fact about its line, and stays whatever is undone.
    const { reviews } = studyOf(restored);
    const { study, practice } = step.content;
    restored = withDocument(restored, step.current, {
      study: study.reviews === reviews ? study : { ...study, reviews },
      practice,
    });
  }
  if (step.showsSetup) restored = { ...restored, tab: "setup" };
  else if (state.tab === "setup") restored = { ...restored, tab: "analysis" };
  return goTo(restored, nearest(studyOf(restored), step.line));
}

/**
 * Takes the latest step from one stack, and puts its opposite on the other.
 * @param {State} state
 * @param {"undo" | "redo"} direction
 * @param {FileChange | null} reversal
 * @returns {State}
 */
export function takeStep(state, direction, reversal = null) {
  const step = state[direction].at(-1);
  if (!step) return state;
  const opposite = { ...stepOf(state, step.label, false), fileChange: reversal };
  if (step.content) {
    const { study, practice } = state.documents[step.current];
    Object.assign(opposite, { current: step.current, content: { study, practice } });
  }
  const other = direction === "undo" ? "redo" : "undo";
  const moved = { ...state, [direction]: state[direction].slice(0, -1), [other]: [...state[other], opposite] };
  return restore(moved, step);
}
