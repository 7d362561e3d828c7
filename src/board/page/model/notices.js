// Messages for the user. Each has a place of its own, so that one never hides another.
/** @import { State } from "./state.js" */

const BRIEF_MILLISECONDS = 6000;

/** @param {State} state @param {string} message @param {number | null} until @returns {State} */
function add(state, message, until) {
  const id = state.counter + 1;
  const text = /^[a-z]+ /.test(message) ? message[0].toUpperCase() + message.slice(1) : message;
  // A message that goes by itself gives way to the next.
  const others = state.notices.filter((notice) => notice.text !== text && notice.until === null);
  return { ...state, counter: id, notices: [...others, { id, text, until }] };
}

/**
 * Shows a message for a few seconds.
 * @param {State} state
 * @param {string} message
 */
export const inform = (state, message) => add(state, message, state.now + BRIEF_MILLISECONDS);

/**
 * Shows a message until it is dismissed.
 * @param {State} state
 * @param {string} message
 */
export const warn = (state, message) => add(state, message, null);

/** @param {State} state @param {number} id @returns {State} */
export function dismiss(state, id) {
  return { ...state, notices: state.notices.filter((notice) => notice.id !== id) };
}

/** @param {State} state */
export function dropExpiredNotices(state) {
  const expired = state.notices.find(({ until }) => until !== null && until <= state.now);
  return expired ? dismiss(state, expired.id) : state;
}
