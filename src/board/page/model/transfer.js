// Bringing games in from text and files, and taking the study out.
/** @import { Requests } from "../service" */
/** @import { ResultOf, State } from "./state.js" */
import { addDocument, openDocument, unsavedDocument } from "./documents.js";
import { endOfLine } from "./navigation.js";
import { inform, warn } from "./notices.js";
import { ask } from "./question.js";
import { documentOf, studyOf, timeText, withForms } from "./state.js";
import { addTask } from "./tasks.js";

/**
 * Single games become studies, of which the first is shown. Other files have become archives.
 * @param {State} state
 * @param {ResultOf<"open_files">} opened
 */
function showOpened(state, { studies, archives, notes, problems }) {
  /** @type {State} */
  let shown = { ...state, filesChanged: state.filesChanged + 1 };
  const [first, ...others] = studies.map(({ study, name }) => unsavedDocument(study, name));
  for (const document of others) shown = addDocument(shown, document).state;
  if (first) shown = openDocument(shown, "the load", first);
  if (archives > 0) shown = { ...shown, tab: "games" };
  if (notes.length > 0) shown = inform(shown, notes.join(" "));
  return problems.reduce(warn, shown);
}

/**
 * Text that cannot be read changes nothing, and stays in the box to be corrected.
 * @param {State} state
 * @param {string} text
 */
export function paste(state, text) {
  const question = ask(
    "paste",
    { text },
    {
      result(pasted, opened) {
        const isInBox = pasted.forms.paste === text;
        return showOpened(isInBox ? withForms(pasted, { paste: "" }) : pasted, opened);
      },
      error: (failed, message) => warn(withForms(failed, { paste: failed.forms.paste || text }), message),
    },
  );
  return addTask(state, question);
}

/** @param {State} state @param {Requests["open_files"]["request"]["files"]} files */
export const openFiles = (state, files) => addTask(state, ask("open_files", { files }, { result: showOpened }));

/**
 * Saves all studies and the progress of the drills as one file.
 * @param {State} state
 */
export function saveBackup(state) {
  const name = `reluca-${timeText(state.now).slice(0, 10)}.json`;
  const question = ask(
    "backup",
    {},
    {
      result: (saved, { text, note }) => ({ ...saved, output: { action: "download", name, text, note } }),
    },
  );
  return addTask(state, question);
}

/** @param {State} state @param {"copy" | "download"} action */
export function exportStudy(state, action) {
  const format = /** @type {Requests["export"]["request"]["format"]} */ (state.forms.format);
  const line = format === "obf" ? state.line : endOfLine(state);
  const name = `${documentOf(state).file?.name ?? "othello"}.${format === "transcript" ? "txt" : format}`;
  const question = ask(
    "export",
    { study: studyOf(state), line, format },
    {
      result: (exported, { text, note }) => ({ ...exported, output: { action, name, text, note } }),
    },
  );
  return addTask(state, question);
}
