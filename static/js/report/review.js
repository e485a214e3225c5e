// Every game of a tournament, with the moves that changed its result. What the solver finds is kept in this browser,
// by the ids of games and players, and with no name.

import { engine } from "../engine/client.js";
import { moverOf, notation } from "../lib/notation.js";
import { forget, loadAny, save } from "../lib/storage.js";
import { fetchGames } from "../tournament/games-list.js";

/**
 * @import { Game, Tournament } from "../lib/api.js"
 * @import { Accuracy } from "../engine/client.js"
 * @typedef {{ game: Game, ply: number, best: string, played: string, player?: string }} Slip
 * @typedef {{ game: Game, slips: Slip[] }} Reviewed
 * @typedef {Record<string, Accuracy | undefined>} Accuracies By the player's id.
 * @typedef {[right: number, choices: number]} Share
 * @typedef {[x: Share, o: Share, mistakes: [ply: number, best: string, played: string][]]} Solved
 * @typedef {{ stamp?: string, accuracies?: Accuracies, games?: Record<string, Solved> }} Kept
 */

/** Two whole series. */
const TOURNAMENTS_KEPT = 120;
/** So that leaving the page loses little work. */
const GAMES_PER_SAVE = 100;

/** @type {(slip: Slip) => boolean} */
export const missesWin = ({ best }) => best.startsWith("W");

/** @type {(slip: Slip) => boolean} */
export const loses = ({ played }) => played.startsWith("L");

/** @type {(code: string) => Kept} */
const keptFor = (code) => loadAny(`solved.${code}`);

/** @type {(tournament: Tournament) => string} */
const stampOf = ({ created_at, version }) => `${created_at} ${version}`;

/**
 * Nothing, unless the tournament has been reviewed as it now is.
 * @param {Tournament} tournament
 */
export function keptAccuracies(tournament) {
  const { stamp, accuracies } = keptFor(tournament.code);
  return stamp === stampOf(tournament) ? accuracies : undefined;
}

/**
 * Fetches the games, and solves those that have not been solved here before.
 * @param {Tournament} tournament
 * @param {() => void} onGame Called after each.
 * @returns {Promise<{ reviewed: Reviewed[], accuracies: Accuracies }>}
 */
export async function review(tournament, onGame) {
  const { code } = tournament;
  const solved = { ...keptFor(code).games };
  /** @type {Reviewed[]} */
  const reviewed = [];
  /** @type {Accuracies} */
  const accuracies = {};
  makeRoomFor(code);
  for (const game of await fetchGames(code)) {
    if (!Array.isArray(solved[game.id])) {
      solved[game.id] = await solve(game);
      if (reviewed.length % GAMES_PER_SAVE === 0) save(`solved.${code}`, { games: solved });
    }
    const [x, o, mistakes] = solved[game.id];
    const players = { x: game.host.player, o: game.guest.player };
    add(accuracies, players.x, x);
    add(accuracies, players.o, o);
    const slips = mistakes.map(([ply, best, played]) => {
      return { game, ply, best, played, player: players[moverOf(game.first, ply)] };
    });
    reviewed.push({ game, slips });
    onGame();
  }
  save(`solved.${code}`, { stamp: stampOf(tournament), accuracies, games: solved });
  return { reviewed, accuracies };
}

/**
 * @param {Game} game
 * @returns {Promise<Solved>}
 */
async function solve(game) {
  const { accuracy, mistakes } = await engine.review(notation(game));
  const { x, o } = accuracy;
  return [[x.right, x.choices], [o.right, o.choices], mistakes.map(({ ply, best, played }) => [ply, best, played])];
}

/** @type {(accuracies: Accuracies, player: string | undefined, share: Share) => void} */
function add(accuracies, player = "", [right, choices]) {
  const total = (accuracies[player] ??= { right: 0, choices: 0 });
  total.right += right;
  total.choices += choices;
}

/** @param {string} code Forgets the tournaments that were reviewed longest ago. */
function makeRoomFor(code) {
  save("solved", { [code]: Date.now() });
  const newestFirst = Object.entries(loadAny("solved")).sort(([, a], [, b]) => Number(b) - Number(a));
  for (const [old] of newestFirst.slice(TOURNAMENTS_KEPT)) {
    forget(`solved.${old}`);
    save("solved", { [old]: undefined });
  }
}
