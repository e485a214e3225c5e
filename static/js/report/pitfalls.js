// The positions where most went wrong. One that is another turned or mirrored is the same.

import { keyOf, waysOf } from "../lib/symmetry.js";

/**
 * @import { Round } from "../lib/api.js"
 * @import { Slip } from "./review.js"
 * @typedef {object} Pitfall
 * @property {Round} round Up to the position.
 * @property {string[]} played The square of each mistake that was made in it.
 */

/**
 * The commonest first, and among equals the earlier in a game, which more players will meet.
 * @param {Slip[]} slips
 * @param {number} count
 */
export function worstPositions(slips, count) {
  /** @type {Map<string, Pitfall>} */
  const pitfalls = new Map();
  for (const { game, ply } of slips) {
    const { key, moves } = canonical(game.rule.size, game.moves.slice(0, ply + 1));
    const pitfall = pitfalls.get(key) ?? { round: { ...game, moves: moves.slice(0, ply), result: null }, played: [] };
    pitfall.played.push(moves[ply]);
    pitfalls.set(key, pitfall);
  }
  const worstFirst = [...pitfalls.values()].sort(
    (a, b) => b.played.length - a.played.length || a.round.moves.length - b.round.moves.length,
  );
  return worstFirst.slice(0, count);
}

/**
 * Turns the moves whichever way gives the least key for the position before the last, and then the least last move.
 * @param {number} size
 * @param {string[]} moves
 */
function canonical(size, moves) {
  const ways = waysOf(size, moves).map((turned) => {
    const key = keyOf(turned.slice(0, -1));
    return { key, moves: turned, order: key + turned.at(-1) };
  });
  return ways.reduce((least, way) => (way.order < least.order ? way : least));
}
