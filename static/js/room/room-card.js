// An open room in the home page's list.

import { card } from "../components/card.js";
import { isolated, relativeTime, t } from "../lib/i18n.js";
import { other, sceneOf } from "../lib/notation.js";
import { headline } from "../lib/words.js";
import { markOf, playerOf, standingOf } from "./seats.js";

/** @import { SeatedRoom } from "../lib/api.js" */

const DAY_MS = 86_400_000;
const WARNING_MS = 2 * DAY_MS;

/** @param {SeatedRoom} seated */
export const isYourTurn = (seated) => seated.room.turn === markOf(seated);

/**
 * @param {SeatedRoom} seated
 * @param {string} now The server's time.
 */
export function roomCard(seated, now) {
  const { room } = seated;
  const own = markOf(seated) ?? "x";
  const you = playerOf(room, own);
  const opponent = playerOf(room, other(own));
  const idle = Date.parse(now) - Date.parse(room.changed_at);
  const left = Date.parse(room.closes_at) - Date.parse(now);
  const closing = left < WARNING_MS ? t("home.closing", { when: relativeTime(left) }) : "";
  const common = { path: `/r/${room.code}`, scene: sceneOf(room), warning: closing };
  if (!you || !opponent) {
    return card({ ...common, title: t("room.named", { code: isolated(room.code) }), lines: [t("turn.no_guest")] });
  }
  const { text } = headline(standingOf(seated));
  const lead = you.wins > opponent.wins ? "ahead" : you.wins < opponent.wins ? "behind" : "level";
  const score =
    you.wins + opponent.wins > 0 ? t(`home.${lead}`, { score: isolated(`${you.wins}–${opponent.wins}`) }) : "";
  const offer = opponent.rematch ? t("home.asks_again") : room.next && own === "o" ? t("home.offers") : "";
  const badge = isYourTurn(seated) ? text : offer;
  const changed = idle < 60_000 ? t("home.just_now") : t("home.changed", { when: relativeTime(-idle) });
  return card({ ...common, title: isolated(opponent.name), badge, lines: [badge ? "" : text, score, changed] });
}
