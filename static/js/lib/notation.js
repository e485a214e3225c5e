// Marks, moves and values, as the engine and the API write them.

/** @import { Mark, Round } from "./api.js" */

export const MARKS = /** @type {const} */ (["x", "o"]);

/** @param {Mark} mark */
export const letter = (mark) => mark.toUpperCase();

/** @type {(mark: Mark) => Mark} */
export const other = (mark) => (mark === "x" ? "o" : "x");

/**
 * The side that made a move.
 * @param {Mark} first
 * @param {number} ply Counted from 0.
 */
export const moverOf = (first, ply) => (ply % 2 === 0 ? first : other(first));

/** @type {(column: number, row: number) => string} */
export const squareName = (column, row) => `${String.fromCharCode(97 + column)}${row + 1}`;

/** @type {(square: string) => [column: number, row: number]} */
export const placeOf = (square) => [square.charCodeAt(0) - 97, Number(square[1]) - 1];

/**
 * A round's board, after so many of its moves.
 * @param {{ rule: { size: number, win_length: number }, first: Mark, moves: string[],
 *   result: { line: string[] } | null }} round
 * @returns {import("../components/pen.js").Scene}
 */
export function sceneOf({ rule, first, moves, result }, at = moves.length) {
  return {
    size: rule.size,
    winLength: rule.win_length,
    marks: Object.fromEntries(moves.slice(0, at).map((square, ply) => [square, moverOf(first, ply)])),
    last: moves[at - 1],
    line: at === moves.length ? result?.line : [],
  };
}

/**
 * A round in the engine's notation, such as `3x-b2-a1`.
 * @param {Round} round
 */
export const notation = ({ rule, first, moves }) => [`${rule.size}${first}`, ...moves].join("-");

/**
 * The board of a game in the engine's notation. It knows no rules, so it shows no winning line.
 * @param {string} line
 */
export function sceneOfLine(line) {
  const [[size, first], ...moves] = line.split("-");
  const rule = { size: Number(size), win_length: 0 };
  return sceneOf({ rule, first: first === "o" ? "o" : "x", moves, result: null });
}

/**
 * The page that explains a game's mistakes.
 * @param {string} line
 * @param {{ as?: Mark, vs?: string | null, move?: number }} [options] The reader's side, their opponent in a live game,
 *   and the move to open at, counted from 1.
 */
export function reviewPath(line, options = {}) {
  const given = Object.entries(options).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `/review#${[line.replace(" ", "_"), new URLSearchParams(given).toString()].filter(Boolean).join("&")}`;
}

/**
 * How many moves the winner needs, for a value such as `W5` or `L4`.
 * @param {string} value
 */
export const movesIn = (value) => Math.ceil(Number(value.slice(1)) / 2);
