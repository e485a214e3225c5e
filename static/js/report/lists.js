// A report's players and games, each with links to the analysis board.

import { mistakeWords } from "../analysis/words.js";
import { card } from "../components/card.js";
import { base, element } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { moverOf, notation, other, reviewPath, sceneOf } from "../lib/notation.js";
import { endingWords, facts, headline, nameOf, namesOf } from "../lib/words.js";
import { loses, missesWin } from "./review.js";

/**
 * @import { Entrant } from "../lib/api.js"
 * @import { Reviewed, Slip } from "./review.js"
 */

/**
 * The list is made when it is first opened, since a report may have thousands of mistakes.
 * @param {Entrant} player
 * @param {Slip[]} slips
 */
export function playerDetails(player, slips) {
  const counts = facts(
    t("report.missed", { count: slips.filter(missesWin).length }),
    t("report.lost", { count: slips.filter(loses).length }),
  );
  const summary = element("summary", {}, element("strong", {}, nameOf(player)), " ", element("small", {}, counts));
  const details = element("details", {}, summary);
  const fill = () =>
    details.append(slips.length ? element("ul", {}, ...slips.map(slipItem)) : element("p", {}, t("report.flawless")));
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

/** @param {Slip} slip */
function slipItem(slip) {
  const { game, ply } = slip;
  const values = { name: namesOf(game)[other(moverOf(game.first, ply))], move: ply + 1, square: game.moves[ply] };
  const link = element("a", { href: `${base}/analysis#${notation(game)}&at=${ply + 1}` }, t("report.slip", values));
  return element("li", {}, link, " ", mistakeWords(slip));
}

/** @param {Reviewed} reviewed */
export function gameCard({ game, slips }) {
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
