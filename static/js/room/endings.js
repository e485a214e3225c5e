// The screens for a room that is over, or that one has gone from.

import { base, byId, show, write } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { markOf } from "./seats.js";

/** @import { SeatedRoom } from "../lib/api.js" */

/**
 * The code of the room that the players of a closed one have moved to, or "".
 * @param {Pick<import("../lib/problem.js").Problem, "values">} problem
 * @param {SeatedRoom | undefined} seated
 */
export const nextOf = ({ values }, seated) =>
  String(values.next ?? (seated?.room.status === "closed" ? (seated.room.next?.code ?? "") : ""));

/**
 * @param {import("../lib/problem.js").Problem} problem
 * @param {SeatedRoom | undefined} seated The last that this page saw of the room.
 */
export function drawEnded({ code, message, values }, seated) {
  const next = nextOf({ values }, seated);
  const result = seated?.room.result;
  const own = seated && markOf(seated);
  const isForfeit = own && (seated.room.forfeit || (result?.cause === "left" && result.winner === own));
  const closed = t(next ? "ended.moved_on" : isForfeit ? "ended.forfeit" : "ended.closed_detail");
  if (code === "tournament_ended") write("ended-title", t("tournament.ended"));
  else write("ended-title", t(code === "room_closed" ? "ended.closed" : "ended.missing"));
  write("ended-detail", code === "room_closed" ? closed : message);
  show({ follow: next, "ended-ways": !next });
  byId("follow", HTMLAnchorElement).href = `${base}/r/${next}`;
}

/** @param {SeatedRoom} seated */
export function drawGone({ removed, room }) {
  write("gone-title", t(removed ? "loss.removed" : "loss.left"));
  write("gone-detail", t(removed ? "loss.removed_detail" : "loss.left_detail"));
  show({ rejoin: !removed && !room.guest });
}
