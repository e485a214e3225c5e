// A mistake as boards to show, each with a sentence. The first says what went wrong, and any others play a long win out.

import { engine } from "../engine/client.js";
import { sentenceList, t } from "../lib/i18n.js";
import { letter, other } from "../lib/notation.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @import { BoardView, Note } from "../components/board.js"
 * @import { Explained, View } from "../engine/client.js"
 * @typedef {{ board: BoardView, words: string }} Frame
 */

/** A line takes one move, and a fork three: the fork, a block and the line. */
const FORK_PLIES = 3;

/** @param {import("../engine/client.js").Mistake} mistake Whether it is about a win of the mover's. */
export const isMissedWin = ({ kind }) => kind === "missed_line" || kind === "missed_fork" || kind === "missed_win";

/**
 * @param {Explained} mistake
 * @param {Mark} [own] The reader's side, which is called "you".
 */
export const explain = (mistake, own) => (isMissedWin(mistake) ? showChance(mistake, own) : refute(mistake, own));

/**
 * As `explain`, but it does not give away a missed win, which the reader is still to find. If the move also
 * loses, that comes first.
 * @param {Explained} mistake
 * @param {Mark} [own]
 * @returns {Promise<Frame[]>}
 */
export async function tease(mistake, own) {
  if (!isMissedWin(mistake)) return refute(mistake, own);
  if (mistake.played !== "D") {
    const [first, ...rest] = await refute(mistake, own);
    const words = t(`why.had_win.${personOf(mistake, own)}`, { mark: letter(mistake.mark) });
    return [{ ...first, words: `${first.words} ${words}` }, ...rest];
  }
  const [{ board }] = await showChance(mistake, own);
  const isShort = mistake.instead.length <= FORK_PLIES;
  const notes = Object.entries(board.notes ?? {}).filter(([square]) => square !== mistake.instead[0]);
  const kind = mistake.instead.length === 1 ? "line" : isShort ? "fork" : "win";
  const words = t(`why.tease_${kind}.${personOf(mistake, own)}`, valuesOf(mistake, mistake.instead, squaresOf(board)));
  return [{ board: { ...board, notes: Object.fromEntries(notes) }, words }];
}

/**
 * What the opponent does about a move.
 * @param {Explained} mistake
 * @param {Mark} [own]
 * @returns {Promise<Frame[]>}
 */
export async function refute(mistake, own) {
  const { position, square, mark, follows, played } = mistake;
  const line = `${position}-${square}`;
  const board = boardOf(await engine.view(line), { [square]: blunder() });
  if (played === "D") {
    const notes = { ...board.notes, [follows[0]]: nextMove(other(mark)) };
    return [{ board: { ...board, notes }, words: t("why.held", valuesOf(mistake, follows, [])) }];
  }
  const { first, rest, threats } = await playOut(board, line, follows, other(mark));
  const kind = follows.length === 1 ? "missed_block" : follows.length === FORK_PLIES ? "allowed_fork" : "allowed_win";
  return [
    { board: first, words: t(`why.${kind}.${personOf(mistake, own)}`, valuesOf(mistake, follows, threats)) },
    ...rest,
  ];
}

/**
 * The moves that would have kept the result.
 * @param {Explained} mistake
 * @param {Mark} [own]
 * @returns {Promise<Frame[]>}
 */
export async function showAnswer(mistake, own) {
  if (mistake.best !== "D") {
    const [{ board, words }, ...rest] = await showChance(mistake, own);
    const notes = Object.entries(board.notes ?? {}).filter(([, { tone }]) => tone !== "blunder");
    return [{ board: { ...board, notes: Object.fromEntries(notes) }, words }, ...rest];
  }
  const { position, mark, better } = mistake;
  const notes = better.map((square) => [square, { ghost: mark, label: t("report.hold.square"), tone: "win best" }]);
  const words = t("why.safe", { squares: sentenceList(better, "disjunction") });
  return [{ board: boardOf(await engine.view(position), Object.fromEntries(notes)), words }];
}

/**
 * The win that was there.
 * @param {Explained} mistake
 * @param {Mark} [own]
 * @returns {Promise<Frame[]>}
 */
async function showChance(mistake, own) {
  const { position, square, mark, instead } = mistake;
  const board = boardOf(await engine.view(position), { [square]: { ...blunder(), ghost: mark } });
  const { first, rest, threats } = await playOut(board, position, instead, mark);
  const kind = instead.length === 1 ? "missed_line" : instead.length === FORK_PLIES ? "missed_fork" : "missed_win";
  return [
    { board: first, words: t(`why.${kind}.${personOf(mistake, own)}`, valuesOf(mistake, instead, threats)) },
    ...rest,
  ];
}

/**
 * Draws a win on the board that it starts from. One that is longer than a fork also gets a frame for each move.
 * @param {BoardView} board
 * @param {string} line
 * @param {string[]} win
 * @param {Mark} winner
 */
async function playOut(board, line, win, winner) {
  const views = await Promise.all([[], ...win.map((_, ply) => win.slice(0, ply + 1))].map(viewAfter(line)));
  const isDeep = win.length > FORK_PLIES;
  const drawn = isDeep ? board : withThreats(board, views[win.length === 1 ? 0 : 1], winner);
  const first = win.length === 1 ? drawn : { ...drawn, notes: { ...drawn.notes, [win[0]]: nextMove(winner) } };
  const rest = isDeep ? win.map((square, ply) => stepFrame(views[ply], square, views[ply + 1], winner)) : [];
  return { first, rest, threats: squaresOf(first) };
}

/** @type {(line: string) => (moves: string[]) => Promise<View>} */
const viewAfter = (line) => (moves) => engine.view([line, ...moves].join("-"));

/**
 * @param {View} before
 * @param {string} square
 * @param {View} after
 * @param {Mark} winner
 * @returns {Frame}
 */
function stepFrame(before, square, after, winner) {
  const board = withThreats(boardOf(after), after, winner);
  const threats = squaresOf(board);
  const blocks = before.threatLines.some((threat) => threat.square === square);
  const own = threats.length > 1 ? "forks" : threats.length > 0 ? "threatens" : "plays";
  const step = after.status !== "playing" ? "wins" : before.turn === winner ? own : blocks ? "blocks" : "tries";
  const values = { mark: letter(before.turn), square, threats: sentenceList(threats) };
  return { board, words: t(`why.step.${step}`, values) };
}

/**
 * @param {BoardView} board
 * @param {View} view
 * @param {Mark} mark
 * @returns {BoardView}
 */
function withThreats(board, view, mark) {
  const threats = view.threatLines.filter((threat) => threat.mark === mark);
  const label = t("why.square.threat", { mark: letter(mark) });
  const notes = threats.map(({ square }) => [square, { label, tone: `threat ink-${mark}` }]);
  return { ...board, threats, notes: { ...board.notes, ...Object.fromEntries(notes) } };
}

/** @type {(view: View, notes?: Record<string, Note>) => BoardView} */
const boardOf = (view, notes = {}) => ({ ...view, last: view.moves.at(-1), notes });

/** @type {(board: BoardView) => string[]} */
const squaresOf = ({ threats = [] }) => [...new Set(threats.map(({ square }) => square))].sort();

/** @type {() => Note} */
const blunder = () => ({ label: t("why.square.mistake"), tone: "blunder" });

/** @type {(mark: Mark) => Note} */
const nextMove = (mark) => ({ ghost: mark, label: t("why.square.next", { mark: letter(mark) }), tone: "next" });

/** @type {(mistake: Explained, own?: Mark) => "you" | "them"} */
const personOf = ({ mark }, own) => (mark === own ? "you" : "them");

/**
 * @param {Explained} mistake
 * @param {string[]} play
 * @param {string[]} threats
 */
function valuesOf({ mark }, [first = ""], threats) {
  return { mark: letter(mark), other: letter(other(mark)), first, threats: sentenceList(threats) };
}
