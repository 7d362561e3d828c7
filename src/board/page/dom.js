// Small helpers for building the page.
import { add, byId } from "./drawing.js";

/** An input or a select. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Builds the inside of an element anew. The keyboard stays on the button with the same key.
 * @param {string} id @param {(parent: HTMLElement) => void} build
 */
export function fill(id, build) {
  const parent = byId(id);
  keepingFocus(parent, () => {
    parent.replaceChildren();
    build(parent);
  });
}

/** @param {HTMLElement} parent @param {() => void} rebuild */
export function keepingFocus(parent, rebuild) {
  const key = parent.contains(document.activeElement) ? document.activeElement?.getAttribute("data-key") : null;
  rebuild();
  if (!key) return;
  const buttons = [...parent.querySelectorAll("button")];
  (buttons.find((one) => one.dataset.key === key) ?? buttons[0])?.focus({ preventScroll: true });
}

/**
 * @param {Element} parent @param {string} text @param {() => void} act
 * @param {Record<string, string | number | boolean>} attributes
 */
export function button(parent, text, act, attributes = {}) {
  const node = add(parent, "button", { "data-key": text, ...attributes }, text);
  node.onclick = act;
  return node;
}

/**
 * A table whose cells are text, or are filled by a function.
 * @param {Element} parent @param {string[]} headings @param {(string | ((cell: Element) => void))[][]} rows
 */
export function table(parent, headings, rows) {
  const body = add(parent, "table");
  const top = add(body, "tr");
  for (const heading of headings) add(top, "th", {}, heading);
  for (const cells of rows) {
    const row = add(body, "tr");
    for (const cell of cells) {
      if (typeof cell === "string") add(row, "td", {}, cell);
      else cell(add(row, "td"));
    }
  }
}

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");
/** @param {number | null} share */
export const percent = (share) => (share === null ? "" : `${Math.round(100 * share)}%`);

let fading = 0;

/** Shows a message. One that is `brief` goes by itself. @param {string} text */
export function notify(text, brief = false) {
  clearTimeout(fading);
  byId("notice").hidden = text === "";
  byId("notice").children[0].textContent = text.charAt(0).toUpperCase() + text.slice(1);
  if (brief) fading = setTimeout(() => notify(""), 4000);
}
