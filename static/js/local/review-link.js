import { lineOf } from "../engine/client.js";
import { base, byId } from "../lib/dom.js";

/**
 * Offers Review once the game has ended.
 * @param {import("../engine/client.js").View} view
 */
export function showReviewLink(view) {
  const link = byId("review", HTMLAnchorElement);
  link.hidden = view.status === "playing";
  link.href = `${base}/analysis#${lineOf(view)}`;
}
