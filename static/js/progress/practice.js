// The player's own mistakes, which come back as puzzles until they are learnt.

import { lineOf } from "../engine/client.js";
import { loadEntries, save } from "../lib/storage.js";
import { keyOf, waysOf } from "../lib/symmetry.js";
import { OPPONENTS } from "./levels.js";

/**
 * @import { Mistake, View } from "../engine/client.js"
 * @typedef {{ level?: import("./levels.js").Level, name?: string }} Opponent The computer's level, or a person's name.
 * @typedef {object} Card
 * @property {string} line The game up to the mistake.
 * @property {number} depth The plies of the win that was missed or allowed.
 * @property {number} stage How many times running it has been put right.
 * @property {number} due The day on which it next comes.
 * @property {Opponent} against
 */

/** The days until it comes back, after each time that it is put right. After one more, it is learnt. */
const INTERVALS = [1, 3, 7];
/** A win in three moves is about as far as a person sees. */
const DEEPEST_SEEN = 5;
const KEPT = 300;
/** @type {Card} */
const SHAPE = { line: "", depth: 0, stage: 0, due: 0, against: {} };

/** By the device's own calendar, so that tomorrow starts at the player's midnight. */
const localDay = () => Math.floor((Date.now() - new Date().getTimezoneOffset() * 60_000) / 86_400_000);
/** @param {Card} card */
const isLearnt = ({ stage }) => stage > INTERVALS.length;
/** @param {Opponent | null} against */
const isOpponent = (against) =>
  typeof against?.name === "string" || OPPONENTS.some((level) => level === against?.level);
const cards = () =>
  loadEntries("practice", SHAPE).filter(
    ([, card]) => isOpponent(card.against) && /^[345][xo](-[a-e][1-5])*$/.test(card.line),
  );

/** The easiest to see come first. */
export function practice() {
  const all = cards().map(([, card]) => card);
  const open = all.filter((card) => !isLearnt(card));
  const due = open.filter((card) => card.due <= localDay()).sort((a, b) => a.depth - b.depth || a.due - b.due);
  const daysToNext = Math.min(...open.map((card) => card.due - localDay()));
  return { due, waiting: open.length - due.length, learnt: all.length - open.length, daysToNext };
}

/**
 * Adds those that a person could have seen, or else the game's shallowest. One that is made again starts afresh.
 * @param {string} game
 * @param {Mistake[]} mistakes The player's own.
 * @param {Opponent} against
 */
export function addMistakes(game, mistakes, against) {
  keep(cardsOf(game, mistakes, against));
}

/**
 * A live game can be reviewed many times, so this leaves alone any card that is there.
 * @param {View} game
 * @param {Mistake[]} mistakes The player's own.
 * @param {string} name The opponent's.
 */
export function addFromLiveGame(game, mistakes, name) {
  const known = new Set(cards().map(([id]) => id));
  if (/^\d/.test(game.origin)) keep(cardsOf(lineOf(game), mistakes, { name }).filter((card) => !known.has(idOf(card))));
}

/**
 * Sets when the card comes next, and gives the days until then, or nothing once it is learnt.
 * @param {Card} card
 * @param {boolean} isRight At the first try.
 * @returns {number | undefined}
 */
export function grade(card, isRight) {
  const days = isRight ? INTERVALS[card.stage] : INTERVALS[0];
  // "Not you?" or a reset in another tab may have forgotten it.
  const isKept = cards().some(([id]) => id === idOf(card));
  if (isKept) keep([{ ...card, stage: isRight ? card.stage + 1 : 0, due: localDay() + (days ?? 0) }]);
  return days;
}

/**
 * The card's game, turned or mirrored so that the answer cannot be remembered by its place.
 * @param {Card} card
 */
export function disguise({ line }) {
  const [opening, ...moves] = line.split("-");
  const others = waysOf(Number(opening[0]), moves).filter((turned) => keyOf(turned) !== keyOf(moves));
  return [opening, ...(others[Math.floor(Math.random() * others.length)] ?? moves)].join("-");
}

/**
 * @param {string} game
 * @param {Mistake[]} mistakes
 * @param {Opponent} against
 * @returns {Card[]}
 */
function cardsOf(game, mistakes, against) {
  const all = mistakes.map(({ ply, best, played }) => {
    const wins = [best[0] === "W" && Number(best.slice(1)), played[0] === "L" && Number(played.slice(1)) - 1];
    const depth = Math.min(...wins.filter((plies) => plies !== false));
    return { line: game.split("-", ply + 1).join("-"), depth, stage: 0, due: localDay(), against };
  });
  const limit = Math.max(DEEPEST_SEEN, Math.min(...all.map(({ depth }) => depth)));
  return all.filter(({ depth }) => depth <= limit);
}

/** @param {Card} card It is the same however the position is turned. */
function idOf({ line }) {
  const [[size], ...moves] = line.split("-");
  return `${size} ${waysOf(Number(size), moves).map(keyOf).sort()[0]}`;
}

/** @param {Card[]} added When there are too many, the learnt go first, and then the hardest to see. */
function keep(added) {
  if (added.length === 0) return;
  save("practice", Object.fromEntries(added.map((card) => [idOf(card), card])));
  const byWorth = cards().sort(([, a], [, b]) => Number(isLearnt(a)) - Number(isLearnt(b)) || a.depth - b.depth);
  save("practice", Object.fromEntries(byWorth.slice(KEPT).map(([id]) => [id, undefined])));
}
