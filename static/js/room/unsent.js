// Commands that the server has not answered, kept on the device so that leaving a page does not lose them.

import { api } from "../lib/api.js";
import { notify } from "../lib/feedback.js";
import { isolated, t } from "../lib/i18n.js";
import { Problem, asProblem, isProblem } from "../lib/problem.js";
import { loadAny, save } from "../lib/storage.js";
import { hasTakenEffect } from "./seats.js";

/** @import { Command } from "../lib/api.js" */

/** An older command may no longer be what the player wants. */
const LIFETIME_MS = 10 * 60_000;

/** The room whose own page this is, and which sends its own commands. */
let ownRoom = "";

/** @param {Command} command */
export const hasExpired = ({ at }) => !(Date.now() - Number(at) < LIFETIME_MS);

/**
 * @param {string} code
 * @param {Command[]} commands All that wait for this room.
 */
export function keepUnsent(code, commands) {
  save("unsent", { [code]: commands.length > 0 ? commands : undefined });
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
    for (const command of unsentFor(code)) {
      const problem = await deliver(code, command);
      if (problem && /^(offline|unavailable|bad_answer|wait_)/.test(problem.code)) {
        return notify(t("unsent.waiting", { code: isolated(code) }));
      }
      if (problem) notify(t("unsent.refused", { code: isolated(code), reason: problem.message }));
    }
    keepUnsent(code, []);
    dispatchEvent(new Event("leftovers-sent"));
  }
}

/**
 * @param {string} code
 * @param {Command} command
 * @returns {Promise<Problem | void>} What stopped it, unless it has done its work after all.
 */
async function deliver(code, command) {
  try {
    if (hasTakenEffect(command, await api("GET", `/rooms/${code}`))) return;
    if (hasExpired(command)) return new Problem("expired");
    await api("POST", `/rooms/${code}/commands`, command);
  } catch (error) {
    if (!(command.type === "close" && isProblem(error, "room_closed"))) return asProblem(error);
  }
}

/**
 * @param {string} code
 * @returns {Command[]}
 */
function unsentFor(code) {
  const commands = loadAny("unsent")[code];
  return Array.isArray(commands) ? commands.filter((command) => typeof command?.type === "string") : [];
}
