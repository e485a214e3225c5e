import "../components/shell.js";
import { attempt, taskWords } from "../coach/attempt.js";
import { begin, drawExplanation, listenToSteps } from "../coach/explainer.js";
import { showAnswer } from "../coach/frames.js";
import { Board } from "../components/board.js";
import { Timer } from "../components/timer.js";
import { engine, sceneOfView } from "../engine/client.js";
import { byId, onClick, show, write } from "../lib/dom.js";
import { announce, notify } from "../lib/feedback.js";
import { relativeTime, t } from "../lib/i18n.js";
import { letter } from "../lib/notation.js";
import { mount, showScreen } from "../lib/page.js";
import { asProblem } from "../lib/problem.js";
import { newQueue } from "../lib/queue.js";
import { facts } from "../lib/words.js";
import { reviewGames } from "../progress/games.js";
import { opponentWords } from "../progress/next-step.js";
import { disguise, grade, practice } from "../progress/practice.js";

/**
 * @import { Explained, View } from "../engine/client.js"
 * @typedef {object} Task
 * @property {import("../progress/practice.js").Card} card
 * @property {View} view Its position, turned or mirrored.
 * @property {Explained} mistake One that can be made there, whose explanation has the answer.
 * @property {number} left How many are due, this one included.
 * @typedef {object} State
 * @property {Task | null} [task] Null when none is due.
 * @property {"trying" | "wrong" | "right" | "answered"} mode
 * @property {string} [returns] When it will come back. It is there from the first try, which is the one that counts.
 * @property {import("../coach/explainer.js").Explanation} [explanation]
 */

const DAY_MS = 86_400_000;
const HEADLINES = /** @type {const} */ ({ wrong: "puzzles.failed", right: "why.right", answered: "why.answer" });

const enqueue = newQueue();
const timer = new Timer();
const board = new Board(byId("board"), (square) => enqueue(() => choose(square)), { lettered: true });
const page = mount(/** @type {State} */ ({ mode: "trying" }), draw);

listenToSteps(page);
onClick("next", () => enqueue(pose));
onClick("retry", () => {
  page.update({ mode: "trying", explanation: undefined });
  board.offerFocus(byId("retry"));
});
onClick("answer", () =>
  enqueue(async () => {
    const { task } = page.state;
    if (task) settle(task, "answered", await showAnswer(task.mistake, task.view.turn));
  }),
);
void enqueue(() => reviewGames().then(pose));

/** @param {State} state */
function draw({ task, mode, returns = "", explanation }) {
  const { waiting, daysToNext } = practice();
  write("later", waiting > 0 ? t("practice.later", { when: inDays(Math.max(daysToNext, 1)) }) : t("practice.none"));
  timer.setRunning(Boolean(task) && mode === "trying");
  if (!task) return showScreen(task === null ? "done" : "loading");
  const { card, view, mistake, left } = task;
  board.show(drawExplanation(explanation) ?? { ...sceneOfView(view), playable: true, mover: view.turn });
  write("where", facts(t("progress.from", { names: opponentWords(card.against) }), t("practice.left", { left })));
  write("verdict", mode === "trying" ? t("practice.you_are", { mark: letter(view.turn) }) : t(HEADLINES[mode]));
  write("prompt", mode === "trying" ? taskWords(mistake.best) : "");
  write("returns", returns);
  show({ retry: mode === "wrong", answer: mode === "trying" || mode === "wrong", next: returns && mode !== "trying" });
  byId("next").classList.toggle("primary", mode !== "wrong");
  showScreen("card");
  board.rescueFocus();
}

/** @param {number} days */
function inDays(days) {
  return days === 1 ? t("practice.tomorrow") : relativeTime(days * DAY_MS);
}

async function pose() {
  const { due } = practice();
  for (const card of due) {
    const task = await taskOf(card, due.length).catch((error) => asProblem(error) && undefined);
    if (!task) continue;
    timer.restart();
    page.update({ task, mode: "trying", returns: "", explanation: undefined });
    announce(`${byId("verdict").textContent}. ${taskWords(task.mistake.best)}`);
    return board.offerFocus(byId("next"));
  }
  page.update({ task: null });
}

/**
 * Nothing, if what is stored is no such position.
 * @param {Task["card"]} card
 * @param {number} left
 */
async function taskOf(card, left) {
  const line = disguise(card);
  const [view, { value, squares }] = [await engine.view(line), await engine.solve(line)];
  const wrong = Object.keys(squares).find((square) => squares[square][0] !== value?.[0]);
  const mistake = wrong && (await engine.explain(`${line}-${wrong}`));
  return mistake ? { card, view, mistake, left } : undefined;
}

/** @param {string} square */
async function choose(square) {
  const { task, mode } = page.state;
  if (!task) return;
  if (mode !== "trying")
    return notify(t("why.press_first", { button: t(mode === "wrong" ? "site.retry" : "step.next") }));
  if (task.view.marks[square]) return notify(t("error.square_taken"));
  const { isRight, frames } = await attempt(task.view.position, square);
  settle(task, isRight ? "right" : "wrong", frames);
}

/**
 * @param {Task} task
 * @param {keyof typeof HEADLINES} mode
 * @param {import("../coach/frames.js").Frame[]} frames
 */
function settle({ card }, mode, frames) {
  const schedule = () => {
    const days = grade(card, mode === "right");
    return days ? t("practice.returns", { when: inDays(days) }) : t("practice.learnt");
  };
  const returns = page.state.returns || schedule();
  page.update({ mode, returns, explanation: begin(frames, t(HEADLINES[mode])) });
  announce(returns);
}
