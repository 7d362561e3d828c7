// The page as a whole: its header, its warnings and its tabs.
/** @import { Child } from "../dom.js" */
/** @import { State, Tab } from "../model/state.js" */
import { element } from "../dom.js";
import { descriptionOf } from "../model/analysis.js";
import { isBlank, isUnsaved, startNewStudy } from "../model/documents.js";
import { openStudy, undoOrRedo } from "../model/files.js";
import { selectTab } from "../model/navigation.js";
import { dismiss } from "../model/notices.js";
import { documentOf, withDocument } from "../model/state.js";
import { analysisPanel, setupPanel } from "./analysis.js";
import { board, navigation, seats } from "./board.js";
import { gamesPanel } from "./games.js";
import { moveList, notes } from "./moves.js";
import { openingsPanel } from "./openings.js";
import { ONCE, REPEATS, button } from "./parts.js";
import { playPanel } from "./play.js";
import { practicePanel } from "./practice.js";
import { reviewPanel } from "./review.js";
import { searchPanel } from "./search.js";
import { studiesPanel } from "./studies.js";
import { trainPanel } from "./train.js";

const ICON = new URL("../icon.svg", import.meta.url).href;

/** @type {Record<Tab, (state: State) => Child[]>} */
const PANELS = {
  analysis: analysisPanel,
  setup: setupPanel,
  review: reviewPanel,
  studies: studiesPanel,
  games: gamesPanel,
  openings: openingsPanel,
  play: playPanel,
  practice: practicePanel,
  train: trainPanel,
  search: searchPanel,
};

/** @param {string} word */
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {State} state */
function saveStatus(state) {
  const document = documentOf(state);
  if (isUnsaved(document)) return state.saveFailure || !state.isConnected ? "Not saved" : "Saving\u2026";
  return document.file && !document.practice && document.onDisk === "same" ? "Saved" : "";
}

/** @param {State} state @param {"undo" | "redo"} direction */
function historyButton(state, direction) {
  const step = state[direction].at(-1);
  const title = step && `${capitalised(direction)} ${step.label}`;
  return button(direction, capitalised(direction), (old) => undoOrRedo(old, direction), {
    ...REPEATS,
    disabled: !step,
    title,
  });
}

/** @param {State} state */
function header(state) {
  const { file, study } = documentOf(state);
  const tags = study.tags.filter(({ name }) => name === "Event" || name === "Date").map(({ value }) => value);
  const facts = [descriptionOf(state)?.opening, ...tags].filter(Boolean).join(" \u00b7 ");
  return element(
    "section",
    { id: "top", tabindex: -1, "aria-label": "The study" },
    element("h1", {}, element("img", { src: ICON, alt: "" }), element("span", {}, "Reluca")),
    element("p", { id: "heading" }, element("b", { id: "name" }, file?.name ?? ""), " ", element("span", {}, facts)),
    element("span", { id: "saved", class: "faint" }, saveStatus(state)),
    historyButton(state, "undo"),
    historyButton(state, "redo"),
    button("fresh", "New", startNewStudy, {
      ...ONCE,
      disabled: isBlank(state),
      title: "An empty board. The present study is kept.",
    }),
  );
}

/** @param {string} id @param {Child[]} children */
const alert = (id, ...children) => element("div", { id, class: "notice alert", role: "alert" }, ...children);
/** @param {string} text */
const span = (text) => element("span", {}, text);

/**
 * What stands in the way of saving, for as long as it does.
 * @param {State} state
 */
function obstacle(state) {
  const { file, onDisk } = documentOf(state);
  if (!state.isConnected) {
    const remedy = state.siteAddress
      ? "It is being started again."
      : 'Run "reluca board" again, and this page goes on.';
    return alert("gone", span(`Reluca has stopped. Your work is kept here, and the clocks stand still. ${remedy}`));
  }
  if (state.saveFailure) {
    return alert(
      "unsaved",
      span(`Not saved: ${state.saveFailure.message}. Your work stays on this page, and is saved as soon as it can be.`),
    );
  }
  if (!file || onDisk === "same") return null;
  const keep = button(
    "keep-mine",
    "Save mine as a copy",
    (old) => withDocument(old, old.current, { saved: null }),
    ONCE,
  );
  if (onDisk === "missing") return alert("outside", span(`${file.name} was moved or deleted outside this tab.`), keep);
  const reopen = button("reopen", "Open the new version", (old) => openStudy(old, file.name), ONCE);
  return alert("outside", span(`${file.name} was changed outside this tab, and is left as it is.`), reopen, keep);
}

/** @param {State} state */
function notices(state) {
  const all = state.notices.map(({ id, text, until }) =>
    element(
      "div",
      { key: String(id), class: until === null ? "notice alert" : "notice brief" },
      span(text),
      until === null && element("button", { "aria-label": "Dismiss", onClick: (old) => dismiss(old, id) }, "\u00d7"),
    ),
  );
  return element("section", { id: "notices", role: "status", tabindex: -1 }, obstacle(state), all);
}

/** @param {State} state */
function tabs(state) {
  const selected = state.tab === "setup" ? "analysis" : state.tab;
  const names = /** @type {Tab[]} */ (Object.keys(PANELS)).filter((name) => name !== "setup");
  const buttons = names.map((name) =>
    button(`tab-${name}`, capitalised(name), (old) => selectTab(old, name), {
      role: "tab",
      "aria-controls": "panel",
      "aria-selected": String(name === selected),
      tabindex: name === selected ? 0 : -1,
    }),
  );
  return [
    element("div", { id: "tabs", role: "tablist", "aria-label": "Tools", "data-columns": 0 }, buttons),
    element(
      "section",
      { id: "panel", role: "tabpanel", tabindex: -1, "aria-labelledby": `tab-${selected}` },
      element("div", { key: state.tab }, PANELS[state.tab](state)),
    ),
  ];
}

/** @param {State} state */
export function page(state) {
  const table = element("div", { id: "table" }, seats(state), board(state), navigation(state));
  const isReady = state.server !== null && state.tasks.length === 0;
  const main = element(
    "main",
    { "aria-busy": String(!isReady) },
    header(state),
    table,
    moveList(state),
    tabs(state),
    notes(state),
  );
  return [main, notices(state), element("input", { id: "files", type: "file", multiple: true, hidden: true })];
}
