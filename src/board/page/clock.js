// The clocks of a game against the engine.
import { byId } from "./drawing.js";
import { moverOf } from "./rules.js";
import { changed, game, state } from "./state.js";

let ticking = 0;

/** In milliseconds, or null without clocks. @param {import("./state.js").Color} color */
export function timeLeft(color) {
  const { play } = state;
  if (!play?.clocks) return null;
  const runs = play.ending === "" && moverOf(game.root.end().position) === color;
  return Math.max(0, Math.round(play.clocks[color] - (runs ? Date.now() - play.turnBegan : 0)));
}

/** It goes on ticking while a clock runs. */
export function drawClocks() {
  clearTimeout(ticking);
  if (!state.play?.clocks) return;
  for (const color of /** @type {const} */ (["black", "white"])) {
    const seconds = Math.ceil((timeLeft(color) ?? 0) / 1000);
    byId(`${color}-clock`).textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }
  if (state.play.ending !== "") return;
  const left = timeLeft(moverOf(game.root.end().position)) ?? 0;
  ticking = setTimeout(left > 0 ? drawClocks : changed, left % 1000 || Math.min(left, 1000));
}
