// What a new state of the room does to the page's own state, and what the player is told of it.

import { announce, notify } from "../lib/feedback.js";
import { isolated, t } from "../lib/i18n.js";
import { notifyIfHidden } from "../lib/notification.js";
import { playCue } from "../lib/sound.js";
import { news } from "./news.js";
import { causeOfLoss, markOf, standingOf } from "./seats.js";
import { screenOf } from "./state.js";

/**
 * @import { Room, SeatedRoom } from "../lib/api.js"
 * @import { RoomState } from "./state.js"
 */

/**
 * @param {RoomState} state
 * @param {SeatedRoom} now
 * @returns {Partial<RoomState>}
 */
export function changesFor(state, now) {
  const { seated: before } = state;
  if (markOf(now)) {
    return { seated: now, loss: undefined, watching: false, lastGuest: now.room.guest?.name ?? state.lastGuest };
  }
  if (before && markOf(before)) return { seated: now, loss: causeOfLoss(before, now), watching: false };
  // Someone who has been watching keeps the board when the seat is freed.
  return { seated: now, loss: now.seat_moved ? "moved" : state.loss, watching: screenOf(state) === "room-view" };
}

/**
 * What became of the last guest, or "" if there has been none.
 * @param {Room} room
 * @param {string} [lastGuest] Their name, if this page saw them.
 */
export function farewellWords({ guest, round, forfeit, guest_removed }, lastGuest) {
  if (guest || round === 1) return "";
  const cause = guest_removed ? "removed" : forfeit ? "forfeit" : "left";
  return lastGuest ? t(`farewell.${cause}`, { name: isolated(lastGuest) }) : t(`farewell.${cause}.unnamed`);
}

/**
 * @param {RoomState} old
 * @param {RoomState} state
 * @param {string} reaction
 */
export function tellNews({ seated: before, loss: oldLoss }, { seated: now, loss, lastGuest }, reaction) {
  if (!now) return;
  const { lines, cue } = news(before, now);
  const farewell = now.you === "host" && before?.room.guest && farewellWords(now.room, lastGuest);
  const words = [farewell, loss && loss !== oldLoss && t(`loss.${loss}`), ...lines, reaction].filter(Boolean);
  if (words.length > 0) announce(words.join(" "));
  if (cue) playCue(cue);
  if (before?.room.next && !now.room.next && now.room.guest) notify(t("offer.withdrawn"));

  const { own, names } = standingOf(now);
  const isNewTurn =
    before && (now.room.round !== before.room.round || now.room.moves.length > before.room.moves.length);
  if (own && cue === "join") notifyIfHidden(t("say.joined", { name: names.o }));
  else if (isNewTurn && now.room.turn === own) notifyIfHidden(t("turn.yours"));
}
