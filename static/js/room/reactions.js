// What the players say to each other.

import { byId } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { MARKS } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { timeUntil } from "../lib/server-time.js";
import { playerOf, standingOf } from "./seats.js";

/** @import { Command, Room, SeatedRoom } from "../lib/api.js" */

/** One that was made while this page was cut off for longer is no news. */
const FRESH_MS = 15_000;
const SHOWN_MS = 4_000;

let timer = 0;

/** @param {(command: Command) => void} send */
export function listenToReactions(send) {
  for (const button of byId("reactions").querySelectorAll("button")) {
    button.addEventListener("click", () => send({ type: "react", reaction: button.value }));
  }
}

/** @param {Room} room */
const afterRound = ({ result, host, guest, next }) => [result?.game, host.rematch, guest?.rematch, next?.code].join();

/**
 * Keeps what has just been said on show for a few seconds, or until a result or an offer needs its place.
 * @param {SeatedRoom | undefined} before A page's first state has nothing new, so a reload shows none again.
 * @param {SeatedRoom} now
 * @param {(words: string) => void} show
 * @returns {string} What has just been said, or "".
 */
export function showReactions(before, now, show) {
  const words = before ? reactionWords(before, now) : "";
  if (words || (before && afterRound(now.room) !== afterRound(before.room))) {
    clearTimeout(timer);
    show(words);
    if (words) timer = setTimeout(() => show(""), SHOWN_MS);
  }
  return words;
}

/**
 * @param {SeatedRoom} before
 * @param {SeatedRoom} now
 */
function reactionWords(before, now) {
  const { own, names } = standingOf(now);
  const lines = MARKS.map((mark) => {
    const was = playerOf(before.room, mark);
    const said = playerOf(now.room, mark)?.reaction;
    if (!was || !said || said.at === was.reaction?.at || (timeUntil(said.at) ?? 0) < -FRESH_MS) return "";
    const reaction = t(`reaction.${said.kind}`);
    if (mark === own) return t("reaction.you_say", { reaction });
    return preferences().reactions ? t("reaction.they_say", { name: names[mark], reaction }) : "";
  });
  return lines.join(" ").trim();
}
