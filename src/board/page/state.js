// All that a tab remembers. It is kept for a reload, and no other tab sees it.
import { UPRIGHT } from "./drawing.js";
import { START } from "./rules.js";
import { Node } from "./tree.js";

/** @typedef {"black" | "white"} Color */
/** @typedef {{start: string, players: string[], source?: string, event?: string, date?: string}} Heading */
/** One line of play, as the server takes and gives it. @typedef {Heading & {moves: string[]}} Game */
/** @typedef {{heading: Heading, tree: import("./tree.js").Saved, current: string[]}} SavedGame */
/**
 * A game against the engine, which is the main line.
 * @typedef {object} Play
 * @property {Color} color the user's
 * @property {string} skill
 * @property {number} from the moves that were there before it began
 * @property {Record<Color, number> | null} clocks in milliseconds, when the turn began
 * @property {number} turnBegan
 * @property {string} ending empty while it goes on
 */
/**
 * @typedef {object} Practice
 * @property {Color} color the user's
 * @property {number} from the moves before the problem
 * @property {string} origin
 * @property {number} mistakes
 * @property {string} slip the move that has just given something away, while that is being explained
 */

const KEY = location.pathname;

const blank = {
  tab: "analysis",
  view: UPRIGHT,
  showsValues: true,
  /** @type {Play | null} */ play: null,
  /** @type {Practice | null} */ practice: null,
  /** The position that is being set up. @type {string | null} */ setup: null,
  /** @type {{line: string[], found: (import("./drawing.js").Review & {done: number}) | null} | null} */ review: null,
  /** The numbers of the files that this tab has brought. @type {number[]} */ shelves: [],
  /** The user's latest games against the engine. @type {{game: Game, color: Color}[]} */ played: [],
  /** The latest problems. @type {string[]} */ seen: [],
  /** @type {SavedGame | null} */ previous: null,
};

/** @type {{kept?: Partial<typeof blank>, game?: SavedGame}} */
const stored = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
export const isNewTab = !stored.game;
export const state = { ...blank, ...stored.kept };
export const game = revived(stored.game ?? { heading: { start: START, players: ["", ""] }, tree: [], current: [] });
/** What the server has said of itself. */
export const server = { games: 0, skills: /** @type {string[]} */ ([]), max_file_bytes: 0 };

/** @param {SavedGame} saved */
function revived({ heading, tree, current }) {
  const root = new Node(heading.start);
  root.restore(tree);
  return { heading, root, current: root.follow(current) };
}

/** @returns {SavedGame} */
const savedGame = () => ({ heading: game.heading, tree: game.root.saved(), current: game.current.moves() });

/** @type {(() => void)[]} */
const updates = [];
let isScheduled = false;

/** `update` brings a part of the page, and its questions to the server, in line with the state. @param {() => void} update */
export function watch(update) {
  updates.push(update);
}

/** Call it after any change. The page follows before anything else can happen. */
export function changed() {
  if (isScheduled) return;
  isScheduled = true;
  queueMicrotask(() => {
    isScheduled = false;
    for (const update of updates) update();
    sessionStorage.setItem(KEY, JSON.stringify({ kept: state, game: savedGame() }));
  });
}

/** @param {Node | null | undefined} node */
export function go(node) {
  if (!node || state.setup) return;
  game.current = node;
  changed();
}

/** The line that ends in `node`. @param {Node} node @returns {Game} */
export const lineTo = (node) => ({ ...game.heading, moves: node.moves() });

/** Replaces the game, which becomes the previous one. @param {SavedGame} saved */
export function restore(saved) {
  if (game.root.children.length > 0 || game.heading.start !== START) state.previous = savedGame();
  Object.assign(game, revived(saved));
  state.play = state.practice = state.review = state.setup = null;
  changed();
}

/** @param {Game} loaded */
export function load({ moves, ...heading }) {
  restore({ heading, tree: [], current: moves });
}

/** Whether the user is playing or practising, and so must not see the values. */
export const isContest = () => state.play?.ending === "" || state.practice !== null;
