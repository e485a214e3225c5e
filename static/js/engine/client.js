// The Rust engine, which holds every rule. A line is a game or a position, and any moves after it.

import { showTrouble } from "../lib/feedback.js";
import { isolated, t } from "../lib/i18n.js";
import { Problem } from "../lib/problem.js";
import { keepForOffline } from "../local/offline.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @typedef {{ origin: string, first: Mark, moves: string[], position: string, size: number, winLength: number,
 *   turn: Mark, status: "playing" | "x_won" | "o_won" | "draw", marks: Record<string, Mark>, line: string[],
 *   isDead: boolean, threatLines: import("../components/pen.js").Threat[] }} View
 * @typedef {{ value: string | null, squares: Record<string, string> }} Solution
 * @typedef {"missed_line" | "missed_block" | "missed_fork" | "allowed_fork" | "missed_win" | "allowed_win"} Kind
 * @typedef {{ ply: number, square: string, kind: Kind, better: string[], mark: Mark, position: string, played: string,
 *   best: string, best_move: string }} Mistake `position` is the one before it.
 * @typedef {Mistake & { follows: string[], instead: string[], threats: string[] }} Explained
 * @typedef {{ right: number, choices: number }} Accuracy
 * @typedef {{ accuracy: Record<Mark, Accuracy>, mistakes: Mistake[] }} Review
 * @typedef {{ game: string, goal: number }} Puzzle The goal is the moves to win in, or 0 to hold.
 */

/** @type {((json: string) => void)[]} */
const waiting = [];
/** @type {Worker | undefined} Started by the first request, so that a page which asks nothing downloads nothing. */
let worker;

/** If the engine cannot load, the page says so, and no request is ever answered. */
function start() {
  const fail = () => showTrouble(t("error.no_engine"));
  const started = new Worker(new URL("./worker.js", import.meta.url));
  started.addEventListener("message", ({ data }) => (data === undefined ? fail() : waiting.shift()?.(data)));
  started.addEventListener("error", fail);
  keepForOffline();
  return started;
}

/**
 * @param {(string | number)[]} request
 * @returns {Promise<any>}
 */
async function ask(...request) {
  (worker ??= start()).postMessage(request.join("|"));
  const answer = JSON.parse(await new Promise((resolve) => waiting.push(resolve)));
  if (!answer?.error) return answer;
  const { character = 0, ...values } = answer.values;
  throw new Problem(`line.${answer.code}`, { ...values, character: isolated(printable(character)) });
}

/** @param {number} codePoint */
function printable(codePoint) {
  const character = String.fromCodePoint(codePoint);
  return /[\p{C}\p{Z}\p{M}]/u.test(character)
    ? `U+${codePoint.toString(16).toUpperCase().padStart(4, "0")}`
    : character;
}

export const engine = {
  /** Fetches it now, for a page that must go on working if the network goes. */
  load: () => void (worker ??= start()),
  /** @type {(line: string) => Promise<View>} */
  view: (line) => ask("view", line),
  /** @type {(line: string) => Promise<Solution>} */
  solve: (line) => ask("solve", line),
  /** @type {(line: string, opponent: string) => Promise<string | null>} */
  choose: (line, opponent) => ask("choose", line, opponent, crypto.getRandomValues(new Uint32Array(1))[0]),
  /** @type {(line: string) => Promise<Review>} */
  review: (line) => ask("review", line),
  /** @type {(line: string) => Promise<Explained | null>} The line's last move, if that is a mistake. */
  explain: (line) => ask("explain", line),
  /** @type {(size: number) => Promise<number[]>} */
  goals: (size) => ask("goals", size),
  /** @type {(size: number, goal: number, seed: number) => Promise<Puzzle>} */
  puzzle: (size, goal, seed) => ask("puzzle", size, goal, seed),
  /** @type {(day: number) => Promise<Puzzle>} */
  daily: (day) => ask("daily", day),
};

/**
 * The line of a view, up to so many moves.
 * @param {View} view
 * @param {number} [moves]
 */
export const lineOf = (view, moves) => [view.origin, ...view.moves.slice(0, moves)].join("-");

/** @type {(view: View) => Mark | undefined} */
export const winnerOf = (view) => (view.status === "x_won" ? "x" : view.status === "o_won" ? "o" : undefined);

/** @type {(view: View) => import("../lib/words.js").Standing["result"]} */
export const resultOf = (view) => (view.status === "playing" ? null : { winner: winnerOf(view), line: view.line });

/** @type {(view: View) => import("../components/pen.js").Scene} */
export const sceneOfView = (view) => ({ ...view, last: view.moves.at(-1) });
