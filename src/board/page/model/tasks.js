// Requests that the user has asked for with a click. They run one at a time, and never beside a save.
/** @import { Question } from "./question.js" */
/** @import { State } from "./state.js" */
import { warn } from "./notices.js";

export const NOT_RUNNING = "Reluca is not running, so that could not be done.";

/** @param {State} state @param {Question} question @returns {State} */
export function addTask(state, question) {
  const fail = question.error ?? warn;
  if (!state.isConnected) return fail(state, NOT_RUNNING);
  const counter = state.counter + 1;
  return { ...state, counter, tasks: [...state.tasks, { ...question, key: `task ${counter}` }] };
}

/** @param {State} state @returns {State} */
export function beginTask(state) {
  const canBegin = state.tasks.length > 0 && !state.isTaskRunning && !state.saving;
  return canBegin ? { ...state, isTaskRunning: true } : state;
}

/** @param {State} state @returns {State} */
const withoutFirstTask = (state) => ({ ...state, tasks: state.tasks.slice(1), isTaskRunning: false });

/** @param {State} state @returns {Question | null} */
export function taskQuestion({ tasks, isTaskRunning }) {
  if (!isTaskRunning) return null;
  const [task] = tasks;
  const fail = task.error ?? warn;
  return {
    ...task,
    result: (state, result) => task.result(withoutFirstTask(state), result),
    error: (state, message) => fail(withoutFirstTask(state), message),
  };
}

/**
 * Ends every task with an error, since the service has gone.
 * @param {State} state
 */
export function failTasks(state) {
  /** @type {State} */
  let failed = { ...state, tasks: [], isTaskRunning: false };
  for (const task of state.tasks) failed = (task.error ?? warn)(failed, NOT_RUNNING);
  return failed;
}
