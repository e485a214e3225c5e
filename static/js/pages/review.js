import "../components/shell.js";
import { parseAddress } from "../analysis/address.js";
import { drawMoves } from "../analysis/move-list.js";
import { attempt, taskWords } from "../coach/attempt.js";
import { begin, drawExplanation, listenToSteps } from "../coach/explainer.js";
import { explain, showAnswer, tease } from "../coach/frames.js";
import { accuracyWords, placeWords, verdictWords } from "../coach/words.js";
import { Board } from "../components/board.js";
import { share } from "../components/share.js";
import { engine, lineOf, sceneOfView } from "../engine/client.js";
import { base, byId, onClick, show, siteUrl, write } from "../lib/dom.js";
import { announce, notify } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { MARKS, letter, other, reviewPath } from "../lib/notation.js";
import { mount, showScreen } from "../lib/page.js";
import { asProblem } from "../lib/problem.js";
import { newQueue } from "../lib/queue.js";
import { Match } from "../local/match.js";
import { addFromLiveGame } from "../progress/practice.js";

/**
 * @import { Explained } from "../engine/client.js"
 * @import { Reviewed } from "../coach/words.js"
 * @typedef {object} State
 * @property {Reviewed} [reviewed]
 * @property {number} ply The move on show.
 * @property {Explained | null} [mistake] That move, if it is one.
 * @property {"explained" | "trying" | "wrong" | "right" | "answered" | "playing"} mode
 * @property {import("../components/board.js").BoardView} [board] While no explanation has one.
 * @property {import("../coach/explainer.js").Explanation} [explanation]
 * @property {string} [headline] Of the game that is played on from here.
 * @property {string} [badAddress]
 */

const enqueue = newQueue();
const board = new Board(byId("board"), (square) => enqueue(() => choose(square)), { lettered: true });
const match = new Match({
  changed: (game) => page.state.mode === "playing" && page.update({ board: game.board, headline: game.headline.text }),
});
const page = mount(/** @type {State} */ ({ ply: -1, mode: "explained" }), draw);

listenToSteps(page);
onMistake("try", async ({ position, mark, best }) => {
  const scene = sceneOfView(await engine.view(position));
  page.update({ mode: "trying", explanation: undefined, board: { ...scene, playable: true, mover: mark } });
  announce(taskWords(best));
  board.offerFocus(byId("try"));
  board.scrollIntoView();
});
onMistake("answer", async (mistake) => {
  page.update({ mode: "answered", explanation: begin(await showAnswer(mistake, page.state.reviewed?.own)) });
});
onMistake("play-on", async ({ position, mark }) => {
  page.update({ mode: "playing", explanation: undefined });
  const computer = { mark: other(mark), level: "perfect", name: t("play.computer") };
  await match.start(position, computer, t("say.you_play", { mark: letter(mark) }));
  board.offerFocus(byId("play-on"));
  board.scrollIntoView();
});
onClick("share", () => {
  const { reviewed, ply } = page.state;
  if (reviewed) void share("game", siteUrl + reviewPath(lineOf(reviewed.game), { move: ply + 1 }), t("replay.message"));
});
addEventListener("hashchange", openAddress);
openAddress();

/** @param {State} state */
function draw(state) {
  const { reviewed, ply, mistake, mode, explanation, badAddress = "" } = state;
  write("bad-address", badAddress);
  if (!reviewed || badAddress) return showScreen(badAddress ? "bad-address" : "loading");
  const { game, review } = reviewed;
  board.show(drawExplanation(explanation) ?? state.board ?? { size: game.size, marks: {} });
  write("where", mode === "playing" ? "" : placeWords(reviewed, ply));
  write("verdict", headlineOf(state, reviewed));
  write("prompt", mode === "playing" ? t("why.finish") : mode === "trying" && mistake ? taskWords(mistake.best) : "");
  write("try", t(mode === "wrong" ? "site.retry" : mode === "answered" ? "why.try_it" : "why.find"));
  write("play-on", t(mode === "playing" ? "learn.restart" : "why.play_on"));
  write("accuracy", accuracyWords(reviewed));
  show({
    try: mistake && mode !== "trying" && mode !== "right",
    practise: reviewed.own && (mode === "right" || !mistake),
    answer: mistake && mode !== "answered",
    "play-on": mistake,
  });
  const at = mistake ? ply : ply + 1;
  byId("values", HTMLAnchorElement).href = `${base}/analysis#${lineOf(game).replace(" ", "_")}&at=${at}`;
  drawMoves(game, review.mistakes, ply, (chosen) => enqueue(() => openMove(reviewed, chosen)));
  showScreen("review");
  board.rescueFocus();
}

/**
 * @param {State} state
 * @param {Reviewed} reviewed
 */
function headlineOf({ mode, ply, headline = "" }, reviewed) {
  if (mode === "explained") return verdictWords(reviewed, ply);
  const key = /** @type {const} */ ({
    trying: "why.find",
    wrong: "puzzles.failed",
    right: "why.right",
    answered: "why.answer",
  });
  return mode === "playing" ? headline : t(key[mode]);
}

/**
 * @param {string} id Of a button.
 * @param {(mistake: Explained) => Promise<void>} act
 */
function onMistake(id, act) {
  onClick(id, () => {
    match.halt();
    return enqueue(async () => (page.state.mistake ? act(page.state.mistake) : undefined));
  });
}

function openAddress() {
  const { line, parts } = parseAddress(location.hash);
  const open = async () => {
    const [game, review] = [await engine.view(line), await engine.review(line)];
    const own = MARKS.find((mark) => mark === parts.get("as"));
    const mistakes = review.mistakes.filter(({ mark }) => mark === (own ?? mark));
    const opponent = parts.get("vs");
    if (own && opponent) addFromLiveGame(game, mistakes, opponent);
    const asked = Number.parseInt(parts.get("move") ?? "") - 1;
    // The last mistake is the one that was never made good.
    const ply = game.moves[asked] ? asked : (mistakes.at(-1)?.ply ?? game.moves.length - 1);
    await openMove({ game, review, own }, ply);
  };
  void enqueue(() => open().catch((error) => page.update({ badAddress: asProblem(error).message })));
}

/**
 * @param {Reviewed} reviewed
 * @param {number} ply
 */
async function openMove(reviewed, ply) {
  match.halt();
  const line = lineOf(reviewed.game, ply + 1);
  const [shown, mistake] = [await engine.view(line), await engine.explain(line)];
  const verdict = `${verdictWords(reviewed, ply)}.`;
  const frames =
    mistake && (await (mistake.mark === (reviewed.own ?? mistake.mark) ? tease : explain)(mistake, reviewed.own));
  if (!frames) announce(verdict);
  const explanation = frames ? begin(frames, verdict) : undefined;
  page.update({ reviewed, ply, mistake, mode: "explained", board: sceneOfView(shown), explanation, badAddress: "" });
  board.scrollIntoView();
}

/** @param {string} square */
async function choose(square) {
  const { mode, mistake } = page.state;
  if (mode === "playing") return match.choose(square);
  if (!mistake) return;
  if (mode !== "trying" && mode !== "wrong")
    return mode === "right" ? undefined : notify(t("why.press_first", { button: byId("try").textContent ?? "" }));
  if ((await engine.view(mistake.position)).marks[square]) return notify(t("error.square_taken"));
  const { isRight, frames } = await attempt(mistake.position, square);
  const explanation = begin(frames, `${t(isRight ? "why.right" : "puzzles.failed")}`);
  page.update({ mode: isRight ? "right" : "wrong", explanation });
}
