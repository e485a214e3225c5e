import { t } from "../lib/i18n.js";
import { MARKS } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { playerOf, standingOf } from "./seats.js";

/** @import { SeatedRoom } from "../lib/api.js" */

/** One that was made while this page was cut off for longer is no news. */
const FRESH_MS = 15_000;

/**
 * What has just been said, or "". A page's first state has nothing new, so a reload shows none again.
 * @param {SeatedRoom | undefined} before
 * @param {SeatedRoom} now
 * @param {import("./clock.js").MoveClock} clock
 */
export function reactionWords(before, now, clock) {
  const { own, names } = standingOf(now);
  const lines = MARKS.map((mark) => {
    const [was, said] = [before && playerOf(before.room, mark), playerOf(now.room, mark)?.reaction];
    if (!was || !said || said.at === was.reaction?.at || clock.since(said.at) > FRESH_MS) return "";
    const reaction = t(`reaction.${said.kind}`);
    if (mark === own) return t("reaction.you_say", { reaction });
    return preferences().reactions ? t("reaction.they_say", { name: names[mark], reaction }) : "";
  });
  return lines.join(" ").trim();
}
