// The tree of moves, and going about in it.
import { button, field, fill } from "./dom.js";
import { add, byId, grade } from "./drawing.js";
import { verdictAt } from "./review.js";
import { moverOf } from "./rules.js";
import { game, go, isContest, state, watch } from "./state.js";

/** @typedef {import("./tree.js").Node} Node */

/** @type {Record<string, string>} */
const MARKS = { slip: "?!", mistake: "?", blunder: "??" };

/** Goes to the next or the previous variation of the latest move. @param {number} step */
function sideways(step) {
  const siblings = game.current.parent?.children ?? [];
  go(siblings[siblings.indexOf(game.current) + step]);
}

/** Going back and then forward stays in the variation. @type {Node} */
let furthest = game.current;
const onward = () => furthest.path()[game.current.number + 1] ?? game.current.children[0];
/** The end of the line that the board is in. */
export const endOfLine = () => (furthest.path().includes(game.current) ? furthest : game.current).end();

/** @type {Record<string, () => void>} */
export const KEYS = {
  Home: () => go(game.root),
  ArrowLeft: () => go(game.current.parent),
  ArrowRight: () => go(onward()),
  End: () => go(endOfLine()),
  ArrowUp: () => sideways(-1),
  ArrowDown: () => sideways(1),
};

/** @param {Element} parent @param {Node} node */
function addMove(parent, node) {
  const before = node.parent ?? node;
  const verdict = verdictAt(before);
  const kind = verdict?.move === node.move ? grade(verdict) : "";
  const isCurrent = node === game.current;
  button(parent, `${node.number}. ${node.move}${MARKS[kind] ?? ""}`, () => go(node), {
    class: `move ${moverOf(before.position)} ${kind}`,
    "aria-current": isCurrent,
    "data-key": isCurrent ? "current" : "other",
    tabindex: isCurrent ? 0 : -1,
  });
}

/** The main line after `from`, with the other choices of each move below it. @param {Element} parent @param {Node} from */
function addLine(parent, from) {
  for (let node = from; node.children.length > 0; node = node.children[0]) {
    const [main, ...others] = node.children;
    addMove(parent, main);
    for (const other of others) {
      const variation = add(parent, "div", { class: "variation" });
      addMove(variation, other);
      addLine(variation, other);
    }
  }
}

let drawn = "";

watch(() => {
  const isAttached = furthest.path().every((node) => node === game.root || node.parent?.children.includes(node));
  if (!isAttached || !furthest.path().includes(game.current)) furthest = game.current;
  for (const id of ["first", "back"]) field(id).disabled = !game.current.parent;
  for (const id of ["next", "last"]) field(id).disabled = !onward();
  field("promote").disabled = game.current.isMain();
  field("prune").disabled = !game.current.parent;
  byId("branching").hidden = isContest();
  byId("tree").hidden = game.root.children.length === 0;

  // Each depth of a search is a change too, and must not undo the user's scrolling.
  const content = JSON.stringify([game.heading, game.root.saved(), game.current.moves(), state.review?.found?.done]);
  if (content === drawn && isAttached) return;
  drawn = content;
  fill("moves", (parent) => addLine(parent, game.root));
  const current = /** @type {HTMLElement | null} */ (byId("moves").querySelector("[aria-current=true]"));
  byId("moves").scrollTop = (current?.offsetTop ?? 0) - byId("moves").clientHeight / 2;
});

for (const [id, key] of [["first", "Home"], ["back", "ArrowLeft"], ["next", "ArrowRight"], ["last", "End"]]) byId(id).onclick = KEYS[key];
byId("promote").onclick = () => {
  game.current.promote();
  go(game.current);
};
byId("prune").onclick = () => {
  game.current.remove();
  go(game.current.parent);
};
