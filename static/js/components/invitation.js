// Where to go and what to type, to join a room or a tournament.

import { base, byId, isLocal, show, siteUrl, write } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

/** What to type. A browser finds the scheme by itself, unless it is https on a port of its own. */
export const address = /^https:\/\/[^/]+:\d+/.test(siteUrl) ? siteUrl : siteUrl.replace(/^https?:\/\//, "");

/**
 * Fills in `#code` and `#qr`, and shows `#local-only` if no other device can follow them.
 * @param {string} code
 * @param {string} path Of the page that it leads to.
 */
export function drawCode(code, path) {
  if (byId("code").textContent === code) return;
  write("code", code);
  show({ "local-only": isLocal(siteUrl) });
  byId("code").setAttribute("aria-label", t("invite.code", { letters: [...code].join(", ") }));
  byId("qr", HTMLImageElement).src = `${base}${path}/qr.svg?origin=${encodeURIComponent(location.origin)}`;
}
