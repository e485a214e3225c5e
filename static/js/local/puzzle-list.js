// Which puzzle comes next, and how many have been solved. Both are kept on the device, and shared by its tabs.

import { engine } from "../engine/client.js";
import { load, loadAny, save } from "../lib/storage.js";

/** @typedef {{ size: string, goal: string }} Kind */

/** After this many seeds in a row give puzzles that have been shown, the kind counts as used up. */
const REPEATS_TO_GIVE_UP = 1_500;
/** Far more than 3×3 has of any kind. It bounds the storage for the larger boards. */
const REMEMBERED = 2_000;

/** @param {Kind} kind */
const keyOf = ({ size, goal }) => `${size}-${goal}`;
/** @param {string} key */
const stored = (key) => load("puzzles", { [key]: 0 })[key];
/** @type {(key: string) => string[]} */
const shownOf = (key) => load("puzzles-shown", { [key]: "" })[key].match(/\S+/g) ?? [];

export const today = () => Math.floor(Date.now() / 86_400_000);
/** Format 2 kept only the last day, as `daily`. */
export const isDailySolved = (day = today()) => loadAny("puzzle-days")[day] === true || stored("daily") === day;
/** @param {Kind} kind */
export const solvedOf = (kind) => stored(keyOf(kind));

/** @param {Kind | number} puzzle Its kind, or its day. */
export function recordSolved(puzzle) {
  if (typeof puzzle === "number") save("puzzle-days", { [puzzle]: true });
  else save("puzzles", { [keyOf(puzzle)]: solvedOf(puzzle) + 1 });
}

/** How many days in a row have had their puzzle solved. Today's may be still to come. */
export function runOfDays() {
  const last = isDailySolved() ? today() : today() - 1;
  let days = 0;
  while (isDailySolved(last - days)) days += 1;
  return days;
}

/** How many other puzzles have been solved, of any kind. */
export const solvedInAll = () =>
  Object.keys(loadAny("puzzles")).reduce((sum, key) => sum + (/^\d-\d$/.test(key) ? stored(key) : 0), 0);

/**
 * A puzzle that this device has not shown, until it has shown them all.
 * @param {Kind} kind
 * @returns {Promise<import("../engine/client.js").Puzzle & { number: number, isUsedUp: boolean }>}
 */
export async function nextPuzzle(kind) {
  const key = keyOf(kind);
  for (let repeats = 0; ; repeats += 1) {
    const seed = stored(`${key}-last`) + 1 + repeats;
    const puzzle = await engine.puzzle(Number(kind.size), Number(kind.goal), seed);
    const position = (await engine.view(puzzle.game)).position.replace(/[/ ]/g, "");
    const isUsedUp = repeats === REPEATS_TO_GIVE_UP;
    const shown = isUsedUp ? [] : shownOf(key);
    if (shown.includes(position)) continue;
    const number = shown.length > 0 ? stored(`${key}-number`) + 1 : 1;
    save("puzzles-shown", { [key]: [...shown, position].slice(-REMEMBERED).join(" ") });
    save("puzzles", { [`${key}-last`]: seed, [`${key}-number`]: number });
    return { ...puzzle, number, isUsedUp };
  }
}
