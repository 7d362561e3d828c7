// The Studies tab: all that the user has saved.
/** @import { State } from "../model/state.js" */
/** @import { ListedStudy } from "../service" */
import { element } from "../dom.js";
import { deleteStudy, finishRenaming, openStudy, restoreStudy } from "../model/files.js";
import { documentOf, timeText, withForms } from "../model/state.js";
import { saveBackup } from "../model/transfer.js";
import { ONCE, boundTo, button, label, pager, remark, row } from "./parts.js";

/** @param {State} state */
function renamingRow(state) {
  return element(
    "div",
    { key: "renaming", class: "entry" },
    element("input", {
      id: "new-name",
      class: "grow",
      type: "text",
      "aria-label": "New name",
      autofocus: true,
      value: state.forms.newName,
      onInput: (old, newName) => withForms(old, { newName }),
      onEnter: finishRenaming,
    }),
    button("finish-renaming", "Rename", finishRenaming, { class: "main" }),
    button("cancel-renaming", "Cancel", (old) => withForms(old, { renaming: "" })),
  );
}

/** @param {State} state @param {ListedStudy} study @param {boolean} isDeleted */
function studyRow(state, { name, modified, summary, is_readable: isReadable }, isDeleted) {
  if (!isDeleted && state.forms.renaming === name) return renamingRow(state);
  const facts = [
    element("b", {}, name),
    element("span", { class: "faint" }, timeText(modified).slice(0, 16)),
    element("span", { class: isReadable ? "faint" : "blunder" }, summary),
  ];
  if (isDeleted) {
    return element(
      "div",
      { key: `deleted ${name}`, class: "entry" },
      element("div", { class: "summary" }, facts),
      element(
        "button",
        { ...ONCE, "aria-label": `Restore ${name}`, onClick: (old) => restoreStudy(old, name) },
        "Restore",
      ),
    );
  }
  return element(
    "div",
    { key: name, class: "entry" },
    element(
      "button",
      {
        class: "summary",
        "aria-current": String(documentOf(state).file?.name === name),
        onClick: (old) => openStudy(old, name),
      },
      facts,
    ),
    element(
      "button",
      { "aria-label": `Rename ${name}`, onClick: (old) => withForms(old, { renaming: name, newName: name }) },
      "Rename",
    ),
    element("button", { ...ONCE, "aria-label": `Delete ${name}`, onClick: (old) => deleteStudy(old, name) }, "Delete"),
  );
}

/** @param {State} state */
export function studiesPanel(state) {
  const list = state.studyList;
  return [
    row(
      element("input", {
        id: "find-study",
        class: "grow",
        type: "search",
        "aria-label": "Search your studies",
        placeholder: "Name, player, opening or comment",
        ...boundTo(state, "findStudy"),
      }),
      label(element("input", { id: "deleted", ...boundTo(state, "showsDeleted") }), " Deleted"),
    ),
    list &&
      element(
        "div",
        { id: "study-list", key: String(state.skipped.studies) },
        list.studies.map((study) => studyRow(state, study, list.deleted)),
      ),
    list && pager(state, "studies", list.total),
    remark(
      `Whatever you paste, play, set up or annotate is saved as you go, as a PGN file in ${state.server?.folder ?? "your studies folder"}.`,
    ),
    row(button("backup", "Export all", saveBackup), element("button", { id: "browse" }, "Import\u2026")),
    remark("One file takes all studies and drills to another device. Importing it there merges the two."),
  ];
}
