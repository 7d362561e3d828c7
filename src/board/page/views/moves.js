// The tree of moves, and the notes on the move that is on the board.
/** @import { Child, View } from "../dom.js" */
/** @import { State } from "../model/state.js" */
/** @import { Mark, StoredReview, Study } from "../service" */
import { colour, grade } from "../../../review/page/drawing.js";
import { after, moverOf, pastPass } from "../../../review/page/rules.js";
import { element } from "../dom.js";
import { deleteFromHere, promote, setComment, toggleMark } from "../model/editing.js";
import { verdictAfter } from "../model/review.js";
import { goTo, isPlayingOrSolving, shownSetup, studyOf } from "../model/state.js";
import { isMainLine, lastMoveOf, moveCount } from "../model/study.js";
import { ONCE, button, remark, row } from "./parts.js";

/** @type {[Mark, string][]} */
const MARKS = [
  ["!!", "Brilliant"],
  ["!", "Good"],
  ["!?", "Interesting"],
  ["?!", "Dubious"],
  ["?", "Mistake"],
  ["??", "Blunder"],
];

/** @param {string} text @param {string} kind */
const aside = (text, kind) => text !== "" && element("span", { class: kind }, text);

/** @param {StoredReview[]} reviews @param {string} line @param {string} move */
function gradeOf(reviews, line, move) {
  const verdict = reviews.map((review) => verdictAfter(review, line)).find((one) => one?.move === move);
  return verdict ? grade(verdict) : "";
}

/**
 * The moves of a study with their comments. Variations stand below the move that they replace.
 * @param {Study} study
 * @param {StoredReview[]} reviews
 * @param {string} current
 */
function tree(study, reviews, current) {
  /** @param {string} parent @param {string} position @param {string} move @returns {Child[]} */
  function oneMove(parent, position, move) {
    const line = parent + move;
    const { mark, comment, comment_before: introduction } = study.nodes[line];
    const reached = after(position, move);
    const isCurrent = line === current;
    const properties = {
      key: line,
      class: `move ${moverOf(position)} ${gradeOf(reviews, parent, move)}`,
      "aria-current": String(isCurrent),
      "data-follow": isCurrent,
      "data-line": line,
      tabindex: isCurrent ? 0 : -1,
      onClick: (/** @type {State} */ old) => goTo(old, line),
    };
    return [
      aside(introduction, "comment"),
      element("button", properties, `${moveCount(line)}. ${move}${mark ?? ""}`),
      pastPass(reached) !== reached && aside(`${colour(moverOf(reached))} passes`, "pass"),
      aside(comment, "comment"),
      line === study.played && aside(study.ending?.text ?? "", "result"),
    ];
  }

  /**
   * The main line after `from`.
   * @param {string} from
   * @param {string} start its position
   * @returns {Child[]}
   */
  function continuation(from, start) {
    /** @type {Child[]} */
    const parts = [];
    let position = start;
    for (let line = from; study.nodes[line].moves.length > 0; line += study.nodes[line].moves[0]) {
      const [main, ...others] = study.nodes[line].moves;
      parts.push(...oneMove(line, position, main));
      for (const other of others) {
        const later = continuation(line + other, pastPass(after(position, other)));
        parts.push(element("div", { key: line + other, class: "variation" }, oneMove(line, position, other), later));
      }
      position = pastPass(after(position, main));
    }
    return parts;
  }

  const start = pastPass(study.start);
  const firstPass = start !== study.start && aside(`${colour(moverOf(study.start))} passes`, "pass");
  return element(
    "div",
    { id: "moves", "data-start": study.start },
    aside(study.nodes[""].comment, "comment"),
    firstPass,
    continuation("", start),
  );
}

/**
 * Each depth of a search draws the page again, and a large tree must not be built again for that.
 * @type {WeakMap<Study, {key: string, view: View}>}
 */
const builtTrees = new WeakMap();

/** @param {State} state */
export function moveList(state) {
  if (shownSetup(state)) return null;
  const study = studyOf(state);
  const key = `${state.line} ${isPlayingOrSolving(state)}`;
  let built = builtTrees.get(study);
  if (built?.key !== key) {
    built = { key, view: tree(study, isPlayingOrSolving(state) ? [] : study.reviews, state.line) };
    builtTrees.set(study, built);
  }
  return element("section", { id: "tree", tabindex: -1, "aria-label": "Moves" }, built.view);
}

/** @param {State} state */
export function notes(state) {
  if (shownSetup(state) || isPlayingOrSolving(state)) return null;
  const { line } = state;
  const study = studyOf(state);
  const node = study.nodes[line];
  const subject = line === "" ? "the study" : `${moveCount(line)}. ${lastMoveOf(line)}`;
  const marks = MARKS.map(([mark, title]) =>
    element(
      "button",
      {
        class: "mark",
        title,
        "aria-label": title,
        "aria-pressed": String(node.mark === mark),
        disabled: line === "",
        onClick: (old) => toggleMark(old, mark),
      },
      mark,
    ),
  );
  return element(
    "section",
    { id: "notes", tabindex: -1, "aria-label": "Notes" },
    node.review !== "" && remark(node.review),
    element("textarea", {
      id: "note",
      key: `${state.current} ${line}`,
      rows: 1,
      "aria-label": `Comment on ${subject}`,
      placeholder: `Comment on ${subject}`,
      value: node.comment,
      onInput: setComment,
    }),
    row(
      element("div", { class: "marks" }, marks),
      button("promote", "Make main line", promote, { ...ONCE, disabled: isMainLine(study, line) }),
      button("prune", "Delete from here", deleteFromHere, { ...ONCE, disabled: line === "" }),
    ),
  );
}
