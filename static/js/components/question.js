import { byId, write } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

/**
 * Asks before something that cannot be undone. Escape means no, and the focus goes back.
 * @param {"resign" | "leave" | "leave_round" | "remove_guest" | "remove_guest_round" | "close" | "close_round"
 *   | "reset_count" | "delete_account" | "forget" | "end_tournament" | "delete_tournament" | "remove_player"
 *   | "remove_players" | "reset_progress" | "delete_series" | "replace_place" | "adopt"} topic
 * @param {import("../lib/i18n.js").Values} [values]
 * @param {Node[]} [more] What else to show before the buttons.
 * @returns {Promise<boolean>}
 */
export function ask(topic, values, more = []) {
  const dialog = byId("question", HTMLDialogElement);
  for (const part of /** @type {const} */ (["title", "detail", "yes"]))
    write(`question-${part}`, t(`ask.${topic}.${part}`, values));
  write("question-no", t(topic === "adopt" ? "ask.adopt.no" : "site.cancel"));
  byId("question-yes").className = topic === "adopt" ? "primary" : "danger";
  byId("question-more").replaceChildren(...more);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
