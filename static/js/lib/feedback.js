// What the player is told: aloud by the status region, and in a banner that floats, so that nothing moves.

import { byId, element, write } from "./dom.js";
import { asProblem } from "./problem.js";

const ANNOUNCEMENTS_KEPT = 20;
const NOTICE_MS = 5_000;
const LONGEST_RETRY_MS = 10_000;

let noticeTimer = 0;

/**
 * Tells a screen reader. Each message is a new line of the one status region, so that none replaces
 * another that has not been read yet.
 * @param {string} message
 */
export function announce(message) {
  const region = byId("status");
  region.append(element("p", {}, message));
  if (region.childElementCount > ANNOUNCEMENTS_KEPT) region.firstElementChild?.remove();
}

/**
 * Shows a message in an element, and announces it.
 * @param {string | Element} target
 * @param {string} message
 */
export function tell(target, message) {
  write(target, message);
  if (message) announce(message);
}

/** @param {string} message A refusal or a piece of news, which everyone gets for a few seconds. */
export function notify(message) {
  tell("notice", message);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(clearNotice, NOTICE_MS);
}

/** @param {unknown} error Why what the player asked for has failed. */
export function notifyProblem(error) {
  notify(asProblem(error).message);
}

export function clearNotice() {
  write("notice", "");
}

/** @param {string} message What is wrong with the page as a whole, or "" once nothing is. */
export function showTrouble(message) {
  const before = byId("trouble").textContent;
  write("trouble", message);
  if (message && byId("trouble").textContent !== before) announce(message);
}

/** @param {string} message What is on its way to the server, or "". It shows only if that takes a moment. */
export function showWaiting(message) {
  write("waiting", message);
}

/**
 * Loads what a page needs. While that fails, it says why and tries again.
 * @template T
 * @param {() => Promise<T>} load
 * @returns {Promise<T>}
 */
export async function keepTrying(load) {
  for (let wait = 1_000; ; wait = Math.min(2 * wait, LONGEST_RETRY_MS)) {
    try {
      const loaded = await load();
      if (wait > 1_000) showTrouble("");
      return loaded;
    } catch (error) {
      showTrouble(asProblem(error).message);
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
}
