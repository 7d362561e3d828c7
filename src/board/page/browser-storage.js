// What the browser keeps. The studies themselves are kept by the service.
//
// Session storage takes a tab through a reload, with its steps of undo. Local storage outlives the tab: it has the
// user's choices, and any study that the service has not yet saved.
/** @import { Document, State } from "./model/state.js" */
import { isUnsaved, showDocument } from "./model/documents.js";
import { pack, unpack } from "./model/packing.js";
import { initialState } from "./model/state.js";

/** It changes with the shape of what is kept. */
const VERSION = 1;
/** @type {(keyof State["forms"])[]} */
const KEPT_FORMS = [
  "paste",
  "format",
  "color",
  "skill",
  "minutes",
  "opening",
  "empties",
  "source",
  "myName",
  "lastMove",
  "showsValues",
];

/** @param {State} state */
function choicesOf({ view, forms, setup, seenProblems }) {
  return { view, setup, seenProblems, forms: Object.fromEntries(KEPT_FORMS.map((name) => [name, forms[name]])) };
}

/**
 * @param {State} state
 * @param {number} steps the most steps of undo and of redo
 */
function tabOf(state, steps) {
  const { counter, documents, current, line, furthest, setup, tab, view, forms, saving, reviewing, turn, isNewTab } =
    state;
  const [undo, redo] = [state.undo, state.redo].map((stack) => stack.slice(Math.max(0, stack.length - steps)));
  return {
    counter,
    documents,
    current,
    line,
    furthest,
    setup,
    tab,
    view,
    forms,
    saving,
    reviewing,
    turn,
    isNewTab,
    undo,
    redo,
  };
}

/**
 * A browser may refuse its storage, or have it full.
 * @template T
 * @param {() => T} use
 */
function ifPossible(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export class BrowserStorage {
  /** Whether some work is neither with the service nor in local storage. */
  wouldLoseWork = false;
  /**
   * The unsaved documents as local storage has them, by id.
   * @type {Map<string, Document>}
   */
  #unsaved = new Map();
  #choices = "";
  #prefix;

  /** @param {string} scope tells this board from others at the same host and port */
  constructor(scope) {
    this.#prefix = `reluca ${VERSION} ${scope} `;
  }

  /** @param {number} now @returns {State} */
  initialState(now) {
    const fresh = initialState(crypto.getRandomValues(new Uint32Array(2)).join("-"), now);
    const choices = ifPossible(() => JSON.parse(localStorage[`${this.#prefix}choices`]));
    const chosen = { ...fresh, ...choices, forms: { ...fresh.forms, ...choices?.forms } };
    const tab = ifPossible(() => unpack(sessionStorage[`${this.#prefix}tab`]));
    // If this page ends without keeping its state, the next must not take the old one for the latest.
    ifPossible(() => sessionStorage.removeItem(`${this.#prefix}tab`));
    if (!tab) return this.#withUnsavedWork(chosen);
    for (const [id, document] of Object.entries(tab.documents)) {
      if (isUnsaved(document)) this.#unsaved.set(id, document);
    }
    return { ...chosen, ...tab };
  }

  /**
   * Takes on the studies that other tabs could not save.
   * @param {State} state
   */
  #withUnsavedWork(state) {
    const prefix = `${this.#prefix}unsaved `;
    const keys = ifPossible(() => Object.keys(localStorage)) ?? [];
    let found = state;
    for (const key of keys.filter((one) => one.startsWith(prefix))) {
      const document = ifPossible(() => JSON.parse(localStorage[key]));
      if (!document) continue;
      const id = key.slice(prefix.length);
      this.#unsaved.set(id, document);
      found = showDocument({ ...found, documents: { ...found.documents, [id]: document } }, id);
    }
    return found;
  }

  /** @param {State} state */
  keepUnsavedWork(state) {
    const key = (/** @type {string} */ id) => `${this.#prefix}unsaved ${id}`;
    const unsaved = new Map(Object.entries(state.documents).filter(([, document]) => isUnsaved(document)));
    for (const id of this.#unsaved.keys()) {
      if (unsaved.has(id)) continue;
      ifPossible(() => localStorage.removeItem(key(id)));
      this.#unsaved.delete(id);
    }
    this.wouldLoseWork = false;
    for (const [id, document] of unsaved) {
      if (this.#unsaved.get(id) === document) continue;
      if (ifPossible(() => (localStorage[key(id)] = JSON.stringify({ ...document, saved: null }))))
        this.#unsaved.set(id, document);
      else this.wouldLoseWork = true;
    }

    const choices = JSON.stringify(choicesOf(state));
    if (choices !== this.#choices) ifPossible(() => localStorage.setItem(`${this.#prefix}choices`, choices));
    this.#choices = choices;
  }

  /**
   * If the storage is too small, the oldest steps of undo are left out.
   * @param {State} state
   */
  keepTab(state) {
    for (const steps of [Infinity, 100, 10, 0]) {
      if (ifPossible(() => (sessionStorage[`${this.#prefix}tab`] = pack(tabOf(state, steps))))) return;
    }
  }
}
