// The HTTP API, and the shapes that it gives.

import { base } from "./dom.js";

/**
 * @typedef {"x" | "o"} Mark
 * @typedef {"host" | "guest" | "spectator"} Seat
 * @typedef {{ email: string, name: string }} Account
 * @typedef {{ size: number, win_length: number, starter: "host" | "guest" | "alternate" }} Rule
 * @typedef {{ name: string, mark: Mark, online: boolean, wins: number, rematch: boolean }} Player
 * @typedef {{ winner: Mark | null, reason: string, line: string[], game: string }} Result
 * @typedef {{ rule: Rule, first: Mark, moves: string[] }} Round
 * @typedef {Round & { code: string, version: number, status: string, round: number, host: Player,
 *   guest: Player | null, draws: number, spectators: number, turn: Mark | null, result: Result | null }} Room
 * @typedef {{ you: Seat, room: Room }} SeatedRoom
 * @typedef {Round & { id: string, host: { name: string | null }, guest: { name: string | null },
 *   result: Result, finished_at: string, your_mark?: Mark }} Game
 */

const REQUEST_TIMEOUT = 15_000;

/** A refusal by the server, or with the code `offline`, a failure to get any answer. */
export class Problem extends Error {
  /**
   * @param {string} code
   * @param {string} detail
   * @param {Record<string, string>} [errors] What is wrong with each field.
   */
  constructor(code, detail, errors = {}) {
    super(detail);
    this.code = code;
    this.errors = errors;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 * @throws {Problem}
 */
export async function api(method, path, body) {
  let response, json;
  try {
    response = await fetch(`${base}/api/v1${path}`, {
      method,
      headers: body ? { "content-type": "application/json" } : {},
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(REQUEST_TIMEOUT),
    });
    json = JSON.parse((await response.text()) || "null");
  } catch {
    // No answer, or a page from a proxy or a captive portal.
    response = undefined;
  }
  if (response?.ok) return json;
  if (json?.code) throw new Problem(json.code, json.detail, json.errors);
  throw new Problem("offline", "The site cannot be reached. Check your connection, and try again.");
}

/** @returns {Promise<Account | null>} */
export async function currentAccount() {
  return (await api("GET", "/session")).account;
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 * @returns {error is Problem}
 */
export function isProblem(error, ...codes) {
  return error instanceof Problem && (codes.length === 0 || codes.includes(error.code));
}
