// The rules. A position is 64 cells from a1 to h8, a space and the mover.

export const START = `${"-".repeat(27)}OX------XO${"-".repeat(27)} X`;
/** The square that each place on the screen shows, when the board is not turned. */
export const UPRIGHT = [...Array(64).keys()];
const DIRECTIONS = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [dx, dy]));

/** @param {number} index */
export const squareName = (index) => "abcdefgh"[index % 8] + (Math.floor(index / 8) + 1);
/** @param {string} name */
export const squareIndex = (name) => name.charCodeAt(0) - 97 + 8 * (Number(name[1]) - 1);
/** @param {string} position @returns {"black" | "white"} */
export const moverOf = (position) => (position[65] === "X" ? "black" : "white");
/** @param {string} position @param {string} cell */
export const count = (position, cell) => position.slice(0, 64).split(cell).length - 1;

/** @param {string} position @param {number} index */
function flips(position, index) {
  const own = position[65];
  const [x, y] = [index % 8, Math.floor(index / 8)];
  return DIRECTIONS.flatMap(([dx, dy]) => {
    const run = [];
    for (let step = 1; x + step * dx >= 0 && x + step * dx < 8; step++) {
      const place = 8 * (y + step * dy) + x + step * dx;
      if (place < 0 || place > 63 || position[place] === "-") break;
      if (position[place] === own) return run;
      run.push(place);
    }
    return [];
  });
}

/** @param {string} position */
export function legalMoves(position) {
  const empty = [...Array(64).keys()].filter((index) => position[index] === "-");
  return empty.filter((index) => flips(position, index).length > 0).map(squareName);
}

/**
 * The position after a legal move, or after "pass".
 * @param {string} position
 * @param {string} name
 */
export function after(position, name) {
  const cells = position.slice(0, 64).split("");
  const own = position[65];
  if (name !== "pass") {
    const index = squareIndex(name);
    for (const place of [index, ...flips(position, index)]) cells[place] = own;
  }
  return `${cells.join("")} ${own === "X" ? "O" : "X"}`;
}

/**
 * The same position, or the one after its forced pass.
 * @param {string} position
 */
export function pastPass(position) {
  const passed = after(position, "pass");
  return legalMoves(position).length === 0 && legalMoves(passed).length > 0 ? passed : position;
}
