// The waiting room, and links that are handed to someone.

import { base, byId, onClick } from "../lib/dom.js";
import { tell } from "../lib/status.js";
import { ruleWords } from "../lib/words.js";

const link = byId("link", HTMLInputElement);

/** @param {import("../lib/api.js").Room} room */
export function showInvitation({ code, rule }) {
  const site = document.documentElement.dataset.publicUrl || location.origin + base;
  if (link.value) return;
  link.value = `${site}/r/${code}`;
  byId("waiting-rule").textContent = ruleWords(rule);
  byId("code").textContent = code;
  byId("code").setAttribute("aria-label", `Room code: ${[...code].join(", ")}`);
  byId("qr", HTMLImageElement).src = `${base}/r/${code}/qr.svg?origin=${encodeURIComponent(location.origin)}`;
  byId("local-only").hidden = !/^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$|\.localhost$/.test(
    new URL(site).hostname,
  );
}

/**
 * Says "Copied" only when it was. On plain http there is no clipboard, but the older command may work.
 * @param {HTMLInputElement} field
 * @param {HTMLElement} outcome
 */
export async function copy(field, outcome) {
  const button = /** @type {HTMLElement} */ (document.activeElement);
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    field.focus();
    field.select();
    if (!document.execCommand("copy")) return tell(outcome, "The link is selected. Copy it from there.");
    button.focus();
  }
  tell(outcome, "Copied.");
}

byId("share").hidden = !navigator.share;
byId("copy").classList.toggle("primary", !navigator.share);
onClick("copy", () => copy(link, byId("copied")));
onClick("share", async () => {
  try {
    await navigator.share({ title: "Noughts", text: "Join my game of tic-tac-toe", url: link.value });
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) await copy(link, byId("copied"));
  }
});
