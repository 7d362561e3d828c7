// Turns clicks, keys, pastes and files into updates.
/** @import { Act } from "./dom.js" */
/** @import { Direction } from "./model/navigation.js" */
/** @import { State } from "./model/state.js" */
import { behaviourOf } from "./dom.js";
import { put } from "./model/editing.js";
import { undoOrRedo } from "./model/files.js";
import { step } from "./model/navigation.js";
import { warn } from "./model/notices.js";
import { withForms } from "./model/state.js";
import { openFiles, paste } from "./model/transfer.js";

/** @type {Record<string, Direction>} */
const DIRECTIONS = {
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "next",
  End: "last",
  ArrowUp: "above",
  ArrowDown: "below",
};
/** Two taps this close in milliseconds and pixels are a double tap, which a touch screen does not report. */
const DOUBLE_TAP = { time: 400, distance: 25 };

/** @param {Event} event @param {string} selector */
const closest = (event, selector) =>
  /** @type {HTMLElement | null} */ (event.target instanceof Element ? event.target.closest(selector) : null);
/** @param {Event} event */
const isTyping = (event) => closest(event, "textarea, select, input:not([type=checkbox], [type=radio])") !== null;

/** The keyboard then goes through the game, and no button can be pressed unseen. */
function releaseFocus() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** @param {Act} act */
function listenToClicks(act) {
  /** @type {{event: MouseEvent, button: HTMLElement | null} | null} */
  let previous = null;
  /** @param {MouseEvent} event */
  function isSecondClick(event) {
    if (event.detail > 1) return true;
    if (!previous || !(event instanceof PointerEvent) || event.pointerType !== "touch") return false;
    const distance = Math.hypot(event.clientX - previous.event.clientX, event.clientY - previous.event.clientY);
    return event.timeStamp - previous.event.timeStamp < DOUBLE_TAP.time && distance < DOUBLE_TAP.distance;
  }

  document.addEventListener("mousedown", (event) => {
    if (!closest(event, "button")) return;
    event.preventDefault();
    releaseFocus();
  });
  document.addEventListener(
    "click",
    (event) => {
      if (closest(event, "#files")) return;
      const button = closest(event, "button");
      // The second half of a double click must not press whatever the first has brought under the pointer.
      const mayRepeat = button?.hasAttribute("data-repeats") && button === previous?.button;
      if (isSecondClick(event) && !mayRepeat) {
        if (button !== null || previous?.button) event.preventDefault();
        event.stopPropagation();
        return;
      }
      previous = { event, button };
      if (!button) return;
      if (button.id === "browse") document.getElementById("files")?.click();
      if (button.hasAttribute("data-once") && button === document.activeElement)
        button.closest("section")?.focus({ preventScroll: true });
      const { onClick } = behaviourOf(button);
      if (onClick) act(onClick);
    },
    { capture: true },
  );
}

/**
 * In a group of buttons that is one stop for Tab, the arrow keys move the focus.
 * @param {KeyboardEvent} event
 */
function movesWithinGroup(event) {
  const group = closest(event, "[data-columns]");
  if (!group) return false;
  const buttons = [...group.querySelectorAll("button")];
  const columns = Number(group.dataset.columns);
  const offset = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!offset) return false;
  const index = buttons.findIndex((button) => button === event.target);
  const next = buttons[(index + offset + buttons.length) % buttons.length];
  next.focus();
  if (next.role === "tab") next.click();
  return true;
}

/** @param {Act} act */
function listenToKeys(act) {
  let typed = "";
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const { onEnter } = event.target instanceof Node ? behaviourOf(event.target) : {};
    if (key === "escape") {
      act((state) => ({ ...withForms(state, { renaming: "" }), notices: [], preview: null }));
      releaseFocus();
    } else if (key === "enter" && onEnter && !event.isComposing) {
      act(onEnter);
    } else if (isTyping(event) || event.altKey) {
      return;
    } else if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      act((state) => undoOrRedo(state, key === "y" || event.shiftKey ? "redo" : "undo"));
    } else if (event.key in DIRECTIONS) {
      if (closest(event, "input")) return;
      if (!movesWithinGroup(event)) {
        if (!closest(event, "#moves, nav")) releaseFocus();
        act((state) => step(state, DIRECTIONS[event.key]));
      }
    } else {
      typed = (typed + key).slice(-2);
      if (key.length > 1 || !/^[a-h][1-8]$/.test(typed)) return;
      if (!closest(event, "#squares")) releaseFocus();
      act((state) => put(state, typed));
    }
    event.preventDefault();
  });
}

/** @param {File} file @returns {Promise<{name: string, base64: string}>} */
function readFile(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () =>
      resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" }),
    );
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(file);
  });
}

/**
 * Files that are chosen together go in one request, as far as they fit.
 * @param {File[]} files
 * @param {number} limit in bytes
 * @param {Act} act
 */
async function sendFiles(files, limit, act) {
  /** @type {{name: string, base64: string}[]} */
  let batch = [];
  let bytes = 0;
  const sendBatch = () => {
    const full = batch;
    if (full.length > 0) act((state) => openFiles(state, full));
    batch = [];
    bytes = 0;
  };
  for (const file of files) {
    if (file.size > limit) {
      act((state) => warn(state, `${file.name} has over ${limit >> 20} MiB. Name it after "reluca board" instead.`));
      continue;
    }
    if (bytes + file.size > limit) sendBatch();
    try {
      batch.push(await readFile(file));
      bytes += file.size;
    } catch {
      act((state) => warn(state, `${file.name} cannot be read. If it is a folder, choose the files in it.`));
    }
  }
  sendBatch();
}

/** @param {Act} act @param {() => State} currentState */
export function listen(act, currentState) {
  /** @param {FileList} files */
  const openChosen = (files) => sendFiles([...files], currentState().server?.max_file_bytes ?? Infinity, act);
  listenToClicks(act);
  listenToKeys(act);
  document.addEventListener("input", ({ target }) => {
    const field = /** @type {HTMLInputElement} */ (target);
    if (field.files) {
      openChosen(field.files);
      field.value = "";
    }
    const { onInput } = behaviourOf(field);
    if (onInput) act((state) => onInput(state, field.type === "checkbox" ? field.checked : field.value));
  });
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    if (text && !isTyping(event)) act((state) => paste(state, text));
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openChosen(event.dataTransfer.files);
  });
}
