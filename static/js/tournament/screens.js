// What a player sees with no game on show: the join form, the wait, and the end.

import { drawNotYou } from "../components/not-you.js";
import { base, byId, show, write } from "../lib/dom.js";
import { isolated, t } from "../lib/i18n.js";
import { preferences } from "../lib/preferences.js";
import { canKeepAwake } from "../lib/wake-lock.js";
import { boardAndClockWords, facts } from "../lib/words.js";
import { drawPodium, winnerWords } from "./podium.js";
import { drawLeaders, drawNames, gameCount, leadersOf, ownRow } from "./standings.js";
import { goneWords, placeWords, waitWords } from "./words.js";

/**
 * @import { Tournament, YourTournament } from "../lib/api.js"
 * @import { TournamentState } from "./state.js"
 */

/** @param {Tournament} tournament */
export const ruleWords = ({ rule }) =>
  facts(boardAndClockWords(rule), t("tournament.minutes", { count: rule.minutes }));

/**
 * @param {YourTournament} current
 * @param {TournamentState} state
 */
export function drawJoinForm({ tournament }, { who, hasLostPlace }) {
  const { title, status, locked, paused_at, rule } = tournament;
  const shut = status === "finishing" ? t("error.tournament_over") : locked ? t("error.tournament_locked") : "";
  const notice = hasLostPlace ? t("tournament.lost_place") : shut || (paused_at ? t("tournament.now_paused") : "");
  write("join-title", isolated(title));
  write("join-rule", ruleWords(tournament));
  write("join-notice", notice);
  show({
    "join-notice": notice,
    "own-name": rule.names === "own",
    "given-name": rule.names === "generated",
    "join-sign-in": who === null,
  });
  drawNotYou(who);
}

/**
 * @param {YourTournament} current
 * @param {TournamentState} state
 */
export function drawLobby(current, { wantsBreak, hasBeenUsed }) {
  const { title, status, paused_at, player_count } = current.tournament;
  const own = ownRow(current);
  const isBefore = status === "waiting";
  const leaders = leadersOf(current);
  write("lobby-title", isolated(title));
  write("lobby-name", t("tournament.you_are", { name: isolated(own?.name ?? "") }));
  write("lobby-place", placeWords(current));
  write("lobby-wait", waitWords(current, wantsBreak));
  write("lobby-rule", ruleWords(current.tournament));
  write("lobby-count", t("tournament.players", { count: player_count }));
  write("lobby-more", t("tournament.more", { count: player_count - leaders.length }));
  write("pause", t(own?.state === "paused" ? "tournament.back" : "tournament.break"));
  byId("pause").classList.toggle("primary", own?.state === "paused");
  byId("lobby-wait").classList.toggle("expecting", own?.state !== "paused" && !paused_at);
  show({
    pause: status === "playing" || (isBefore && own?.state === "paused"),
    "lobby-time": status === "playing",
    "lobby-how": isBefore || (status === "playing" && own && gameCount(own) === 0),
    "lobby-tap": !hasBeenUsed && (canKeepAwake || preferences().sound),
    "lobby-screen": !canKeepAwake,
    "lobby-names": isBefore,
    "lobby-more": isBefore && player_count > leaders.length,
    "lobby-standings": !isBefore,
  });
  if (isBefore) drawNames("lobby-names", leaders, current.you.player);
  else drawLeaders("lobby-leaders", current);
}

/** @param {YourTournament} current */
export function drawEnd(current) {
  const { you, tournament } = current;
  write("end-title", isolated(tournament.title));
  write(
    "winner",
    ownRow(current)?.rank === 1 && placeWords(current) ? t("tournament.you_won") : winnerWords(tournament),
  );
  write("end-place", placeWords(current));
  drawPodium(tournament);
  drawLeaders("end-leaders", current);
  show({
    "end-organiser": you.organiser,
    "end-all": you.organiser,
    "end-some": !you.organiser,
    "end-games": you.player,
  });
  byId("report", HTMLAnchorElement).href = `${base}/t/${tournament.code}/report`;
}

/** @param {TournamentState} state */
export function drawGone({ ended }) {
  write("gone-title", ended ? goneWords(ended) : t("tournament.removed"));
  write("gone-detail", ended?.message ?? t("tournament.removed_detail"));
}
