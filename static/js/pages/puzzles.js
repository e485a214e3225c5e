import "../components/shell.js";
import { Board } from "../components/board.js";
import { fieldsOf, onSubmit, showChoices } from "../components/form.js";
import { drawHeadline } from "../components/panel.js";
import { engine, lineOf } from "../engine/client.js";
import { byId, onClick, setUsable, show, write } from "../lib/dom.js";
import { announce, notify } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { letter, movesIn, other } from "../lib/notation.js";
import { mount } from "../lib/page.js";
import { watch } from "../lib/storage.js";
import { facts } from "../lib/words.js";
import { Match } from "../local/match.js";
import { isDailySolved, nextPuzzle, recordSolved, solvedOf, today } from "../local/puzzle-list.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @import { Puzzle, View } from "../engine/client.js"
 * @import { Kind } from "../local/puzzle-list.js"
 * @typedef {Puzzle & { title: string, record: Kind | number, own?: Mark, isCounted?: boolean }} Task
 * @typedef {object} State
 * @property {Kind} kind Of the next puzzle.
 * @property {number[]} goals What the next puzzle's board offers.
 * @property {Task} [task]
 * @property {import("../components/board.js").BoardView} [board]
 * @property {"solved" | "failed"} [outcome]
 * @property {string} [verdict]
 */

const form = byId("choices", HTMLFormElement);
const goalList = byId("goal", HTMLSelectElement);
/** @type {(goal: number) => string} */
const goalWords = (goal) => (goal === 0 ? t("puzzles.hold") : t("puzzles.win_in", { count: goal }));

const match = new Match({ changed: (game) => page.update({ board: game.board }), played: judge });
const board = new Board(byId("board"), choose, { lettered: true });
const page = mount(/** @type {State} */ ({ kind: { size: "3", goal: "2" }, goals: [] }), draw);

onClick("retry", () => page.state.task && pose(page.state.task, byId("retry")));
onClick("hint", () => match.hint());
onClick("daily", () => poseDaily(byId("daily")));
form.addEventListener("change", () => offerGoals({ ...page.state.kind, ...fieldsOf(form) }));
onSubmit("choices", async () => {
  const { kind } = page.state;
  const pressed = document.activeElement;
  const { number, isUsedUp, ...puzzle } = await nextPuzzle(kind);
  if (isUsedUp) notify(t("puzzles.used_up"));
  await pose({ ...puzzle, title: t("puzzles.numbered", { number }), record: kind }, pressed);
});
watch("puzzles", () => page.update({}));
void offerGoals(page.state.kind);
void poseDaily(null);

/** @param {State} state */
function draw({ kind, goals, task, board: view, outcome, verdict = "" }) {
  board.show(view ?? { size: 3, marks: {} });
  const demand = task ? goalWords(task.goal) : t("site.loading");
  if (outcome === "solved") drawHeadline({ text: t("puzzles.solved"), mark: task?.own, tone: "triumph" });
  else if (outcome) drawHeadline({ text: t("puzzles.failed"), tone: "result" });
  else drawHeadline({ text: demand, mark: task?.own, showsMark: true });
  const rule = task?.own && t(view?.winLength === 3 ? "puzzles.three" : "puzzles.four", { mark: letter(task.own) });
  const solved = solvedOf(kind);
  write("title", task?.title ?? t("puzzles.daily"));
  write("detail", verdict || rule || "");
  write(
    "progress",
    facts(solved > 0 && t("puzzles.progress", { count: solved }), isDailySolved() && t("puzzles.daily_solved")),
  );
  show({ hint: !outcome, retry: verdict, daily: typeof task?.record === "object" });
  setUsable(byId("hint"), Boolean(view?.playable));
  byId("retry").classList.toggle("primary", outcome === "failed");
  form.querySelector("[type=submit]")?.classList.toggle("primary", outcome === "solved");
  if ([...goalList.options].map(({ value }) => value).join() !== goals.join()) {
    goalList.replaceChildren(...goals.map((goal) => new Option(goalWords(goal), String(goal))));
  }
  showChoices(form, kind);
  board.rescueFocus();
}

/** @param {string} square */
function choose(square) {
  if (page.state.outcome) notify(t("puzzles.over"));
  else void match.choose(square);
}

/** @param {Kind} kind */
async function offerGoals(kind) {
  page.update({ kind });
  const goals = await engine.goals(Number(kind.size));
  if (kind !== page.state.kind) return;
  page.update({ goals, kind: goals.includes(Number(kind.goal)) ? kind : { ...kind, goal: String(goals[0]) } });
}

/** @param {Element | null} pressed */
async function poseDaily(pressed) {
  const day = today();
  await pose({ ...(await engine.daily(day)), title: t("puzzles.daily"), record: day }, pressed);
}

/**
 * @param {Task} task
 * @param {Element | null} pressed
 */
async function pose(task, pressed) {
  const { turn: own } = await engine.view(task.game);
  const defender = { mark: other(own), level: "perfect", name: letter(other(own)) };
  await match.start(task.game, defender, t("say.puzzle", { mark: letter(own), goal: goalWords(task.goal) }));
  page.update({ task: { ...task, own }, outcome: undefined, verdict: "" });
  board.offerFocus(pressed);
  if (pressed) scrollTo(0, 0);
}

/**
 * @param {View} before
 * @param {string} square
 */
async function judge(before, square) {
  const { value, squares } = await engine.solve(lineOf(before));
  const played = squares[square];
  const { task } = page.state;
  if (played !== value) {
    await refute(before, square, played);
  } else if (played !== "D" && played !== "W1") {
    page.update({ verdict: t("puzzles.right", { count: movesIn(played) - 1 }) });
  } else if (task) {
    match.halt();
    if (!task.isCounted) recordSolved(task.record);
    const verdict = played === "D" ? t("puzzles.held", { square }) : t("puzzles.won");
    page.update({ task: { ...task, isCounted: true }, outcome: "solved", verdict });
  }
  announce(page.state.verdict ?? "");
}

/**
 * Shows the best answer to a wrong move, and leaves the board waiting for another try.
 * @param {View} before
 * @param {string} square
 * @param {string} played
 */
async function refute(before, square, played) {
  const line = `${lineOf(before)}-${square}`;
  const { value, squares } = await engine.solve(line);
  const reply = Object.keys(squares).find((each) => squares[each] === value);
  match.halt();
  if (!reply || !value) return page.update({ outcome: "failed", verdict: t("puzzles.only_draws", { square }) });
  const values = { square, reply, mark: letter(other(before.turn)) };
  const verdict =
    played[0] === "W"
      ? t("puzzles.too_slow", { ...values, count: movesIn(played) })
      : t(played === "D" ? "puzzles.they_hold" : "puzzles.they_win", { ...values, count: movesIn(value) });
  page.update({ board: { ...(await engine.view(`${line}-${reply}`)), last: reply }, outcome: "failed", verdict });
}
