// A player's own games of a tournament, reviewed. It is loaded only at the end, with the engine.

import { engine } from "../engine/client.js";
import { notation } from "../lib/notation.js";
import { addFromLiveGame } from "../progress/practice.js";
import { fetchGames } from "./games-list.js";

/** @typedef {import("../engine/client.js").Accuracy & { keepMistakes(): void }} OwnReview */

/**
 * @param {string} code The tournament's.
 * @param {string} player
 * @returns {Promise<OwnReview>} `keepMistakes` adds them to the player's practice.
 */
export async function reviewOwnGames(code, player) {
  const review = async (/** @type {import("../lib/api.js").Game} */ game) => {
    const mark = game.host.player === player ? "x" : "o";
    const { accuracy, mistakes } = await engine.review(notation(game));
    return {
      ...accuracy[mark],
      view: await engine.view(notation(game)),
      mistakes: mistakes.filter((mistake) => mistake.mark === mark),
      opponent: (mark === "x" ? game.guest : game.host).name ?? "",
    };
  };
  const reviews = await Promise.all((await fetchGames(code, player)).map(review));
  return {
    right: reviews.reduce((sum, { right }) => sum + right, 0),
    choices: reviews.reduce((sum, { choices }) => sum + choices, 0),
    keepMistakes: () => reviews.forEach(({ view, mistakes, opponent }) => addFromLiveGame(view, mistakes, opponent)),
  };
}
