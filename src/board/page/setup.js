// Setting up a position.
import { field } from "./dom.js";
import { byId } from "./drawing.js";
import { START } from "./rules.js";
import { changed, game, load, state, watch } from "./state.js";

/** Puts the chosen thing on a square, or takes it off again. @param {number} square */
export function paint(square) {
  const brush = /** @type {HTMLInputElement} */ (document.querySelector("[name=brush]:checked")).value;
  const cells = [...(state.setup ?? "")];
  cells[square] = cells[square] === brush ? "-" : brush;
  edit(cells.join(""));
}

/** @param {string | null} position */
function edit(position) {
  state.setup = position;
  changed();
}

watch(() => {
  byId("setup").hidden = !state.setup;
  byId("study").hidden = Boolean(state.setup);
  if (state.setup) field("mover").value = state.setup[65];
});

byId("edit").onclick = () => {
  edit(game.current.position);
  queueMicrotask(() => byId("accept").focus({ preventScroll: true }));
};
byId("clear").onclick = () => edit(START);
byId("cancel").onclick = () => edit(null);
byId("mover").onchange = () => edit(`${state.setup?.slice(0, 64)} ${field("mover").value}`);
byId("accept").onclick = () => load({ start: state.setup ?? START, players: ["", ""], moves: [] });
