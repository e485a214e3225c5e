// A tournament in a list of those that you run or play in.

import { card } from "../components/card.js";
import { dateOf, isolated, t } from "../lib/i18n.js";

/** @type {Record<string, import("../lib/api.js").Mark>} */
const MARKS = { b2: "x", a1: "o", c3: "x", c2: "o" };

/** @param {import("../lib/api.js").YourTournament} seen */
export function tournamentCard({ you, tournament }) {
  const { code, title, status, rule, player_count, created_at } = tournament;
  const stage = t(`listing.${status}`);
  return card({
    path: `/t/${code}`,
    scene: { size: rule.size, marks: MARKS },
    title: isolated(title),
    badge: status === "playing" ? stage : "",
    lines: [
      status === "playing" ? "" : stage,
      t(you.organiser ? "listing.organiser" : "listing.player", { count: player_count }),
      dateOf(created_at),
    ],
  });
}
