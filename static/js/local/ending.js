import { lineOf } from "../engine/client.js";
import { base, byId, show, write } from "../lib/dom.js";
import { reviewPath } from "../lib/notation.js";
import { endingWords } from "../lib/words.js";

/**
 * Says how a game on this device ended, and offers its review.
 * @param {import("./match.js").Game | undefined} game
 */
export function drawEnding(game) {
  show({ review: game?.standing.result });
  write("detail", game ? endingWords(game.standing, game.view.winLength) : "");
  if (game) byId("review", HTMLAnchorElement).href = base + reviewPath(lineOf(game.view), { as: game.standing.own });
}
