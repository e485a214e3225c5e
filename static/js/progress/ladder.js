// The record for each board and level, and which level to try next.

import { load, save } from "../lib/storage.js";
import { loadCount } from "../local/alden.js";
import { LEVELS, OPPONENTS } from "./levels.js";

/**
 * @import { Outcome } from "./games.js"
 * @import { Level } from "./levels.js"
 * @typedef {Record<Outcome, number> & { level: Level, isPassed: boolean, isDrawEnough: boolean }} Rung
 */

/**
 * The levels that cannot be beaten on each board. On 4×4, even Perfect beats Medium once in a thousand games.
 * @type {Record<number, Level[]>}
 */
const UNBEATABLE = { 3: ["hard", "perfect"], 4: ["medium", "hard", "perfect"], 5: ["perfect"] };

/**
 * @param {number} size
 * @param {Level} level
 * @param {Outcome} outcome
 */
export function addToRecord(size, level, outcome) {
  save("record", { [`${size}-${level}-${outcome}`]: countOf(size, level, outcome) + 1 });
}

/**
 * From the weakest. Alden's record is the count on his own page.
 * @param {number} size
 * @returns {Rung[]}
 */
export function ladderOf(size) {
  const levels = size === 3 ? OPPONENTS : LEVELS;
  return levels.map((level) => {
    const count = (/** @type {Outcome} */ outcome) => countOf(size, level, outcome);
    const isDrawEnough = UNBEATABLE[size].includes(level);
    const isPassed = count("won") > 0 || (isDrawEnough && count("drew") > 0);
    return { level, won: count("won"), drew: count("drew"), lost: count("lost"), isPassed, isDrawEnough };
  });
}

/**
 * The one above the highest that has been passed, if there is one.
 * @param {Rung[]} ladder
 * @returns {Rung | undefined}
 */
export const nextRung = (ladder) => ladder[ladder.map(({ isPassed }) => isPassed).lastIndexOf(true) + 1];

/** @type {(size: number, level: Level) => string} */
export const playPath = (size, level) =>
  level === "alden" ? "/alden" : `/play?players=computer&size=${size}&level=${level}`;

/**
 * @param {number} size
 * @param {Level} level
 * @param {Outcome} outcome
 */
function countOf(size, level, outcome) {
  if (level === "alden") return loadCount()[/** @type {const} */ ({ won: "x", drew: "draw", lost: "o" })[outcome]];
  const key = `${size}-${level}-${outcome}`;
  return load("record", { [key]: 0 })[key];
}
