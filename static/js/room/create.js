import { api } from "../lib/api.js";

/**
 * @param {Record<string, string>} choices The fields of the `rule` macro.
 * @param {string} [follows]
 * @returns {Promise<import("../lib/api.js").SeatedRoom>}
 */
export function createRoom({ size, starter, move_seconds }, follows) {
  return api("POST", "/rooms", { size: Number(size), starter, move_seconds: Number(move_seconds) || null, follows });
}
