// The rules. A position is 64 cells from a1 to h8, a space and the mover.

export const START = `${"-".repeat(27)}OX------XO${"-".repeat(27)} X`;
/** The square that each place on the screen shows, when the board is not turned. */
export const UPRIGHT = [...Array(64).keys()];
const DIRECTIONS = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [dx, dy])).filter(([dx, dy]) => dx || dy);

/** @param {number} index */
export const squareName = (index) => "abcdefgh"[index % 8] + (Math.floor(index / 8) + 1);
/** @param {string} name */
export const squareIndex = (name) => name.charCodeAt(0) - 97 + 8 * (Number(name[1]) - 1);
/** @param {string} position @returns {"black" | "white"} */
export const moverOf = (position) => (position[65] === "X" ? "black" : "white");
/** @param {string} position @param {string} cell */
export const count = (position, cell) => position.slice(0, 64).split(cell).length - 1;

/**
 * How many discs a move flips in one direction.
 * @param {string} position
 * @param {number} index
 * @param {number[]} direction
 */
function flipCount(position, index, direction) {
  for (let step = 1; ; step++) {
    const x = (index % 8) + step * direction[0];
    const y = Math.floor(index / 8) + step * direction[1];
    if (x < 0 || x > 7 || y < 0 || y > 7 || position[8 * y + x] === "-") return 0;
    if (position[8 * y + x] === position[65]) return step - 1;
  }
}

/** @param {string} position @param {number} index */
const isLegal = (position, index) =>
  position[index] === "-" && DIRECTIONS.some((direction) => flipCount(position, index, direction) > 0);

/** @param {string} position */
const hasMove = (position) => UPRIGHT.some((index) => isLegal(position, index));

/** @param {string} position */
export const legalMoves = (position) => UPRIGHT.filter((index) => isLegal(position, index)).map(squareName);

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
    cells[index] = own;
    for (const direction of DIRECTIONS) {
      const stride = direction[0] + 8 * direction[1];
      for (let step = flipCount(position, index, direction); step > 0; step--) cells[index + step * stride] = own;
    }
  }
  return `${cells.join("")} ${own === "X" ? "O" : "X"}`;
}

/**
 * The same position, or the one after its forced pass.
 * @param {string} position
 */
export function pastPass(position) {
  if (hasMove(position)) return position;
  const passed = after(position, "pass");
  return hasMove(passed) ? passed : position;
}
