// The stored studies and archives: listing, opening, renaming, deleting and closing, and undoing those.
/** @import { State } from "./state.js" */
import { addDocument, blankDocument, showDocument, showStoredStudy } from "./documents.js";
import { stepOf, takeStep, withStep } from "./history.js";
import { inform, warn } from "./notices.js";
import { ask } from "./question.js";
import { documentOf, withDocument, withForms } from "./state.js";
import { NOT_RUNNING, addTask } from "./tasks.js";

/**
 * @typedef {object} FileChange
 * @property {keyof typeof OPPOSITES} action
 * @property {string} name
 * @property {string} [to] the new name, for `rename_study`
 */

const OPPOSITES = /** @type {const} */ ({
  rename_study: "rename_study",
  delete_study: "restore_study",
  restore_study: "delete_study",
  close_archive: "reopen_archive",
  reopen_archive: "close_archive",
});

/**
 * Keeps this tab's documents with their file, which is now called `name`.
 * @param {State} state
 * @param {FileChange} change
 * @param {string} name
 */
function followFile(state, change, name) {
  let followed = { ...state, filesChanged: state.filesChanged + 1 };
  if (change.action.endsWith("archive")) return followed;
  const wasDeleted = change.action === "restore_study";
  const isDeleted = change.action === "delete_study";
  for (const [id, document] of Object.entries(state.documents)) {
    if (document.file?.name !== change.name || document.isDeleted !== wasDeleted) continue;
    followed = withDocument(followed, id, { file: { ...document.file, name }, isDeleted });
  }
  return followed;
}

/**
 * @param {FileChange} change
 * @param {(state: State, reversal: FileChange) => State} done is given the change that reverses this one
 * @param {(state: State, message: string) => State} error
 */
function changeQuestion(change, done, error) {
  const { action, ...fields } = change;
  return ask(action, fields, {
    result(state, { name }) {
      const reversal = { action: OPPOSITES[action], name, to: change.to && change.name };
      return done(followFile(state, change, name), reversal);
    },
    error,
  });
}

/**
 * Makes a change as a step that can be undone.
 * @param {State} state
 * @param {string} label
 * @param {FileChange} change
 * @param {string} message
 */
function changeFile(state, label, change, message) {
  /** @param {State} changed @param {FileChange} fileChange */
  const done = (changed, fileChange) => {
    const remembered = withStep(changed, { ...stepOf(changed, label, false), fileChange });
    return inform(withForms(remembered, { renaming: "" }), message);
  };
  return addTask(state, changeQuestion(change, done, warn));
}

/**
 * A deleted study cannot stay on the board, since its changes would not be saved.
 * @param {State} state
 */
export function leaveDeletedStudy(state) {
  if (!documentOf(state).isDeleted) return state;
  const added = addDocument(state, blankDocument(state));
  return showDocument(added.state, added.id);
}

/** @param {State} state @param {"undo" | "redo"} direction @returns {State} */
export function undoOrRedo(state, direction) {
  const step = state[direction].at(-1);
  if (!step || state.tasks.length > 0) return state;
  const message = `${direction === "undo" ? "Undone" : "Redone"}: ${step.label}.`;
  if (!step.fileChange) return inform(takeStep(state, direction), message);

  /** @param {State} changed @param {FileChange} reversal */
  const done = (changed, reversal) => {
    const isStillLatest = changed[direction].at(-1) === step;
    return inform(isStillLatest ? takeStep(changed, direction, reversal) : withoutStep(changed), message);
  };
  /** @param {State} changed @returns {State} */
  const withoutStep = (changed) => ({ ...changed, [direction]: changed[direction].filter((other) => other !== step) });
  // A step that the service refuses would bar the way to those before it.
  const error = (/** @type {State} */ failed, /** @type {string} */ cause) =>
    warn(cause === NOT_RUNNING ? failed : withoutStep(failed), cause);
  return addTask(state, changeQuestion(step.fileChange, done, error));
}

/** @param {State} state @param {string} name */
export function openStudy(state, name) {
  return addTask(state, ask("open_study", { name }, { result: showStoredStudy }));
}

/** @param {State} state */
export function finishRenaming(state) {
  const name = state.forms.renaming;
  const to = state.forms.newName.trim();
  if (to === name) return withForms(state, { renaming: "" });
  return changeFile(state, `renaming ${name}`, { action: "rename_study", name, to }, `Renamed to ${to}.`);
}

/** @param {State} state @param {string} name */
export function deleteStudy(state, name) {
  return changeFile(
    state,
    `deleting ${name}`,
    { action: "delete_study", name },
    `${name} is now among the deleted studies.`,
  );
}

/** @param {State} state @param {string} name */
export function restoreStudy(state, name) {
  return changeFile(
    state,
    `restoring ${name}`,
    { action: "restore_study", name },
    `${name} is back among your studies.`,
  );
}

/** @param {State} state @param {string} name */
export function closeArchive(state, name) {
  return changeFile(state, `closing ${name}`, { action: "close_archive", name }, `Closed ${name}.`);
}

/** @param {State} state */
export function studyListQuestion({ tab, forms, skipped, filesChanged }) {
  if (tab !== "studies") return null;
  const fields = { search: forms.findStudy, deleted: forms.showsDeleted, skip: skipped.studies };
  return ask("list_studies", fields, {
    result: (state, studyList) => ({ ...state, studyList }),
    key: JSON.stringify([fields, filesChanged]),
  });
}
