// The host's screen while the room waits for a guest.

import { address, drawCode } from "../components/invitation.js";
import { copy, share } from "../components/share.js";
import { byId, onClick, show, siteUrl, write } from "../lib/dom.js";
import { isolated, t } from "../lib/i18n.js";
import { ruleWords } from "../lib/words.js";
import { farewellWords } from "./changes.js";

/** @param {string} code */
const linkTo = (code) => `${siteUrl}/r/${code}`;

/** @param {string} code */
export const shareRoom = (code) => share("room", linkTo(code), t("invite.message", { address, code }));

/** @param {string} code */
export function tellTheirTurn(code) {
  const message = t("room.nudge_message");
  return share("turn", linkTo(code), message, `${message} ${linkTo(code)}`);
}

/**
 * @param {import("../lib/api.js").Room} room
 * @param {string} [lastGuest]
 */
export function drawInvitation(room, lastGuest) {
  const { code, follows } = room;
  const farewell = follows ? t("offer.kept") : farewellWords(room, lastGuest);
  show({ farewell, share: "share" in navigator });
  write("farewell", farewell);
  write("where", t("invite.where", { address: isolated(address) }));
  write("waiting-rule", ruleWords(room, "x"));
  drawCode(code, `/r/${code}`);
  byId("link", HTMLInputElement).value = linkTo(code);
}

byId("copy").classList.toggle("primary", !("share" in navigator));
onClick("copy", () => copy("link", "copied"));
onClick("share", () => shareRoom(byId("code").textContent ?? ""));
