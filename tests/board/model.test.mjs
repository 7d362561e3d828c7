// The page's updates, without a browser: node --test tests/board
import assert from "node:assert/strict";
import { test } from "node:test";
import { disconnect } from "../../src/board/page/model/connection.js";
import { openDocument, unsavedDocument } from "../../src/board/page/model/documents.js";
import { momentOf } from "../../src/board/page/model/drills.js";
import { deleteFromHere, promote, put, setComment } from "../../src/board/page/model/editing.js";
import { undoOrRedo } from "../../src/board/page/model/files.js";
import { selectTab, step } from "../../src/board/page/model/navigation.js";
import { pack, unpack } from "../../src/board/page/model/packing.js";
import { timeLeft } from "../../src/board/page/model/play.js";
import { beginSetup, paint } from "../../src/board/page/model/setup.js";
import { initialState, shownPosition, studyOf } from "../../src/board/page/model/state.js";
import { endOf, newStudy } from "../../src/board/page/model/study.js";
import { next, questions } from "../../src/board/page/model/update.js";
import { page } from "../../src/board/page/views/page.js";

/** Any change in place then throws. */
function frozen(value) {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value)).forEach(frozen);
  }
  return value;
}

const after = (state, ...updates) => updates.reduce((old, update) => frozen(next(old, update, old.now)), state);
const play = (...moves) => moves.map((move) => (state) => put(state, move));
const go = (direction) => (state) => step(state, direction);
const undo = (state) => undoOrRedo(state, "undo");
const redo = (state) => undoOrRedo(state, "redo");
const linesOf = (state) => Object.keys(studyOf(state).nodes).toSorted();
const later = (state, milliseconds) => next(state, (same) => same, state.now + milliseconds);

const EMPTY = frozen(initialState("tab", 0));
const BRANCHED = after(EMPTY, ...play("f5", "d6"), go("back"), ...play("f6", "e6"));

function gameOnAClock() {
  const terms = { color: "black", skill: "club", from: "", clocks: { black: 1000, white: 1000 } };
  const document = unsavedDocument({ ...newStudy("today"), played: "", play: terms });
  const begun = after(EMPTY, (state) => openDocument(state, "the new game", document));
  return { ...begun, turn: { ...begun.turn, isRunning: true } };
}

test("a move in an earlier position begins a variation, which can become the main line", () => {
  assert.equal(endOf(studyOf(BRANCHED), ""), "f5d6");
  assert.equal(endOf(studyOf(after(BRANCHED, promote)), ""), "f5f6e6");
  assert.deepEqual(linesOf(after(BRANCHED, ...play("a1"))), linesOf(BRANCHED));
});

test("a deletion is undone and redone", () => {
  const cut = after(BRANCHED, go("back"), deleteFromHere);
  assert.deepEqual(linesOf(cut), ["", "f5", "f5d6"]);
  assert.deepEqual(studyOf(after(cut, undo)), studyOf(BRANCHED));
  assert.deepEqual(studyOf(after(cut, undo, redo)), studyOf(cut));
});

test("typing is one step to undo, and typing over a comment is another", () => {
  const type = (text) => (state) => setComment(state, text);
  const typed = after(BRANCHED, type("a"), type("ab"), type("abc"), type("x"));
  const comment = (state) => studyOf(state).nodes.f5f6e6.comment;
  assert.deepEqual([typed, after(typed, undo), after(typed, undo, undo)].map(comment), ["x", "abc", ""]);
});

test("a set-up outlasts other tabs, and nothing is deleted behind it", () => {
  const painted = after(BRANCHED, beginSetup, (state) => paint(state, 0), deleteFromHere);
  const back = after(painted, ...["games", "analysis"].map((tab) => (state) => selectTab(state, tab)));
  assert.equal(shownPosition(back)[0], "X");
  assert.deepEqual(linesOf(back), linesOf(BRANCHED));
});

test("every change is saved, and a save that fails is tried again", () => {
  const first = questions(BRANCHED).save;
  const failed = after(BRANCHED, (state) => first.error(state, "the disk is full"));
  assert.equal(questions(failed).save, null);
  const second = questions(later(failed, 5000)).save;
  assert.equal(second.request.study, studyOf(BRANCHED));
  const done = after(later(failed, 5000), (state) => second.result(state, { file: { name: "a" }, warning: null }));
  assert.deepEqual([questions(done).save, done.saveFailure], [null, null]);
});

test("a move after the flag has fallen is not played, and the referee is asked", () => {
  const late = next(gameOnAClock(), (state) => put(state, "f5"), 1001);
  assert.deepEqual(linesOf(late), [""]);
  assert.equal(questions(late).referee.request.play.clocks.black, 0);
});

test("the clocks stand still while the service is gone", () => {
  assert.equal(timeLeft(later(gameOnAClock(), 400), "black"), 600);
  assert.equal(timeLeft(later(after(gameOnAClock(), disconnect), 9000), "black"), 1000);
});

test("the static site starts no search while it is out of sight", () => {
  const reviewing = { ...BRANCHED, isHidden: true, reviewing: { id: BRANCHED.current, line: "f5" } };
  assert.ok(questions(reviewing).review);
  assert.ok(!questions({ ...reviewing, siteAddress: "http://127.0.0.1/" }).review);
});

test("drawing changes nothing, in any tab", () => {
  for (const tab of ["analysis", "review", "studies", "games", "openings", "play", "practice", "train", "search"]) {
    const [main] = page(after(BRANCHED, (state) => selectTab(state, tab)));
    assert.ok(JSON.stringify(main).includes(`"aria-labelledby":"tab-${tab}"`));
  }
});

test("packing keeps shared objects shared", () => {
  const { documents, undo: steps } = unpack(pack(BRANCHED));
  assert.deepEqual(documents, BRANCHED.documents);
  assert.equal(steps.at(-1).content.study.nodes.f5, documents[BRANCHED.current].study.nodes.f5);
});

test("a day ends at local midnight", () => {
  const day = (hour) => momentOf(new Date(2026, 0, 31, hour).getTime()).day;
  assert.deepEqual([day(23) - day(0), day(24) - day(0)], [0, 1]);
});
