// What the user's games have in common: losses by phase, and repeated mistakes.
/** @import { State } from "./state.js" */
import { openDocument } from "./documents.js";
import { warn } from "./notices.js";
import { ask } from "./question.js";
import { newDocument } from "./state.js";
import { addTask } from "./tasks.js";

/** @param {State} state @returns {State} */
export const findWeaknesses = (state) => ({ ...state, weaknessSearch: { player: state.forms.myName, done: 0 } });

/** @param {State} asking */
export function weaknessesQuestion({ weaknessSearch }) {
  if (!weaknessSearch) return null;
  return ask(
    "weaknesses",
    { player: weaknessSearch.player },
    {
      progress: (state, { done }) => ({ ...state, weaknessSearch: { ...weaknessSearch, done } }),
      result: (state, weaknesses) => ({ ...state, weaknessSearch: null, weaknesses }),
      error: (state, message) => warn({ ...state, weaknessSearch: null }, message),
    },
  );
}

/**
 * Puts a position on the board. It is not saved until it is changed.
 * @param {State} asking
 * @param {string} text
 */
export function showPosition(asking, text) {
  const question = ask(
    "paste",
    { text },
    {
      result: (state, { studies }) => openDocument(state, "showing the position", newDocument(studies[0].study)),
    },
  );
  return addTask(asking, question);
}
