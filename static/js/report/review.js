// Every game of a tournament, with the moves that changed its result.

import { engine } from "../engine/client.js";
import { api } from "../lib/api.js";
import { keepTrying } from "../lib/feedback.js";
import { moverOf, notation } from "../lib/notation.js";

/**
 * @import { Game } from "../lib/api.js"
 * @typedef {import("../engine/client.js").Mistake & { game: Game, player?: string }} Slip
 * @typedef {{ game: Game, slips: Slip[] }} Reviewed
 */

/** @type {(slip: Slip) => boolean} */
export const missesWin = ({ best }) => best.startsWith("W");

/** @type {(slip: Slip) => boolean} */
export const loses = ({ played }) => played.startsWith("L");

/**
 * @param {string} path Of the tournament, in the API.
 * @returns {Promise<Game[]>} Oldest first.
 */
export async function fetchGames(path) {
  const games = [];
  for (let query = ""; ;) {
    const page = await keepTrying(() => api("GET", `${path}/games${query}`));
    games.push(...page.games);
    if (!page.next) return games.reverse();
    query = `?before=${encodeURIComponent(page.next)}`;
  }
}

/**
 * @param {Game[]} games
 * @param {(done: number) => void} progress
 * @returns {Promise<Reviewed[]>}
 */
export async function review(games, progress) {
  const reviewed = [];
  for (const game of games) {
    const slips = (await engine.review(notation(game))).mistakes.map((mistake) => {
      const side = moverOf(game.first, mistake.ply) === "x" ? game.host : game.guest;
      return { ...mistake, game, player: side.player };
    });
    reviewed.push({ game, slips });
    progress(reviewed.length);
  }
  return reviewed;
}
