// Small pieces that several views have.
/** @import { Child, Properties } from "../dom.js" */
/** @import { State, Update } from "../model/state.js" */
/** @import { LineJson } from "../service" */
import { valueText } from "../../../review/page/drawing.js";
import { element } from "../dom.js";
import { followLine } from "../model/editing.js";
import { withForms } from "../model/state.js";

/** The rows of one page of a list, as the service gives them. */
const PAGE_ROWS = 50;

/** For a button that is meant to be pressed several times in a row. */
export const REPEATS = { "data-repeats": true };
/** For a button that gives up the focus when it is pressed, since pressing it again would discard something. */
export const ONCE = { "data-once": true };

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");
/** @param {number | null} share */
export const percent = (share) => (share === null ? "" : `${Math.round(100 * share)}%`);
/** @param {number} count @param {string} one @param {string} many */
export const counted = (count, one, many = `${one}s`) => `${grouped(count)} ${count === 1 ? one : many}`;

/**
 * Only a proved value is a whole number.
 * @param {LineJson} score
 */
export function scoreText({ score, exact, bound }) {
  const sign = { lower: "\u2265", upper: "\u2264", none: "" }[bound ?? "none"];
  return sign + valueText(score ?? 0, exact);
}

/** @param {string} id @param {string} text @param {Update} onClick @param {Properties} properties */
export const button = (id, text, onClick, properties = {}) => element("button", { id, onClick, ...properties }, text);
/** @param {(Child | Child[])[]} children */
export const row = (...children) => element("div", { class: "row" }, ...children);
/** @param {string} text @param {Properties} properties */
export const remark = (text, properties = {}) => element("p", { class: "faint", ...properties }, text);
/** @param {(Child | Child[])[]} children */
export const label = (...children) => element("label", {}, ...children);

/**
 * Ties a field to a member of the forms. A list that it filters goes back to its first page.
 * @param {State} state
 * @param {keyof State["forms"]} name
 * @returns {Properties}
 */
export function boundTo(state, name) {
  const value = state.forms[name];
  return {
    ...(typeof value === "boolean" ? { type: "checkbox", checked: value } : { value }),
    onInput: (old, typed) => ({ ...withForms(old, { [name]: typed }), skipped: { studies: 0, games: 0 } }),
  };
}

/**
 * @param {Properties} properties
 * @param {[string, string][]} options each value with its text
 */
export function select(properties, options) {
  return element(
    "select",
    properties,
    options.map(([value, text]) => element("option", { value }, text)),
  );
}

/** @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  const top = element(
    "tr",
    {},
    headings.map((heading) => element("th", {}, heading)),
  );
  return element(
    "table",
    {},
    top,
    rows.map((cells) =>
      element(
        "tr",
        {},
        cells.map((cell) => element("td", {}, cell)),
      ),
    ),
  );
}

/**
 * A line from the position on the board, with a button for each move that goes that far.
 * @param {State} state
 * @param {string} title
 * @param {string[]} moves
 */
export function lineOfMoves(state, title, moves) {
  const previewed = state.preview?.moves.join() === moves.join() ? state.preview.shown : 0;
  const buttons = moves.map((move, index) =>
    element(
      "button",
      {
        onClick: (old) => followLine(old, moves, index + 1),
        tabindex: index === 0 ? 0 : -1,
        "aria-current": String(previewed === index + 1),
      },
      move,
    ),
  );
  const group = element(
    "div",
    { role: "group", "aria-label": `${title}; the left and right keys move along it`, "data-columns": 0 },
    buttons,
  );
  return element("div", { class: "line", key: `${state.line} ${moves[0]}` }, element("span", {}, title), group);
}

/**
 * Says which rows of a list are shown, and goes to the others.
 * @param {State} state
 * @param {keyof State["skipped"]} list
 * @param {number} total
 */
export function pager(state, list, total) {
  const skipped = state.skipped[list];
  /** @param {number} rows @returns {Update} */
  const skip = (rows) => (old) => ({
    ...old,
    skipped: { ...old.skipped, [list]: Math.max(0, old.skipped[list] + rows) },
  });
  const last = Math.min(total, skipped + PAGE_ROWS);
  return row(
    remark(
      total === 0
        ? "Nothing fits."
        : `${grouped(Math.min(skipped + 1, last))} to ${grouped(last)} of ${grouped(total)}`,
      { id: "found", class: "faint grow" },
    ),
    (total > PAGE_ROWS || skipped > 0) && [
      button("earlier", "Previous", skip(-PAGE_ROWS), { ...REPEATS, disabled: skipped === 0 }),
      button("later", "Next", skip(PAGE_ROWS), { ...REPEATS, disabled: last === total }),
    ],
  );
}

/**
 * The name by which the user's games are found in the open archives.
 * @param {State} state
 * @param {Properties} [properties]
 */
export function myNameField(state, properties = {}) {
  return element("input", {
    id: "me",
    class: "grow",
    type: "text",
    "aria-label": "Your name in games from elsewhere",
    placeholder: "Your name in the open games",
    ...properties,
    ...boundTo(state, "myName"),
  });
}
