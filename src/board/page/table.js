// The board, its two seats, and the ways of putting down a disc.
import { lines, showsValues } from "./analysis.js";
import { drawClocks } from "./clock.js";
import { fill } from "./dom.js";
import { add, byId, colour, drawBoard, drawPlayed, drawRing, drawValues, worth } from "./drawing.js";
import { playMove } from "./play.js";
import { attempt } from "./practice.js";
import { verdictAt } from "./review.js";
import { count, legalMoves, moverOf, squareName } from "./rules.js";
import { paint } from "./setup.js";
import { changed, game, go, state, watch } from "./state.js";

/** @type {Record<string, string>} */
const DISCS = { X: "black", O: "white", "-": "empty" };
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Plays a move for the user, if it is legal. @param {string} move */
export function put(move) {
  if (state.setup || !legalMoves(game.current.position).includes(move)) return;
  if (state.play?.ending === "") playMove(move);
  else if (state.practice) attempt(move);
  else go(game.current.child(move));
}

const squares = state.view.map((_, place) => {
  const square = add(byId("squares"), "button", { tabindex: place === 27 ? 0 : -1 });
  square.onclick = () => (state.setup ? paint(state.view[place]) : put(squareName(state.view[place])));
  // After a click the arrow keys still go through the game.
  square.onmousedown = (event) => event.preventDefault();
  square.onkeydown = (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const [dx, dy] = STEPS[event.key];
    const next = squares[((place + 8 + dx) % 8) + 8 * ((Math.floor(place / 8) + 8 + dy) % 8)];
    square.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  };
  return square;
});

/** Best first. @param {import("./drawing.js").Verdict} verdict */
function reviewedChoices({ move, value, exact, best, loss, proved }) {
  return [...(loss > 0 ? [{ move: best, value: value + loss, exact: proved }] : []), { move, value, exact }];
}

watch(() => {
  const { view, setup } = state;
  const position = setup ?? game.current.position;
  const legal = setup ? [] : legalMoves(position);
  const verdict = !setup && state.tab === "review" && verdictAt(game.current);
  const live = (showsValues() ? lines() : []).map(({ value, exact, pv }) => ({ move: pv[0], value, exact }));
  // An estimate of the search would contradict the review, which knows how the game went on.
  const choices = verdict && !(live[0]?.exact && verdict.proved) ? reviewedChoices(verdict) : live;
  drawBoard(position, setup ? undefined : game.current.move, view);
  byId("board").dataset.position = position;
  if (verdict) drawPlayed(verdict, view);
  legal.filter((name) => choices.every(({ move }) => move !== name)).forEach((move) => drawRing(move, "dot", 0.1, view));
  for (const { move } of choices.filter(({ value }) => value === choices[0].value)) drawRing(move, "best", 0.41, view);
  drawValues(choices, view);
  squares.forEach((square, place) => {
    const name = squareName(view[place]);
    const choice = choices.find(({ move }) => move === name);
    const what = choice ? worth(choice.value, choice.exact) : legal.includes(name) ? "legal" : DISCS[position[view[place]]];
    square.setAttribute("aria-label", `${name}, ${what}`);
    square.dataset.square = name;
    square.classList.toggle("legal", setup !== null || legal.includes(name));
  });

  fill("seats", (parent) => {
    ["black", "white"].forEach((side, index) => {
      const moves = moverOf(position) === side && (setup !== null || legal.length > 0);
      const seat = add(parent, "div", { class: `seat ${side}`, "aria-current": moves });
      add(seat, "b", { title: `${colour(side)}'s discs` }, count(position, "XO"[index]));
      add(seat, "span", {}, game.heading.players[index] || colour(side));
      add(seat, "time", { id: `${side}-clock` });
    });
  });
  drawClocks();
});

/** @param {(x: number, y: number) => number} from gives the place that is to be shown at another */
function turn(from) {
  const { view } = state;
  state.view = view.map((_, place) => view[from(place % 8, Math.floor(place / 8))]);
  changed();
}

byId("rotate").onclick = () => turn((x, y) => y + 8 * (7 - x));
byId("mirror").onclick = () => turn((x, y) => 7 - x + 8 * y);
