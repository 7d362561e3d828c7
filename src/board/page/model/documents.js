// Putting a study on the board, and saving every change to it.
/** @import { Study } from "../service" */
/** @import { Document, ResultOf, State } from "./state.js" */
import { remember } from "./history.js";
import { warn } from "./notices.js";
import { ask } from "./question.js";
import { NEW_TURN, documentOf, goTo, isExercise, newDocument, timeText, withDocument, withForms } from "./state.js";
import { endOf, newStudy } from "./study.js";

const RETRY_MILLISECONDS = 3000;

/**
 * A problem is not saved until the user chooses to study it.
 * @param {Document} document
 */
export const isUnsaved = (document) =>
  document.study !== document.saved && !isExercise(document) && !document.isDeleted;

/**
 * Adds a document without showing it.
 * @param {State} state
 * @param {Document} document
 */
export function addDocument(state, document) {
  const counter = state.counter + 1;
  const id = `${state.tabId}-${counter}`;
  return { id, state: { ...state, counter, documents: { ...state.documents, [id]: document } } };
}

/**
 * Shows a document at the end of its game.
 * @param {State} state
 * @param {string} id
 * @returns {State}
 */
export function showDocument(state, id) {
  const { study } = state.documents[id];
  const tab = state.tab === "setup" ? "analysis" : state.tab;
  const shown = goTo(
    { ...state, current: id, furthest: "", tab, turn: NEW_TURN, isNewTab: false },
    study.played ?? endOf(study, ""),
  );
  if (state.documents[id].drill) return { ...withForms(shown, { trainView: "drills" }), tab: "train" };
  return study.play && !study.ending ? { ...shown, tab: "play" } : shown;
}

/**
 * Shows a new document, as a step that can be undone.
 * @param {State} state
 * @param {string} label
 * @param {Document} document
 */
export function openDocument(state, label, document) {
  const added = addDocument(remember(state, label), document);
  return showDocument(added.state, added.id);
}

/**
 * A document that is saved at once.
 * @param {Study} study
 * @returns {Document}
 */
export const unsavedDocument = (study, name = "") => ({ ...newDocument(study), saved: null, name });

/** @param {State} state */
export const blankDocument = (state) => newDocument(newStudy(timeText(state.now)));

/** @param {State} state */
export function isBlank(state) {
  const { file, study, saved } = documentOf(state);
  return !file && study === saved && study.created !== null && Object.keys(study.nodes).length === 1;
}

/** @param {State} state */
export const startNewStudy = (state) => openDocument(state, "the new study", blankDocument(state));

/**
 * Shows a study that was read from its file. If this tab has that very version, its undo steps still apply.
 * @param {State} state
 * @param {ResultOf<"open_study">} opened
 */
export function showStoredStudy(state, { name, study, file, warning }) {
  const label = `opening ${name}`;
  const isSame = (/** @type {Document} */ other) =>
    !other.isDeleted && other.file?.name === name && other.file.revision === file?.revision;
  const known = Object.keys(state.documents).find((id) => isSame(state.documents[id]));
  const shown = known
    ? showDocument(remember(state, label), known)
    : openDocument(state, label, { ...newDocument(study), file, name });
  return warning ? warn(shown, warning) : shown;
}

/**
 * Chooses the next document to save. The choice stays in the state until it is answered, so that after a reload or a
 * lost connection the same request is made again, which the service can recognise.
 * @param {State} state
 * @returns {State}
 */
export function beginSave(state) {
  if (state.saving || state.isTaskRunning) return state;
  const unsaved = Object.keys(state.documents).filter((id) => isUnsaved(state.documents[id]));
  if (unsaved.length === 0) return state.saveFailure ? { ...state, saveFailure: null } : state;
  if (state.saveFailure && state.now < state.saveFailure.retryAt) return state;
  // Each gets its turn, so that one which cannot be saved does not hold up the others.
  const id = unsaved[state.counter % unsaved.length];
  const number = state.counter + 1;
  return { ...state, counter: number, saving: { id, number, study: state.documents[id].study } };
}

/** @param {State} state */
export function saveQuestion({ saving, documents }) {
  if (!saving) return null;
  const { id, study } = saving;
  const { file, name } = documents[id];
  return ask(
    "save_study",
    { study, file, name },
    {
      result(state, saved) {
        const stored = withDocument(state, id, { saved: study, file: saved.file, onDisk: "same" });
        const done = { ...stored, saving: null, saveFailure: null, filesChanged: state.filesChanged + 1 };
        return saved.warning ? warn(done, saved.warning) : done;
      },
      error: (state, message) => ({
        ...state,
        saving: null,
        saveFailure: { message, retryAt: state.now + RETRY_MILLISECONDS },
      }),
      key: `save ${saving.number}`,
    },
  );
}

/**
 * Forgets the documents that are saved, and that nothing leads back to.
 * @param {State} state
 * @returns {State}
 */
export function dropUnusedDocuments(state) {
  const steps = [...state.undo, ...state.redo];
  const used = new Set([state.current, state.saving?.id, state.reviewing?.id, ...steps.map((step) => step.current)]);
  const all = Object.entries(state.documents);
  const kept = all.filter(([id, document]) => used.has(id) || isUnsaved(document));
  return kept.length === all.length ? state : { ...state, documents: Object.fromEntries(kept) };
}
