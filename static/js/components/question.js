import { byId } from "../lib/dom.js";

/**
 * Asks before something that cannot be undone. Escape means no, and the focus goes back.
 * @param {string} title
 * @param {string} detail
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function ask(title, detail, yes) {
  const dialog = byId("question", HTMLDialogElement);
  byId("question-title").textContent = title;
  byId("question-detail").textContent = detail;
  byId("question-yes").textContent = yes;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
