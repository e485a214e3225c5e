// A tournament in a list of those that you run or play in.

import { card } from "../components/card.js";
import { sampleScene } from "../components/pen.js";
import { dateOf, t } from "../lib/i18n.js";
import { titleOf } from "../lib/words.js";

/** @param {import("../lib/api.js").YourTournament} current */
export function tournamentCard({ you, tournament }) {
  const { code, status, rule, player_count, created_at } = tournament;
  const stage = t(`listing.${status}`);
  return card({
    path: `/t/${code}`,
    scene: sampleScene(rule.size),
    title: titleOf(tournament),
    badge: status === "playing" ? stage : "",
    lines: [
      status === "playing" ? "" : stage,
      t(you.organiser ? "listing.organiser" : "listing.player", { count: player_count }),
      dateOf(created_at),
    ],
  });
}
