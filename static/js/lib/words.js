// A game in words, whether it is played in a room or on this device.

import { isolated, listOf, t } from "./i18n.js";
import { MARKS, letter, other } from "./notation.js";

/**
 * @import { Mark, Room, Rule } from "./api.js"
 * @typedef {object} Standing
 * @property {Record<Mark, string>} names
 * @property {Mark} [own] The side of the one person at this screen, if there is just one.
 * @property {Mark} turn
 * @property {{ winner?: Mark | null, cause?: string, line: string[] } | null} [result]
 * @typedef {{ text: string, mark?: Mark, showsMark?: boolean, tone?: "waiting" | "result" | "triumph" }} Headline
 */

/** @type {(size: number, winLength: number) => string} */
export const boardWords = (size, winLength) => t(winLength === 3 ? "board.three" : "board.four", { size });

/** @param {Omit<Rule, "starter">} rule */
export function boardAndClockWords({ size, win_length, move_seconds }) {
  const seconds = move_seconds ?? 0;
  const clock =
    seconds % 60 ? t("board.seconds_a_move", { seconds }) : t("board.minutes_a_move", { minutes: seconds / 60 });
  return facts(boardWords(size, win_length), seconds > 0 && clock);
}

/** @param {number} seconds */
export const minutesAndSeconds = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/**
 * @param {Room} room
 * @param {Mark} [own]
 */
export function ruleWords({ rule, host, guest }, own) {
  const board = boardAndClockWords(rule);
  if (rule.starter === "alternate") return facts(board, t("starter.alternate"));
  const [mark, starter] = rule.starter === "host" ? ["x", host] : ["o", guest];
  if (mark === own) return facts(board, t("starter.you"));
  return facts(board, starter ? t("starter.they", { name: isolated(starter.name) }) : t("starter.friend"));
}

/**
 * Short facts on one line. Where that wraps, a number stays with its unit and no line starts with a dot.
 * @param {(string | false | undefined)[]} items
 */
export const facts = (...items) => items.filter(Boolean).join("\u00a0· ").replace(/(\d) /g, "$1\u00a0");

/**
 * @param {number} size
 * @param {Record<string, Mark>} marks
 */
export function positionWords(size, marks) {
  const sides = MARKS.map((mark) => {
    const squares = Object.keys(marks).filter((square) => marks[square] === mark);
    squares.sort((a, b) => a[1].localeCompare(b[1]) || a.localeCompare(b));
    return t(squares.length ? "position.side" : "position.empty", { mark: letter(mark), squares: listOf(squares) });
  });
  return [t("position.board", { size }), ...sides].join(" ");
}

/**
 * @param {Standing} standing
 * @returns {Headline}
 */
export function headline({ names, own, turn, result }) {
  if (!result && turn === own) return { text: t("turn.yours"), mark: turn, showsMark: true };
  if (!result && names[turn] === letter(turn)) return { text: t("turn.mark", { mark: letter(turn) }), mark: turn };
  // Two players can have one name, so the mark goes with it.
  if (!result)
    return { text: t("turn.theirs", { name: names[turn] }), mark: turn, showsMark: true, tone: own && "waiting" };
  const { winner } = result;
  if (!winner) return { text: t("result.draw"), tone: "result" };
  const text = winner === own ? t("result.you_win") : t("result.wins", { name: names[winner] });
  return { text, mark: winner, tone: own === other(winner) ? "result" : "triumph" };
}

/**
 * How the round ended, or "" if it has not.
 * @param {Standing} standing
 * @param {number} winLength
 */
export function endingWords(standing, winLength) {
  if (!standing.result) return "";
  return (
    causeWords(standing) ||
    t(!standing.result.winner ? "result.full" : winLength === 3 ? "result.three" : "result.four")
  );
}

/**
 * Why the round ended, or "" if the board shows it.
 * @param {Standing} standing
 */
function causeWords({ names, own, result }) {
  const { winner, cause } = result ?? {};
  if (cause === "no_lines") return t("result.no_lines");
  if (cause !== "resigned" && cause !== "timeout" && cause !== "left") return "";
  if (!winner) return t("result.timeout_draw");
  return other(winner) === own ? t(`result.you_${cause}`) : t(`result.${cause}`, { name: names[other(winner)] });
}

/**
 * The headline, as a sentence to announce.
 * @param {Standing} standing
 */
export function spokenStanding(standing) {
  const { names, own, turn, result } = standing;
  if (!result) return turn === own ? t("say.your_turn") : t("say.their_turn", { name: names[turn] });
  if (!result.winner) return `${causeWords(standing)} ${t("say.draw")}`.trim();
  const values = { name: names[result.winner], squares: listOf(result.line) };
  if (result.line.length > 0) return t(result.winner === own ? "say.you_win" : "say.wins", values);
  return `${causeWords(standing)} ${t(result.winner === own ? "say.you_win_so" : "say.wins_so", values)}`;
}

/**
 * @param {Pick<Standing, "names" | "own">} standing
 * @param {Mark} mover
 * @param {string} square
 */
export function spokenMove({ names, own }, mover, square) {
  return t(mover === own ? "say.you_played" : "say.played", { name: names[mover], square });
}

/** @param {{ name: string | null }} player One who has deleted their account, or been removed, has no name. */
export const nameOf = ({ name }) => (name ? isolated(name) : t("game.deleted_player"));

/**
 * The players of a game.
 * @param {Record<"host" | "guest", { name: string | null }>} game
 * @returns {Record<Mark, string>}
 */
export const namesOf = ({ host, guest }) => ({ x: nameOf(host), o: nameOf(guest) });

/** @param {import("./api.js").Tournament} tournament */
export const titleOf = ({ title, untitled }) => (untitled ? t("screen.title") : isolated(title));
