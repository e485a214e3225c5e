// A report's list of games, each with a link to its review.

import { card } from "../components/card.js";
import { byId, onClick, show } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { notation, reviewPath, sceneOf } from "../lib/notation.js";
import { endingWords, headline, namesOf } from "../lib/words.js";

/** @import { Reviewed } from "./review.js" */

const GAMES_AT_A_TIME = 24;

/** @type {Reviewed[]} */
let games = [];

onClick("more-games", () => addGames()?.querySelector("a")?.focus());

/** @param {Reviewed[]} reviewed */
export function drawGames(reviewed) {
  games = reviewed;
  byId("report-games").replaceChildren();
  addGames();
}

/** Lists some more games, and gives the first of them. */
function addGames() {
  const list = byId("report-games");
  const cards = games.slice(list.childElementCount, list.childElementCount + GAMES_AT_A_TIME).map(gameCard);
  list.append(...cards);
  show({ "more-games": list.childElementCount < games.length });
  return cards.at(0);
}

/** @param {Reviewed} reviewed */
function gameCard({ game, slips }) {
  const names = namesOf(game);
  const standing = { names, turn: game.first, result: game.result };
  return card({
    path: reviewPath(notation(game)),
    scene: sceneOf(game),
    title: t("report.players", names),
    lines: [
      headline(standing).text,
      endingWords(standing, game.rule.win_length),
      slips.length ? t("report.slips", { count: slips.length }) : t("report.no_slips"),
    ],
  });
}
