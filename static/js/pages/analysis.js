import "../components/shell.js";
import { formatAddress, parseAddress } from "../analysis/address.js";
import { drawMoves } from "../analysis/move-list.js";
import { mistakeWords, notesOf, outlookWords } from "../analysis/words.js";
import { Board } from "../components/board.js";
import { onSubmit } from "../components/form.js";
import { drawHeadline } from "../components/panel.js";
import { share } from "../components/share.js";
import { Stepper } from "../components/stepper.js";
import { engine, lineOf, resultOf, sceneOfView } from "../engine/client.js";
import { base, byId, onClick, show, siteUrl, write } from "../lib/dom.js";
import { announce, notify } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { moverOf, reviewPath } from "../lib/notation.js";
import { mount } from "../lib/page.js";
import { asProblem } from "../lib/problem.js";
import { newQueue } from "../lib/queue.js";
import { headline, spokenMove, spokenStanding } from "../lib/words.js";

/**
 * @import { Address } from "../analysis/address.js"
 * @import { Mistake, Solution, View } from "../engine/client.js"
 * @typedef {object} Analysis
 * @property {View} game
 * @property {Mistake[]} mistakes The game's.
 * @property {Address["side"]} side
 * @property {string[]} moves The game's, or with a side line, those up to it and then its own.
 * @property {View} shown The board after some of them.
 * @property {Solution} solution
 * @typedef {{ analysis?: Analysis, badAddress?: string }} State
 */

const NAMES = { x: "X", o: "O" };
const enqueue = newQueue();
const board = new Board(byId("board"), (square) => change((analysis) => play(analysis, square)), { lettered: true });
const stepper = new Stepper((at) => change(({ game, side }) => ({ line: lineOf(game), side, at })));
const page = mount(/** @type {State} */ ({}), draw);

onClick("advice", () =>
  change((analysis) => {
    const mistake = mistakeOf(analysis);
    board.offerFocus(byId("advice"));
    return mistake && { line: lineOf(analysis.game), side: { from: mistake.ply, moves: [mistake.best_move] } };
  }),
);
onClick("back-to-game", () => {
  board.offerFocus(byId("back-to-game"));
  change(({ game, side }) => ({ line: lineOf(game), at: (side?.from ?? 0) + 1 }));
});
for (const button of byId("sizes").querySelectorAll("button")) {
  button.addEventListener("click", () => {
    board.offerFocus(button);
    void enqueue(() => open({ line: button.value }, "pushState").then(() => board.scrollIntoView()));
  });
}
onSubmit("paste", async ({ position }) => {
  const pressed = document.activeElement;
  await open(parseAddress(position), "pushState").catch((error) => Promise.reject(asProblem(error).at("position")));
  board.offerFocus(pressed);
  board.scrollIntoView();
});
onClick("share", () => share("position", `${siteUrl}/analysis${location.hash}`, t("analysis.message")));
addEventListener("hashchange", ({ newURL }) => followAddress(new URL(newURL).hash));
followAddress(location.hash);

/** @param {State} state */
function draw({ analysis, badAddress = "" }) {
  show({ "bad-address": badAddress, review: analysis?.game.moves.length });
  write("bad-address", badAddress);
  if (!analysis) return board.show({ size: 3, marks: {} });
  const { game, mistakes, side, moves, shown, solution } = analysis;
  const at = shown.moves.length;
  const mistake = mistakeOf(analysis);

  board.show({ ...sceneOfView(shown), notes: notesOf(solution), playable: shown.status === "playing" });
  stepper.show(at, moves.length);
  drawHeadline(headline({ names: NAMES, turn: shown.turn, result: resultOf(shown) }));
  write("outlook", solution.value ? outlookWords(solution.value, shown.turn) : "");
  write("comment", commentOf(analysis));
  write("advice", mistake ? t("analysis.try", { square: mistake.best_move }) : "");
  write("side-line", side ? t("analysis.side_line", { moves: side.moves.join(" ") }) : "");
  show({ advice: mistake, side, "why-link": mistakes.length });
  write("summary", mistakes.length ? t("analysis.mistakes", { count: mistakes.length }) : t("analysis.no_mistakes"));
  byId("why-link", HTMLAnchorElement).href = base + reviewPath(lineOf(game), { move: mistake && at });
  const current = side && at > side.from ? -1 : at - 1;
  drawMoves(game, mistakes, current, (ply) => change(() => ({ line: lineOf(game), at: ply + 1 })));
}

/** @param {(analysis: Analysis) => Address | void} next Gives what to show, from what is on show by then. */
function change(next) {
  void enqueue(async () => {
    const address = page.state.analysis && next(page.state.analysis);
    if (!address) return;
    await open(address);
    board.scrollIntoView();
  });
}

/**
 * @param {Address} address
 * @param {"replaceState" | "pushState"} [how] A new game is pushed, so that Back returns to the last one.
 */
async function open({ line, side, at }, how = "replaceState") {
  const game = await engine.view(line);
  const known = page.state.analysis;
  const mistakes = known && lineOf(known.game) === lineOf(game) ? known.mistakes : (await engine.review(line)).mistakes;
  const whole = side ? await engine.view([lineOf(game, side.from), ...side.moves].join("-")) : game;
  const [shown, solution] = await Promise.all([engine.view(lineOf(whole, at)), engine.solve(lineOf(whole, at))]);

  const analysis = { game, mistakes, side, moves: whole.moves, shown, solution };
  const isAtEnd = shown.moves.length === whole.moves.length;
  history[how](null, "", formatAddress({ line: lineOf(game), side, at: isAtEnd ? undefined : at }));
  page.update({ analysis, badAddress: "" });
  const standing = spokenStanding({ names: NAMES, turn: shown.turn, result: resultOf(shown) });
  announce([commentOf(analysis), standing, byId("outlook").textContent].join(" ").trim());
}

/** @param {string} typed It is taken now, because whatever is still being opened will write its own address. */
function followAddress(typed) {
  void enqueue(() => openAddress(typed));
}

/** @param {string} typed */
async function openAddress(typed) {
  const address = parseAddress(typed);
  try {
    await open({ ...address, line: address.line || "3x" });
  } catch (error) {
    const badAddress = t("analysis.bad_address", { reason: asProblem(error).message });
    await open({ line: "3x" });
    history.replaceState(null, "", typed);
    page.update({ badAddress });
    announce(badAddress);
  }
}

/**
 * A move that the game did not make starts a side line, so that the game is never lost.
 * @param {Analysis} analysis
 * @param {string} square
 * @returns {Address | void}
 */
function play({ game, side, moves, shown }, square) {
  if (shown.status !== "playing") return notify(t("refusal.over"));
  if (shown.marks[square]) return notify(t("error.square_taken"));
  const line = lineOf(game);
  const at = shown.moves.length;
  if (moves[at] === square) return { line, side, at: at + 1 };
  if (side && at > side.from) return { line, side: { ...side, moves: [...shown.moves.slice(side.from), square] } };
  if (game.moves[at] === square) return { line, at: at + 1 };
  return at === game.moves.length ? { line: `${line}-${square}` } : { line, side: { from: at, moves: [square] } };
}

/**
 * The game's mistake, if it is the move on show.
 * @param {Analysis} analysis
 */
function mistakeOf({ mistakes, side, shown }) {
  const ply = shown.moves.length - 1;
  return side && ply >= side.from ? undefined : mistakes.find((mistake) => mistake.ply === ply);
}

/** @param {Analysis} analysis */
function commentOf(analysis) {
  const { first, moves } = analysis.shown;
  const mistake = mistakeOf(analysis);
  if (moves.length === 0) return "";
  const move = spokenMove({ names: NAMES }, moverOf(first, moves.length - 1), moves[moves.length - 1]);
  return mistake ? `${move} ${mistakeWords(mistake)}` : move;
}
