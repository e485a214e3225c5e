// Handing a link to someone. A page that uses this includes the `link_dialog` macro.

import { byId, onClick, show, write } from "../lib/dom.js";
import { tell } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";

/** @typedef {"game" | "position" | "room" | "seat" | "guest_seat" | "tournament" | "place" | "turn"} Kind */

/**
 * Opens the device's own way of sharing, or else shows the link.
 * @param {Kind} kind
 * @param {string} url
 * @param {string} text
 * @param {string} [toCopy] What is shown in its place.
 */
export async function share(kind, url, text, toCopy = url) {
  if (!navigator.share) return showLink(kind, { url: toCopy });
  try {
    await navigator.share({ text, url });
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) showLink(kind, { url: toCopy });
  }
}

/**
 * @param {Kind} kind
 * @param {{url: string, qr?: string | null}} link With its QR code in SVG, if it has one.
 * @param {import("../lib/i18n.js").Values} [values] For its title.
 */
export function showLink(kind, { url, qr }, values) {
  const image = qr && new DOMParser().parseFromString(qr, "image/svg+xml").documentElement;
  byId("link-qr").replaceChildren(image || "");
  show({ "link-qr": image });
  write("link-title", t(`link.${kind}.title`, values));
  write("link-detail", t(`link.${kind}.detail`));
  write("link-copied", "");
  byId("link-url", HTMLInputElement).value = url;
  byId("link-dialog", HTMLDialogElement).showModal();
}

/**
 * Says "Copied" only when it was. On plain http there is no clipboard, but the older command may work.
 * @param {string} fieldId
 * @param {string} outcomeId
 */
export async function copy(fieldId, outcomeId) {
  const field = byId(fieldId, HTMLInputElement);
  const button = /** @type {HTMLElement} */ (document.activeElement);
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    field.focus();
    field.select();
    if (!document.execCommand("copy")) return tell(outcomeId, t("link.selected"));
    button.focus();
  }
  tell(outcomeId, t("link.copied"));
}

onClick("link-copy", () => copy("link-url", "link-copied"));
