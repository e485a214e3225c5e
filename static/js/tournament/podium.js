import { byId, element, hasChildren, show } from "../lib/dom.js";
import { listOf, t } from "../lib/i18n.js";
import { nameOf } from "../lib/words.js";
import { gameCount } from "./standings.js";

/** @import { Entrant, Tournament } from "../lib/api.js" */

/** On the second and the third. Every winner is named. */
const NAMES_ON_A_STEP = 4;
const CONFETTI = 36;

/** @type {(tournament: Tournament, rank: number) => Entrant[]} */
const withRank = ({ players }, rank) => players.filter((player) => player.rank === rank && player.points > 0);

/** @type {(tournament: Tournament, rank: number) => Entrant[]} */
const namedOnStep = (tournament, rank) => withRank(tournament, rank).slice(0, rank === 1 ? undefined : NAMES_ON_A_STEP);

/** @param {Tournament} tournament Gives those who have played, and whom the podium does not name. */
export function belowPodium(tournament) {
  const named = [1, 2, 3].flatMap((rank) => namedOnStep(tournament, rank));
  return tournament.players.filter((player) => gameCount(player) > 0 && !named.includes(player));
}

/** @param {Tournament} tournament */
export function winnerWords(tournament) {
  const winners = withRank(tournament, 1);
  if (winners.length === 0)
    return t(belowPodium(tournament).length > 0 ? "tournament.now_finished" : "podium.no_games");
  if (winners.length === 1) return t("podium.winner", { name: nameOf(winners[0]) });
  return t("podium.shared");
}

/**
 * Those who share a rank share a step, and the next is then left out.
 * @param {Tournament} tournament
 */
export function drawPodium(tournament) {
  const isTieBroken = hasBrokenTie(tournament);
  const steps = [1, 2, 3].flatMap((rank) => {
    const players = withRank(tournament, rank);
    if (players.length === 0) return [];
    const names = namedOnStep(tournament, rank).map(nameOf);
    const label = element("strong", {}, listOf(names));
    // A long word is set smaller, so that it is not broken, and so are several names.
    const letters = Math.max(...names.flatMap((name) => name.split(" ").map((word) => word.length - 2)));
    label.style.setProperty("--letters", String(letters + 2 * (names.length - 1)));
    const words = [
      label,
      element("small", {}, players.length > names.length ? t("podium.others") : ""),
      element("span", {}, t("podium.points", { count: players[0].points })),
      element("small", {}, isTieBroken ? t("podium.losses", { count: players[0].losses }) : ""),
    ];
    return element("li", { value: String(rank) }, ...words.flatMap((part) => [part, " "]), element("b", {}, `${rank}`));
  });
  const podium = byId("podium");
  if (!hasChildren(podium, steps)) podium.replaceChildren(...steps);
  show({ "tie-break": isTieBroken });
  if (steps.length > 0 && !byId("confetti").firstChild)
    byId("confetti").append(...Array.from({ length: CONFETTI }, scrap));
}

/** A nought or a cross, which falls once as the podium appears. */
function scrap() {
  const made = element("i");
  for (const name of ["--across", "--late"]) made.style.setProperty(name, Math.random().toFixed(2));
  return made;
}

/** @param {Tournament} tournament Whether someone on the podium is above a player with as many points. */
function hasBrokenTie({ players }) {
  const placed = players.filter((player) => player.points > 0);
  return placed.some(
    ({ rank, points }) => rank <= 3 && placed.some((other) => other.points === points && other.rank > rank),
  );
}
