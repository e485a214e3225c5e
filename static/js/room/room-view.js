// Draws a room's board and what stands around it.

import { setBusy } from "../components/form.js";
import { drawHeadline, drawScore } from "../components/panel.js";
import { base, byId, show, write } from "../lib/dom.js";
import { dateOf, isolated, t } from "../lib/i18n.js";
import { notation, other, reviewPath } from "../lib/notation.js";
import { boardAndClockWords, endingWords, facts, headline, ruleWords } from "../lib/words.js";
import { boardViewOf } from "./moves.js";
import { offerWords } from "./news.js";
import { isStuckOnDraws } from "./offer.js";
import { markOf, playerOf, roundOfPair, standingOf } from "./seats.js";

/**
 * @import { Mark, SeatedRoom } from "../lib/api.js"
 * @import { RoomState } from "./state.js"
 */

/** @type {(seated: SeatedRoom) => import("../lib/words.js").Headline} */
export const headlineOf = (seated) => (seated.room.guest ? headline(standingOf(seated)) : { text: t("turn.no_guest") });

/**
 * @param {import("../components/board.js").Board} board
 * @param {SeatedRoom} seated
 * @param {RoomState} state
 */
export function drawRoomView(board, seated, state) {
  const { room } = seated;
  board.show(boardViewOf(seated, state.waiting));
  drawScore({ x: sideOf(seated, "x"), o: sideOf(seated, "o"), draws: room.draws });
  drawHeadline(headlineOf(seated));
  write("detail", state.reaction || detailOf(seated, state));
  byId("room-view").classList.toggle("clocked", room.rule.move_seconds !== null);
  write(
    "facts",
    facts(
      boardAndClockWords(room.rule),
      t("room.round", { round: roundOfPair(room) }),
      room.spectators > 0 && t("room.watching", { count: room.spectators }),
    ),
  );
  drawActions(seated, state);
  board.rescueFocus();
}

/**
 * @param {SeatedRoom} seated
 * @param {RoomState} state
 */
function drawActions(seated, { who, waiting, loss, reaction }) {
  const { you, room } = seated;
  const own = markOf(seated);
  const isOutsider = !own && !seated.removed;
  show({
    again: own && room.result,
    accept: you === "guest" && room.next,
    another: you === "host" && room.result && !room.next,
    "drop-offer": own && room.next,
    nudge: canLeave(seated) && room.turn !== own,
    claim: own && room.can_claim_draw,
    reactions: own,
    "guest-seat": you === "host",
    review: room.result,
    sit: isOutsider && !room.guest && loss !== "signed_out",
    adopt: who && seated.held_by_cookie,
    "sign-in": isOutsider && who === null,
    "lost-seat": isOutsider && room.guest && !loss,
    resign: own && room.turn,
    replay: room.result,
    "move-seat": seated.held_by_cookie,
    leave: you === "guest",
    remove: you === "host",
    close: you === "host",
  });
  const hasAsked = own && playerOf(room, own)?.rematch;
  const isAsked = own && playerOf(room, other(own))?.rematch;
  write("again", t(hasAsked ? "room.cancel_again" : isAsked ? "room.yes_again" : "game.again"));
  byId("detail").classList.toggle("offer", Boolean(reaction || isAsked || (room.next && you === "guest")));
  byId("again").classList.toggle("primary", !hasAsked && !room.next);
  write("another", t(isStuckOnDraws(room) ? "offer.try_five" : "offer.open"));
  write("drop-offer", t(you === "host" ? "offer.cancel" : "offer.decline"));
  write("accept-label", room.next ? t("offer.accept", { size: room.next.rule.size }) : "");
  setBusy(
    byId("again"),
    waiting.some(({ type }) => type === "rematch"),
  );
  byId("sign-in").classList.toggle("primary", loss === "signed_out");
  const reader = own && { as: own, vs: playerOf(room, other(own))?.name };
  byId("review", HTMLAnchorElement).href = base + reviewPath(notation(room), reader);
  byId("replay", HTMLAnchorElement).href = `${base}/games/${room.result?.game ?? ""}${own ? `#as=${own}` : ""}`;
  write("more-title", t("room.named", { code: isolated(room.code) }));
  write("more-rule", ruleWords(room, own));
}

/**
 * @param {SeatedRoom} seated
 * @param {RoomState} state
 */
function detailOf(seated, { loss }) {
  const { room } = seated;
  const standing = standingOf(seated);
  const { own, names } = standing;
  if (loss === "moved" || loss === "signed_out") return t(`loss.${loss}`);
  if (own && playerOf(room, other(own))?.rematch) return t("room.they_ask_again", { name: names[other(own)] });
  if (own && playerOf(room, own)?.rematch) return t("room.you_ask_again", { name: names[other(own)] });
  if (room.next) return offerWords(seated);
  if (room.deadline_extended) return t("clock.extended");
  if (own && room.can_claim_draw) return t("game.dead");
  if (own && isStuckOnDraws(room)) return t("offer.stuck");
  if (own === "x" && room.earlier_forfeit && room.moves.length < 2) return t("farewell.forfeit.unnamed");
  if (!own && room.forfeit) return t("farewell.watched_forfeit");
  if (!own && room.guest_removed) return t(room.host_forfeit ? "farewell.watched_loss" : "farewell.watched_removal");
  if (!own && room.follows) return t("error.seat_kept");
  if (canLeave(seated))
    return t("room.safe_to_leave", { date: dateOf(room.closes_at, { day: "numeric", month: "long" }) });
  if (room.turn && room.rule.move_seconds && !room.deadline) return t("clock.waits");
  return endingWords(standing, room.rule.win_length) || (own ? "" : t("say.watching"));
}

/** @param {SeatedRoom} seated Whether the opponent is away from a game that has no clock, and so can wait. */
function canLeave(seated) {
  const { room } = seated;
  const own = markOf(seated);
  if (!own || !room.turn || room.rule.move_seconds) return false;
  // A new guest seems away until their connection opens.
  return !playerOf(room, other(own))?.online && (room.moves.length > 0 || room.turn !== own);
}

/**
 * @param {SeatedRoom} seated
 * @param {Mark} mark
 */
function sideOf(seated, mark) {
  const player = playerOf(seated.room, mark);
  if (!player) return { name: t("score.free_seat"), wins: 0 };
  const note = t(mark === markOf(seated) ? "score.you" : player.online ? "score.online" : "score.away");
  return { name: standingOf(seated).names[mark], note, wins: player.wins };
}
