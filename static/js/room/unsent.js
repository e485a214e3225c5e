// Commands that the server has not answered, kept on the device so that leaving a page does not lose them.

import { api } from "../lib/api.js";
import { notify } from "../lib/feedback.js";
import { isolated, t } from "../lib/i18n.js";
import { asProblem } from "../lib/problem.js";
import { loadAny, save } from "../lib/storage.js";

/** @import { Command } from "../lib/api.js" */

/** An older command may no longer be what the player wants. */
const LIFETIME_MS = 10 * 60_000;

/** The room whose own page this is, and which sends its own commands. */
let ownRoom = "";

/**
 * @param {string} code
 * @param {Command[]} commands All that wait for this room.
 */
export function keepUnsent(code, commands) {
  save("unsent", { [code]: commands.length > 0 ? { commands, at: Date.now() } : undefined });
}

/**
 * What an earlier page left for the room that this page shows.
 * @param {string} code
 */
export function claimUnsent(code) {
  ownRoom = code;
  return unsentFor(code);
}

/** Sends what was left for any other room. */
export async function sendLeftovers() {
  for (const code of Object.keys(loadAny("unsent")).filter((code) => code !== ownRoom && /^\w{6}$/.test(code))) {
    try {
      for (const command of unsentFor(code)) await api("POST", `/rooms/${code}/commands`, command);
    } catch (error) {
      // Any other refusal is the room's answer: it has taken the command already, or has moved on.
      if (/^(offline|unavailable|bad_answer|wait_)/.test(asProblem(error).code)) {
        return notify(t("unsent.waiting", { code: isolated(code) }));
      }
    }
    keepUnsent(code, []);
  }
}

/**
 * @param {string} code
 * @returns {Command[]}
 */
function unsentFor(code) {
  const { commands, at } = /** @type {{ commands?: unknown, at?: unknown }} */ (loadAny("unsent")[code] ?? {});
  if (!Array.isArray(commands) || !commands.every((command) => typeof command?.type === "string")) return [];
  if (Date.now() - Number(at) < LIFETIME_MS) return commands;
  keepUnsent(code, []);
  notify(t("unsent.dropped", { code: isolated(code) }));
  return [];
}
