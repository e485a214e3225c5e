// What a player sees with no game on show: the join form, the wait, and the end.

import { drawNotYou } from "../components/not-you.js";
import { base, byId, show, write } from "../lib/dom.js";
import { isolated, percent, t } from "../lib/i18n.js";
import { preferences } from "../lib/preferences.js";
import { canKeepAwake } from "../lib/wake-lock.js";
import { boardAndClockWords, facts, titleOf } from "../lib/words.js";
import { drawPodium, winnerWords } from "./podium.js";
import { drawLeaders, drawNames, gameCount, leadersOf, ownRow } from "./standings.js";
import { invitationTo } from "./upcoming.js";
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
export function drawJoinForm({ you, tournament }, { who, hasLostPlace }) {
  const { status, locked, paused_at, rule, series_number } = tournament;
  const shut = status === "finishing" ? t("error.tournament_over") : locked ? t("error.tournament_locked") : "";
  const notice = hasLostPlace ? t("tournament.lost_place") : shut || (paused_at ? t("tournament.now_paused") : "");
  write("join-title", titleOf(tournament));
  write("greeting", you.known_as ? t("tournament.welcome_back", { name: isolated(you.known_as) }) : "");
  write("join-rule", ruleWords(tournament));
  write("join-notice", notice);
  show({
    "join-notice": notice,
    "own-name": rule.names === "own",
    "given-name": rule.names === "generated" && !you.known_as,
    "earlier-animal": rule.names === "generated" && !you.known_as && series_number > 1,
    greeting: you.known_as,
    "join-sign-in": who === null,
  });
  placeNotYou("join-not-you");
  drawNotYou(who, false, you.known_as);
}

/**
 * @param {YourTournament} current
 * @param {TournamentState} state
 */
export function drawLobby(current, { who, wantsBreak, hasBeenUsed }) {
  const { you } = current;
  const { status, paused_at, player_count, rule } = current.tournament;
  const own = ownRow(current);
  const isBefore = status === "waiting";
  const leaders = leadersOf(current);
  write("lobby-title", titleOf(current.tournament));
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
    withheld: you.name_withheld,
    "change-name": isBefore && rule.names === "own" && !you.renamed,
    leave: isBefore,
  });
  if (!isBefore) byId("own-name-dialog", HTMLDialogElement).close();
  placeNotYou("lobby-not-you");
  drawNotYou(who, true, "");
  if (isBefore) drawNames("lobby-names", leaders, current.you.player);
  else drawLeaders("lobby-leaders", current);
}

/** @param {string} id The page has one such form, for two of its screens. */
function placeNotYou(id) {
  if (byId("not-you").parentElement !== byId(id)) byId(id).append(byId("not-you"));
}

/**
 * @param {YourTournament} current
 * @param {TournamentState} state
 */
export function drawEnd(current, { upcoming, ownReview }) {
  const { you, tournament } = current;
  const { right = 0, choices = 0 } = ownReview ?? {};
  const later = tournament.upcoming ?? tournament.next;
  const invitation = upcoming && invitationTo(upcoming);
  write("end-title", titleOf(tournament));
  write(
    "own-accuracy",
    choices > 0 ? t("tournament.accuracy", { share: percent(right / choices), right, choices }) : "",
  );
  write("join-next", invitation?.words ?? "");
  byId("join-next", HTMLAnchorElement).href = base + (invitation?.path ?? "/");
  byId("later", HTMLAnchorElement).href = `${base}/t/${later?.code}`;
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
    "join-next": invitation,
    practise: right < choices,
    again: !later,
    later,
  });
  byId("report", HTMLAnchorElement).href = `${base}/t/${tournament.code}/report`;
}

/** @param {TournamentState} state */
export function drawGone({ ended }) {
  write("gone-title", ended ? goneWords(ended) : t("tournament.removed"));
  write("gone-detail", ended?.message ?? t("tournament.removed_detail"));
}
