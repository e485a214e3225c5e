// The eight ways to turn or mirror a board. The first leaves it as it is.

import { placeOf, squareName } from "./notation.js";

/**
 * The squares, as each way has them.
 * @param {number} size
 * @param {string[]} squares
 */
export const waysOf = (size, squares) =>
  Array.from({ length: 8 }, (_, way) => squares.map((square) => turn(square, size, way)));

/**
 * The same for any moves that lead to one position.
 * @param {string[]} moves
 */
export const keyOf = (moves) =>
  moves
    .map((square, ply) => `${square}:${ply % 2}`)
    .sort()
    .join();

/**
 * @param {string} square
 * @param {number} size
 * @param {number} way Its three bits: mirror across, mirror down, and swap the two.
 */
function turn(square, size, way) {
  const [column, row] = placeOf(square).map((place, axis) => (way & (1 << axis) ? size - 1 - place : place));
  return way & 4 ? squareName(row, column) : squareName(column, row);
}
