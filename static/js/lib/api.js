// The HTTP API, and the shapes that it gives.

import { base } from "./dom.js";
import { Problem } from "./problem.js";
import { estimateServerTime } from "./server-time.js";

/**
 * @typedef {"x" | "o"} Mark
 * @typedef {{ email: string, name: string }} Account
 * @typedef {{ size: number, win_length: number, starter: "host" | "guest" | "alternate",
 *   move_seconds: number | null }} Rule
 * @typedef {{ kind: "hi" | "nice" | "oops" | "good_game", at: string }} Reaction
 * @typedef {{ name: string, mark: Mark, online: boolean, wins: number, rematch: boolean,
 *   reaction: Reaction | null }} Player
 * @typedef {{ winner: Mark | null, cause: string, line: string[], game: string }} Result
 * @typedef {{ rule: Rule, first: Mark, moves: string[], result: Result | null }} Round
 * @typedef {Round & { code: string, version: number, status: string, round: number, host: Player,
 *   guest: Player | null, draws: number, spectators: number, turn: Mark | null, changed_at: string,
 *   deadline: string | null, deadline_extended?: true, can_claim_draw: boolean, draws_running: number,
 *   next: { code: string, rule: Rule } | null, follows?: string, forfeit?: string, guest_removed?: true,
 *   tournament?: string, closes_at: string, earlier_forfeit?: string, host_forfeit?: string }} Room
 * @typedef {{ you: "host" | "guest" | "spectator", held_by_cookie?: true, removed?: true, seat_moved?: true }} Place
 * @typedef {Place & { room: Room }} SeatedRoom
 * @typedef {Place & { reason: string | null, result: { winner: Mark | null, cause: string, game: string | null }
 *   | null }} ClosedRoom
 * @typedef {{ type: string, round?: number, ply?: number, square?: string, want?: boolean, reaction?: string,
 *   at?: number }} Command
 *   `at` is when the player gave it, which the server ignores.
 * @typedef {{ name: string | null, player?: string }} Side
 * @typedef {Round & { id: string, host: Side, guest: Side, result: Result, finished_at: string,
 *   your_mark?: Mark }} Game
 * @typedef {{ number: number, form: ("win" | "draw" | "loss")[], room: string | null, guest: boolean,
 *   seat_link?: true }} Details
 * @typedef {{ id: string, name: string, rank: number, points: number, wins: number, draws: number, losses: number,
 *   state: "ready" | "playing" | "paused" | "away", details?: Details }} Entrant
 * @typedef {{ id: string, points: number, games: number }} RemovedPlayer
 * @typedef {{ code: string, version: number, title: string, status: "waiting" | "playing" | "finishing" | "finished",
 *   untitled?: true, series_number: number, next: { code: string } | null, upcoming: { code: string } | null,
 *   locked: boolean, created_at: string, ends_at: string | null, paused_at: string | null, player_count: number,
 *   playing_count: number, ready_count: number, players: Entrant[], removed?: RemovedPlayer[], rule: { size: number,
 *   win_length: number, minutes: number, move_seconds: number, names: "own" | "generated" } }} Tournament
 * @typedef {{ you: { organiser: boolean, player: string | null, room: string | null, removed?: true, site_full?: true,
 *   name_withheld?: true, renamed?: true, known_as?: string }, tournament: Tournament }} YourTournament
 * @typedef {{ tournaments: YourTournament[], players: { name: string, ids: string[] }[] }} Series
 */

const REQUEST_TIMEOUT = 15_000;

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 * @throws {Problem}
 */
export async function api(method, path, body) {
  // Any mail or name that comes of it is then in the page's language.
  const headers = { "content-type": "application/json", "accept-language": document.documentElement.lang };
  const request = { method, body: JSON.stringify(body), headers };
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), REQUEST_TIMEOUT);
  try {
    return await jsonOf(await send(path, { ...request, signal: abort.signal }));
  } finally {
    clearTimeout(timer);
  }
}

/**
 * A request that the server may leave waiting.
 * @param {string} path
 * @param {AbortSignal} signal
 */
export const longPoll = async (path, signal) => jsonOf(await send(path, { signal }));

/**
 * A file from the API, however long it takes.
 * @param {string} path
 */
export const download = async (path) => (await send(path, {})).blob().catch(offline);

/**
 * @param {string} path
 * @param {RequestInit} request
 */
async function send(path, request) {
  const response = await fetch(`${base}/api/v1${path}`, request).catch(offline);
  estimateServerTime(response.headers.get("date"));
  if (response.ok) {
    dispatchEvent(new Event("reachable"));
    return response;
  }
  const { code, next = "", closed, error_codes = {} } = (await jsonOf(response)) ?? {};
  if (!code) throw new Problem("bad_answer", { status: response.status });
  if (code === "rate_limited") throw rateLimited(Number(response.headers.get("retry-after")));
  const fields = Object.entries(error_codes).map(([field, code]) => [field, new Problem(code)]);
  throw Object.assign(new Problem(code, { next }, Object.fromEntries(fields)), { closed });
}

/** @param {Response} response */
async function jsonOf(response) {
  const text = await response.text().catch(offline);
  try {
    return JSON.parse(text || "null");
  } catch {
    // A page from a proxy or a captive portal.
    throw new Problem("bad_answer", { status: response.status });
  }
}

/** @param {number} seconds */
function rateLimited(seconds) {
  if (seconds <= 90) return new Problem("wait_seconds", { count: seconds });
  return new Problem("wait_minutes", { count: Math.ceil(seconds / 60) });
}

/** @returns {never} */
function offline() {
  throw new Problem("offline");
}
