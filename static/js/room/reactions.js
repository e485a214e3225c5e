// What the players say to each other.

import { byId } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { MARKS } from "../lib/notation.js";
import { preferences } from "../lib/preferences.js";
import { timeUntil } from "../lib/server-time.js";
import { loadAny, save } from "../lib/storage.js";
import { playerOf, standingOf } from "./seats.js";

/** @import { Command, Room, SeatedRoom } from "../lib/api.js" */

/** For a spectator, one that was made while this page was cut off for longer is no news. */
const FRESH_MS = 15_000;
const SHOWN_MS = 4_000;
const ROOMS_REMEMBERED = 50;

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
 * @param {SeatedRoom | undefined} before
 * @param {SeatedRoom} now
 * @param {(words: string) => void} show
 * @returns {string} What has just been said, or "".
 */
export function showReactions(before, now, show) {
  const words = reactionWords(before, now);
  if (words || (before && afterRound(now.room) !== afterRound(before.room))) {
    clearTimeout(timer);
    show(words);
    if (words) timer = setTimeout(() => show(""), SHOWN_MS);
  }
  return words;
}

/**
 * @param {SeatedRoom | undefined} before
 * @param {SeatedRoom} now
 */
function reactionWords(before, now) {
  const { own, names } = standingOf(now);
  const lines = MARKS.map((mark) => {
    const was = before && playerOf(before.room, mark);
    const said = playerOf(now.room, mark)?.reaction;
    if (!said || said.at === was?.reaction?.at) return "";
    const isFresh = was && (timeUntil(said.at) ?? 0) >= -FRESH_MS;
    const isUnseen = own && mark !== own && noteSeen(now.room.code, said.at);
    if (!isFresh && !isUnseen) return "";
    const reaction = t(`reaction.${said.kind}`);
    if (mark === own) return t("reaction.you_say", { reaction });
    return preferences().reactions ? t("reaction.they_say", { name: names[mark], reaction }) : "";
  });
  return lines.join(" ").trim();
}

/**
 * Remembers the opponent's last reaction in a room, and gives whether this browser had not seen it.
 * @param {string} code
 * @param {string} at
 */
function noteSeen(code, at) {
  const seen = loadAny("reactions");
  const newestFirst = Object.keys(seen).sort((a, b) => String(seen[b]).localeCompare(String(seen[a])));
  const forgotten = newestFirst.slice(ROOMS_REMEMBERED).map((old) => [old, undefined]);
  save("reactions", { ...Object.fromEntries(forgotten), [code]: at });
  return seen[code] !== at;
}
