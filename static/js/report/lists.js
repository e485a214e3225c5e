// A report's players and games, each with links to their explanations.

import { explain } from "../coach/frames.js";
import { card } from "../components/card.js";
import { engine } from "../engine/client.js";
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
  const fill = async () => {
    const items = await Promise.all(slips.map(slipItem));
    details.append(slips.length ? element("ul", {}, ...items) : element("p", {}, t("report.flawless")));
  };
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

/** @param {Slip} slip */
async function slipItem({ game, ply, position, square }) {
  const mistake = await engine.explain(`${position}-${square}`);
  const [why] = mistake ? await explain(mistake) : [];
  const values = { name: namesOf(game)[other(moverOf(game.first, ply))], move: ply + 1, square };
  const link = element("a", { href: base + reviewPath(notation(game), { move: ply + 1 }) }, t("report.slip", values));
  return element("li", {}, link, " ", why.words);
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
