// The site's wording for rules, values and positions.

/** @import { Mark, Round, Rule } from "./api.js" */

/** @param {Mark} mark */
export const letter = (mark) => mark.toUpperCase();

/** @type {(mark: Mark) => Mark} */
export const other = (mark) => (mark === "x" ? "o" : "x");

/**
 * A name that cannot change the direction of the sentence around it.
 * @param {string} name
 */
export const isolated = (name) => `\u2068${name}\u2069`;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(size: number, winLength: number) => string} */
export const boardWords = (size, winLength) => `${size}×${size}, ${winLength === 3 ? "three" : "four"} in a row`;

/** @param {Rule} rule */
export function ruleWords({ size, win_length, starter }) {
  const starts = { host: "The host starts", guest: "The guest starts", alternate: "Players take turns to start" };
  return `${boardWords(size, win_length)}. ${starts[starter]}.`;
}

/**
 * @param {number} size
 * @param {Record<string, Mark>} marks
 */
export function positionWords(size, marks) {
  const sides = /** @type {const} */ (["x", "o"]).map((mark) => {
    const squares = Object.keys(marks).filter((square) => marks[square] === mark);
    squares.sort((a, b) => a[1].localeCompare(b[1]) || a.localeCompare(b));
    return `${letter(mark)} has ${squares.join(", ") || "no marks"}.`;
  });
  return `${size} by ${size} board. ${sides.join(" ")}`;
}

/**
 * The side that made a move.
 * @param {Mark} first
 * @param {number} ply Counted from 0.
 */
export const moverOf = (first, ply) => (ply % 2 === 0 ? first : other(first));

/**
 * @param {Mark} first
 * @param {string[]} moves
 * @returns {Record<string, Mark>}
 */
export function marksOf(first, moves) {
  return Object.fromEntries(moves.map((square, ply) => [square, moverOf(first, ply)]));
}

/**
 * A round in the engine's notation, such as `3x-b2-a1`.
 * @param {Round} round
 */
export const notation = ({ rule, first, moves }) => [`${rule.size}${first}`, ...moves].join("-");

/**
 * How many moves the winner needs, for a value such as `W5` or `L4`.
 * @param {string} value
 */
export const movesIn = (value) => Math.ceil(Number(value.slice(1)) / 2);

/**
 * @param {string} value
 * @param {Mark} mover
 */
export function valueWords(value, mover) {
  if (value === "D") return "it is a draw";
  return `${letter(value[0] === "W" ? mover : other(mover))} wins in ${counted(movesIn(value), "move")}`;
}
