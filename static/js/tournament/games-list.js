import { api } from "../lib/api.js";
import { keepTrying } from "../lib/feedback.js";

/**
 * A tournament's finished games, oldest first.
 * @param {string} code
 * @param {string} [player] To have only theirs.
 * @returns {Promise<import("../lib/api.js").Game[]>}
 */
export async function fetchGames(code, player) {
  const games = [];
  for (let before = ""; ;) {
    const query = new URLSearchParams(player ? { player, before } : { before });
    const page = await keepTrying(() => api("GET", `/tournaments/${code}/games?${query}`));
    games.push(...page.games);
    if (!page.next) return games.reverse();
    before = page.next;
  }
}
