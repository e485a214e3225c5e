// The host's screen while the room waits for a guest.

import { copy, share } from "../components/share.js";
import { base, byId, onClick, show, siteUrl, write } from "../lib/dom.js";
import { isolated, listOf, t } from "../lib/i18n.js";
import { ruleWords } from "../lib/words.js";
import { farewellWords } from "./changes.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$|\.localhost$/;
/** What to type. A browser finds the scheme by itself, unless it is https on a port of its own. */
const address = /^https:\/\/[^/]+:\d+/.test(siteUrl) ? siteUrl : siteUrl.replace(/^https?:\/\//, "");

/** @param {string} code */
const linkTo = (code) => `${siteUrl}/r/${code}`;

/** @param {string} code */
export const shareRoom = (code) => share("room", linkTo(code), t("invite.message", { address, code }));

/**
 * @param {import("../lib/api.js").Room} room
 * @param {string} [lastGuest]
 */
export function drawInvitation(room, lastGuest) {
  const { code, follows } = room;
  const farewell = follows ? t("offer.kept") : farewellWords(room, lastGuest);
  show({ farewell, "local-only": LOOPBACK.test(new URL(siteUrl).hostname), share: "share" in navigator });
  write("farewell", farewell);
  write("where", t("invite.where", { address: isolated(address) }));
  write("waiting-rule", ruleWords(room, "x"));
  if (byId("code").textContent === code) return;
  write("code", code);
  byId("code").setAttribute("aria-label", t("invite.code", { letters: listOf([...code]) }));
  byId("link", HTMLInputElement).value = linkTo(code);
  byId("qr", HTMLImageElement).src = `${base}/r/${code}/qr.svg?origin=${encodeURIComponent(location.origin)}`;
}

byId("copy").classList.toggle("primary", !("share" in navigator));
onClick("copy", () => copy("link", "copied"));
onClick("share", () => shareRoom(byId("code").textContent ?? ""));
