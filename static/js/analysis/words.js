// Values and mistakes, in words.

import { t } from "../lib/i18n.js";
import { letter, movesIn, other } from "../lib/notation.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @import { Mistake, Solution } from "../engine/client.js"
 */

/** @type {(value: string, mover: Mark) => { mark: string, count: number }} */
const winIn = (value, mover) => ({ mark: letter(value[0] === "W" ? mover : other(mover)), count: movesIn(value) });

/** @type {(value: string, mover: Mark) => string} */
export const outlookWords = (value, mover) =>
  value === "D" ? t("analysis.outlook_draw") : t("analysis.outlook_win", winIn(value, mover));

/**
 * What each empty square leads to.
 * @param {Solution} solution
 * @returns {Record<string, import("../components/board.js").Note>}
 */
export function notesOf({ value: best, squares }) {
  const notes = Object.entries(squares).map(([square, value]) => {
    const tone = value[0] === "W" ? "win" : value[0] === "L" ? "loss" : "draw";
    const text = t(`note.${tone}`, { moves: movesIn(value) });
    // Voice control finds a square by the words that it shows.
    const label = text.replace("\n", " ");
    return [
      square,
      value === best ? { text, label: `${label}, ${t("square.best")}`, tone: `${tone} best` } : { text, label, tone },
    ];
  });
  return Object.fromEntries(notes);
}

/** @param {Mistake} mistake */
export function mistakeWords({ played, best, best_move: better }) {
  return t(best === "D" ? "mistake.loses" : played === "D" ? "mistake.lets_go" : "mistake.throws_away", { better });
}
