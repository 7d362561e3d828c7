// A study's tree of moves. Every function gives a new study, and leaves the old one as it is.
//
// A node is named by its line: the moves that lead to it, such as "f5d6". The root's line is empty.
// Forced passes are no part of a line.
/** @import { Study, StudyNode } from "../service" */
import { START, after, legalMoves, pastPass } from "../../../review/page/rules.js";

/** @type {StudyNode} */
const LEAF = { moves: [], comment: "", comment_before: "", mark: null, review: "", properties: [] };

/** @param {string} created @returns {Study} */
export function newStudy(created, start = START) {
  return {
    start,
    nodes: { "": LEAF },
    players: ["", ""],
    tags: [],
    played: null,
    ending: null,
    play: null,
    reviews: [],
    created,
  };
}

/** @param {string} line */
export const movesOf = (line) => [...(line.match(/../g) ?? [])];
/** @param {string} line */
export const parentOf = (line) => line.slice(0, -2);
/** @param {string} line */
export const lastMoveOf = (line) => line.slice(-2);
/** @param {string} line */
export const moveCount = (line) => line.length / 2;
/**
 * The line of the first `count` moves.
 * @param {string} line
 * @param {number} count
 */
export const firstMoves = (line, count) => line.slice(0, 2 * count);

/**
 * Its mover has a move, unless the game is over.
 * @param {Study} study
 * @param {string} line
 */
export function positionAt(study, line) {
  return movesOf(line).reduce((at, move) => pastPass(after(at, move)), pastPass(study.start));
}

/**
 * A line as the `position` of a request.
 * @param {Study} study
 * @param {string} line
 */
export const notation = (study, line) => `${study.start}; moves ${line}`;

/**
 * Follows the main line from `line` to its end.
 * @param {Study} study
 * @param {string} line
 */
export function endOf(study, line) {
  let end = line;
  while (study.nodes[end].moves.length > 0) end += study.nodes[end].moves[0];
  return end;
}

/** @param {Study} study @param {string} line */
export const isMainLine = (study, line) => endOf(study, "").startsWith(line);

/**
 * The longest start of `line` that the study has.
 * @param {Study} study
 * @param {string} line
 */
export function nearest(study, line) {
  let known = line;
  while (!(known in study.nodes)) known = parentOf(known);
  return known;
}

/** @param {Study} study @param {string} line @param {Partial<StudyNode>} change @returns {Study} */
export function withNode(study, line, change) {
  return { ...study, nodes: { ...study.nodes, [line]: { ...study.nodes[line], ...change } } };
}

/**
 * Adds the moves of `line` that are new, as far as they are legal.
 * @param {Study} study
 * @param {string} line
 */
export function withLine(study, line) {
  let grown = study;
  let known = nearest(study, line);
  for (const move of movesOf(line.slice(known.length))) {
    if (!legalMoves(positionAt(study, known)).includes(move)) break;
    grown = withNode(grown, known, { moves: [...grown.nodes[known].moves, move] });
    known += move;
    grown = withNode(grown, known, LEAF);
  }
  return grown;
}

/**
 * Makes `line` the main line.
 * @param {Study} study
 * @param {string} line
 */
export function promoted(study, line) {
  let changed = study;
  for (let child = line; child !== ""; child = parentOf(child)) {
    const move = lastMoveOf(child);
    const { moves } = study.nodes[parentOf(child)];
    if (moves[0] === move) continue;
    const others = moves.filter((other) => other !== move);
    changed = withNode(changed, parentOf(child), { moves: [move, ...others] });
  }
  return changed;
}

/**
 * Removes the last move of `line`, and all that follows it. A game that is cut short loses its result.
 * @param {Study} study
 * @param {string} line
 * @returns {Study}
 */
export function withoutLine(study, line) {
  const parent = parentOf(line);
  const kept = Object.entries(study.nodes).filter(([other]) => !other.startsWith(line));
  const moves = study.nodes[parent].moves.filter((move) => move !== lastMoveOf(line));
  const cut = withNode({ ...study, nodes: Object.fromEntries(kept) }, parent, { moves });
  if (!study.played?.startsWith(line)) return cut;
  return { ...cut, played: parent, ending: null, play: null };
}

/**
 * Removes every move that follows `line`.
 * @param {Study} study
 * @param {string} line
 * @returns {Study}
 */
export function endingAt(study, line) {
  const isKept = (/** @type {string} */ other) => other === line || !other.startsWith(line);
  const kept = Object.entries(study.nodes).filter(([other]) => isKept(other));
  return withNode({ ...study, nodes: Object.fromEntries(kept) }, line, { moves: [] });
}
