// The screens for a room that is over, or that one has gone from.

import { base, byId, show, write } from "../lib/dom.js";
import { isKey, t } from "../lib/i18n.js";
import { markOf } from "./seats.js";

/** @import { ClosedRoom, SeatedRoom } from "../lib/api.js" */

/** @param {import("../lib/problem.js").Problem} problem */
export function drawEnded({ code, message, values, closed }) {
  const { next } = values;
  const game = closed?.result?.game;
  if (code === "tournament_ended") write("ended-title", t("tournament.ended"));
  else write("ended-title", t(code === "room_closed" ? "ended.closed" : "ended.missing"));
  write("ended-detail", code === "room_closed" ? reasonWords(closed) : message);
  write("ended-result", closed?.result ? resultWords(closed, closed.result) : "");
  show({ follow: next, "ended-ways": !next, "ended-result": closed?.result, "last-replay": game });
  byId("follow", HTMLAnchorElement).href = `${base}/r/${next}`;
  byId("last-replay", HTMLAnchorElement).href = `${base}/games/${game}#as=${closed && markOf(closed)}`;
}

/** @param {ClosedRoom} [closed] */
function reasonWords(closed) {
  const key = `ended.reason.${closed?.reason === "host" && closed.you === "host" ? "you" : closed?.reason}`;
  return `${closed?.removed ? `${t("loss.removed")}. ` : ""}${t(isKey(key) ? key : "ended.closed_detail")}`;
}

/** @type {(closed: ClosedRoom, result: NonNullable<ClosedRoom["result"]>) => string} */
function resultWords(closed, { winner, cause }) {
  const own = markOf(closed);
  if (!winner || !own) return t(`ended.result.${winner ?? "draw"}`);
  return t(`ended.${cause === "left" ? "left" : "result"}.${winner === own ? "won" : "lost"}`);
}

/** @param {SeatedRoom} seated */
export function drawGone({ removed, room }) {
  write("gone-title", t(removed ? "loss.removed" : "loss.left"));
  const round = removed && room.host_forfeit ? t("loss.your_win") : "";
  write("gone-detail", `${round} ${t(removed ? "loss.removed_detail" : "loss.left_detail")}`.trim());
  show({ rejoin: !removed && !room.guest });
}
