import { byId, element } from "./dom.js";

const KEPT = 20;

/**
 * Tells a screen reader. Each message is a new line of the one status region, so that none replaces
 * another that has not been read yet.
 * @param {string} message
 */
export function announce(message) {
  const region = byId("status");
  region.append(element("p", {}, message));
  if (region.childElementCount > KEPT) region.firstElementChild?.remove();
}

/**
 * Shows a message in a paragraph, and announces it.
 * @param {Element} paragraph
 * @param {string} message
 */
export function tell(paragraph, message) {
  paragraph.textContent = message;
  if (message) announce(message);
}

/** @param {string} message What is wrong with the page as a whole, or "" once nothing is. */
export function showTrouble(message) {
  const notice = byId("trouble");
  notice.hidden = !message;
  if (notice.textContent !== message) tell(notice, message);
}
