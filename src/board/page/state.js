// All that a tab remembers. It is kept for a reload, and no other tab sees it.
import { UPRIGHT } from "./drawing.js";
import { START, moverOf } from "./rules.js";
import { Node } from "./tree.js";

/** @typedef {"black" | "white"} Color */
/** How the line with these moves ended. @typedef {{moves: string, winner: Color, cause: string}} Ending */
/** @typedef {{start: string, players: string[], source?: string, event?: string, date?: string, ending?: Ending}} Heading */
/** One line of play, as the server takes and gives it. @typedef {Heading & {moves: string[]}} Game */
/** @typedef {{heading: Heading, tree: import("./tree.js").Saved, current: string[], loaded: string}} SavedGame */
/**
 * A game against the engine, which is the main line.
 * @typedef {object} Play
 * @property {Color} color the user's
 * @property {string} skill
 * @property {number} from the moves that were there before it began
 * @property {Record<Color, number> | null} clocks in milliseconds, when the turn began
 * @property {number} turnBegan
 * @property {number} [length] the moves at its end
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

const KEPT_GAMES = 20;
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
  /** The user's own work that loads have replaced, latest last. @type {{game: SavedGame, play: Play | null}[]} */ earlier: [],
};

/** @type {{kept?: Partial<typeof blank>, game?: SavedGame}} */
const stored = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
export const isNewTab = !stored.game;
export const state = { ...blank, ...stored.kept };
export const game = revived(stored.game ?? { heading: { start: START, players: ["", ""] }, tree: [], current: [], loaded: "[]" });
/** What the server has said of itself. */
export const server = { games: 0, skills: /** @type {string[]} */ ([]), max_file_bytes: 0 };

/** @param {SavedGame} saved */
function revived({ heading, tree, current, loaded }) {
  const root = new Node(heading.start);
  root.restore(tree);
  return { heading, root, current: root.follow(current), loaded };
}

/** @returns {SavedGame} */
const savedGame = () => ({ heading: game.heading, tree: game.root.saved(), current: game.current.moves(), loaded: game.loaded });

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

/** Charges the turn so far to its player. It must come before the turn changes. */
export function press() {
  const { play } = state;
  if (!play) return;
  const mover = moverOf(game.root.end().position);
  if (play.clocks && play.ending === "") play.clocks[mover] = Math.max(0, play.clocks[mover] - (Date.now() - play.turnBegan));
  play.turnBegan = Date.now();
}

/** Replaces the game, and gives it if it has the user's own moves. @param {SavedGame} saved */
function replace(saved) {
  press();
  const isOwn = !state.practice && JSON.stringify(game.root.saved()) !== game.loaded;
  const replaced = isOwn ? [{ game: savedGame(), play: state.play }] : [];
  Object.assign(game, revived(saved));
  state.play = state.practice = state.review = state.setup = null;
  changed();
  return replaced;
}

/** @param {Game} loaded */
export function load({ moves, ...heading }) {
  state.earlier = [...state.earlier, ...replace({ heading, tree: [], current: moves, loaded: "" })].slice(-KEPT_GAMES);
  // A position that the user has set up is their work, even without moves.
  game.loaded = heading.source || heading.start === START ? JSON.stringify(game.root.saved()) : "";
}

/** Goes round the user's earlier games. One against the engine goes on. */
export function goBack() {
  const latest = state.earlier.pop();
  if (!latest) return;
  state.earlier.unshift(...replace(latest.game));
  state.play = latest.play && { ...latest.play, turnBegan: Date.now() };
}

/** Whether the user is playing or practising, and so must not see the values. */
export const isContest = () => state.play?.ending === "" || state.practice !== null;
