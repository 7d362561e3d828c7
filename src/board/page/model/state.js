// All that a tab knows, as one value that is never changed in place, and the plain facts about it.
/** @import { ProblemSource, Requests, Study, StudyFile } from "../service" */
/** @import { Analysis } from "./analysis.js" */
/** @import { Drill } from "./drills.js" */
/** @import { Step } from "./history.js" */
/** @import { Practice } from "./practice.js" */
/** @import { Question } from "./question.js" */
/** @import { Reviewing } from "./review.js" */
import { UPRIGHT, after, pastPass } from "../../../review/page/rules.js";
import { newStudy, positionAt } from "./study.js";

/** @typedef {(state: State) => State} Update */
/**
 * @typedef {"analysis" | "setup" | "review" | "studies" | "games" | "openings" | "play" | "practice" | "train" |
 *   "search"} Tab
 */
/** @template {keyof Requests} Name @typedef {Requests[Name]["result"]} ResultOf */

/**
 * A study that this tab has open, or can go back to.
 * @typedef {object} Document
 * @property {Study} study
 * @property {Study | null} saved the study as its file has it, or as it came from an archive
 * @property {StudyFile | null} file
 * @property {string} name what to call its file, until it has one; if empty, the service chooses
 * @property {boolean} isDeleted its file is among the deleted studies
 * @property {ResultOf<"ping">["study"]} onDisk whether something else has touched its file
 * @property {Practice | null} practice the problem that is being solved in it
 * @property {Drill | null} drill the question that is being asked in it
 */

/** What the user has typed or chosen in the page's fields. */
const FORMS = {
  paste: "",
  format: "pgn",
  findStudy: "",
  showsDeleted: false,
  /** The study that is being renamed, if any, and the name typed so far. */
  renaming: "",
  newName: "",
  findGame: "",
  throughPosition: false,
  player: "",
  playerColor: "",
  /** The move up to which the positions to learn are counted. */
  lastMove: "12",
  color: "black",
  partner: "",
  skill: "casual",
  minutes: "0",
  opening: "start",
  empties: "8",
  source: "selfplay",
  myName: "",
  trainView: "drills",
  /** What a click puts on a square during set-up. */
  brush: "X",
  showsValues: true,
};

/**
 * @typedef {object} State
 * @property {number} now the time, in milliseconds since 1970
 * @property {string} tabId tells this tab's documents from those of other tabs
 * @property {number} counter the latest number that was given to a document, a task or a notice
 * @property {Record<string, Document>} documents by id
 * @property {string} current the id of the document on the board
 * @property {string} line the position on the board
 * @property {string} furthest the line that going forward follows, so that it stays in a variation
 * @property {{moves: string[], shown: number} | null} preview moves on the board that are not in the study
 * @property {string | null} setup the position that is being set up
 * @property {Step[]} undo latest last
 * @property {Step[]} redo latest last
 * @property {Tab} tab
 * @property {number[]} view the square that each place on the screen shows
 * @property {typeof FORMS} forms
 * @property {{id: number, text: string, until: number | null}[]} notices
 * @property {boolean} isHidden the tab is out of sight
 * @property {boolean} isNewTab it has yet to open the latest study
 * @property {boolean} isConnected
 * @property {number} pingedAt when the service was last heard, or last found to be gone
 * @property {ResultOf<"hello"> | null} server
 * @property {{id: string, number: number, study: Study} | null} saving the save that has been asked for
 * @property {{message: string, retryAt: number} | null} saveFailure
 * @property {Question[]} tasks requests that are made one at a time, first first
 * @property {boolean} isTaskRunning
 * @property {number} filesChanged counts the changes to studies and archives, after which lists are asked for again
 * @property {{action: "copy" | "download", name: string, text: string, note: string} | null} output
 * @property {Analysis} analysis
 * @property {Reviewing | null} reviewing
 * @property {{position: string} & ResultOf<"describe"> | null} description
 * @property {{position: string} & ResultOf<"openings"> | null} openings
 * @property {ResultOf<"list_studies"> | null} studyList
 * @property {ResultOf<"list_games"> | null} gameList
 * @property {{studies: number, games: number}} skipped the rows before the page that each list shows
 * @property {{used: number, isRunning: boolean, resigns: boolean}} turn of the game against the engine
 * @property {ProblemSource | null} problemSource where a problem is being looked for
 * @property {string[]} seenProblems their positions, latest first
 * @property {{key: string} & ResultOf<"difficulty"> | null} difficulties
 * @property {ResultOf<"today"> | null} today
 * @property {{after: string | null, more: boolean} | null} drillWanted the next drill is being asked for
 * @property {{id: string} & ResultOf<"check_repertoire"> | null} repertoireCheck with the id of its document
 * @property {{position: string} & ResultOf<"departure"> | null} departure
 * @property {{player: string, done: number} | null} weaknessSearch the user's games are being reviewed
 * @property {ResultOf<"weaknesses"> | null} weaknesses
 * @property {string | null} siteAddress that of the static site, if the service runs in this browser
 */

/**
 * The local date and time, as in "2026-01-31 18:05:00.250".
 * @param {number} now
 */
export function timeText(now) {
  // A locale's format would do, but loading one delays the page by up to a tenth of a second.
  const local = new Date(now - new Date(now).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, -1).replace("T", " ");
}

/**
 * A document that needs no saving until its study changes.
 * @param {Study} study
 * @returns {Document}
 */
export function newDocument(study) {
  return { study, saved: study, file: null, name: "", isDeleted: false, onDisk: "same", practice: null, drill: null };
}

/** @param {string} position @returns {Analysis} */
export function newAnalysis(position) {
  return { position, depths: [], deepest: null, isDeeper: false, isDone: false, isHinted: false };
}

export const NEW_TURN = { used: 0, isRunning: false, resigns: false };

/** @param {string} tabId @param {number} now @returns {State} */
export function initialState(tabId, now) {
  const current = `${tabId}-0`;
  return {
    now,
    tabId,
    counter: 0,
    documents: { [current]: newDocument(newStudy(timeText(now))) },
    current,
    line: "",
    furthest: "",
    preview: null,
    setup: null,
    undo: [],
    redo: [],
    tab: "analysis",
    view: UPRIGHT,
    forms: FORMS,
    notices: [],
    isHidden: false,
    isNewTab: true,
    isConnected: true,
    pingedAt: now,
    server: null,
    saving: null,
    saveFailure: null,
    tasks: [],
    isTaskRunning: false,
    filesChanged: 0,
    output: null,
    analysis: newAnalysis(""),
    reviewing: null,
    description: null,
    openings: null,
    studyList: null,
    gameList: null,
    skipped: { studies: 0, games: 0 },
    turn: NEW_TURN,
    problemSource: null,
    seenProblems: [],
    difficulties: null,
    today: null,
    drillWanted: null,
    repertoireCheck: null,
    departure: null,
    weaknessSearch: null,
    weaknesses: null,
    siteAddress: null,
  };
}

/** @param {State} state */
export const documentOf = (state) => state.documents[state.current];
/** @param {State} state */
export const studyOf = (state) => documentOf(state).study;
/** @param {State} state */
export const positionOf = (state) => positionAt(studyOf(state), state.line);
/**
 * The position that is being set up, if that is on the board.
 * @param {State} state
 */
export const shownSetup = (state) => (state.tab === "setup" ? state.setup : null);

/**
 * The position that the board shows.
 * @param {State} state
 */
export function shownPosition(state) {
  const previewed = state.preview?.moves.slice(0, state.preview.shown) ?? [];
  return shownSetup(state) ?? pastPass(previewed.reduce(after, positionOf(state)));
}

/**
 * The game against the engine, while it goes on.
 * @param {State} state
 */
export function gameInProgress(state) {
  const { play, ending, played } = studyOf(state);
  return play && !ending ? { ...play, line: played ?? "" } : null;
}

/**
 * Whether a document is a problem or a drill, which is not saved.
 * @param {Document} document
 */
export const isExercise = (document) => document.practice !== null || document.drill !== null;

/**
 * Whether the user is playing or practising, and so must not see the values.
 * @param {State} state
 */
export const isPlayingOrSolving = (state) => gameInProgress(state) !== null || isExercise(documentOf(state));

/** @param {State} state @param {string} id @param {Partial<Document>} change @returns {State} */
export function withDocument(state, id, change) {
  return { ...state, documents: { ...state.documents, [id]: { ...state.documents[id], ...change } } };
}

/** @param {State} state @param {Partial<State["forms"]>} change @returns {State} */
export const withForms = (state, change) => ({ ...state, forms: { ...state.forms, ...change } });

/**
 * Goes to a line that the study has.
 * @param {State} state
 * @param {string} line
 * @returns {State}
 */
export function goTo(state, line) {
  const staysInLine = state.furthest.startsWith(line) && state.furthest in studyOf(state).nodes;
  return { ...state, line, furthest: staysInLine ? state.furthest : line, preview: null };
}
