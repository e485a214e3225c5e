// Where a player stands in a tournament, and what they are waiting for.

import { isolated, t } from "../lib/i18n.js";
import { gameCount, ownRow } from "./standings.js";
import { winnerWords } from "./podium.js";

/** @import { YourTournament } from "../lib/api.js" */

/** @param {import("../lib/problem.js").Problem} problem Why the tournament cannot be shown. */
export const goneWords = ({ code }) => t(code === "tournament_ended" ? "tournament.ended" : "tournament.missing");

/** @param {YourTournament} current */
export function placeWords(current) {
  const own = ownRow(current);
  if (!own || gameCount(own) === 0) return "";
  return t("tournament.place", { rank: own.rank, players: current.tournament.player_count, count: own.points });
}

/**
 * Why the player has no game.
 * @param {YourTournament} current
 * @param {boolean} [wantsBreak]
 */
export function waitWords(current, wantsBreak) {
  const { status, paused_at, playing_count, ready_count } = current.tournament;
  const own = ownRow(current);
  if (status === "finishing") return t("tournament.wait_for_end");
  if (paused_at) return t("tournament.all_paused");
  if (own?.state === "paused") return t(wantsBreak ? "tournament.on_break" : "tournament.paused");
  if (status === "waiting") return t("tournament.wait_for_start");
  if (own?.state !== "ready") return t("tournament.finding");
  if (ready_count === 1) return t(playing_count > 0 ? "tournament.wait_for_game" : "tournament.wait_for_player");
  return t(
    ready_count === 2 && playing_count > 0 && gameCount(own) > 0 ? "tournament.wait_for_new" : "tournament.finding",
  );
}

/**
 * What a screen reader is told of a change. The standings change too often to be read out.
 * @param {YourTournament | undefined} before
 * @param {YourTournament} now
 */
export function newsOf(before, now) {
  const was = before && ownRow(before);
  const own = ownRow(now);
  const { status, paused_at } = now.tournament;
  const isNewStatus = before && status !== before.tournament.status;
  const isRenamed = now.you.renamed && own?.id === was?.id;
  const lines = [
    own &&
      own.name !== was?.name &&
      t(isRenamed ? "tournament.renamed" : "tournament.joined", { name: isolated(own.name) }),
    own && own.name !== was?.name && now.you.name_withheld && t("tournament.name_withheld"),
    isNewStatus && status !== "waiting" && t(`tournament.now_${status}`),
    before && paused_at && !before.tournament.paused_at && t("tournament.now_paused"),
    before?.tournament.paused_at && !paused_at && !isNewStatus && t("tournament.now_resumed"),
    now.you.site_full && !before?.you.site_full && t("organiser.site_full"),
    isNewStatus && status === "finished" && winnerWords(now.tournament),
    own && was && (gameCount(own) > gameCount(was) || (isNewStatus && status === "finished")) && placeWords(now),
  ];
  return lines.filter(Boolean).join(" ");
}
