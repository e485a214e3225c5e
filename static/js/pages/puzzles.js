import "../components/shell.js";
import { begin, drawExplanation, listenToSteps } from "../coach/explainer.js";
import { refute } from "../coach/frames.js";
import { Board } from "../components/board.js";
import { fieldsOf, onSubmit, showChoices } from "../components/form.js";
import { drawHeadline } from "../components/panel.js";
import { Timer } from "../components/timer.js";
import { engine, lineOf } from "../engine/client.js";
import { byId, onClick, setUsable, show, write } from "../lib/dom.js";
import { announce, notify } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { letter, movesIn, other } from "../lib/notation.js";
import { mount, onReturn } from "../lib/page.js";
import { watch } from "../lib/storage.js";
import { facts } from "../lib/words.js";
import { Match } from "../local/match.js";
import { isDailySolved, nextPuzzle, recordSolved, solvedOf, today } from "../local/puzzle-list.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @import { Puzzle, View } from "../engine/client.js"
 * @import { Kind } from "../local/puzzle-list.js"
 * @typedef {Puzzle & { number?: number, record: Kind | number, own?: Mark, isCounted?: boolean }} Task
 * @typedef {object} State
 * @property {Kind} kind Of the next puzzle. It starts as that of the one on show.
 * @property {number[]} goals What the next puzzle's board offers.
 * @property {Task} [task]
 * @property {import("../components/board.js").BoardView} [board]
 * @property {"solved" | "failed"} [outcome]
 * @property {string} [verdict]
 * @property {import("../coach/explainer.js").Explanation} [explanation] Of a wrong move.
 */

const form = byId("choices", HTMLFormElement);
const goalList = byId("goal", HTMLSelectElement);
/** @type {(goal: number) => string} */
const goalWords = (goal) => (goal === 0 ? t("puzzles.hold") : t("puzzles.win_in", { count: goal }));

/** @type {Pick<State, "task" | "kind"> | null} What was on show before a reload. */
const kept = history.state;
let hasChosen = Boolean(kept);
const timer = new Timer();
const match = new Match({ changed: (game) => page.update({ board: game.board }), played: judge });
const board = new Board(byId("board"), choose, { lettered: true });
const page = mount(/** @type {State} */ ({ kind: { size: "3", goal: "2" }, goals: [] }), draw);

listenToSteps(page);
onClick("retry", () => page.state.task && pose(page.state.task, byId("retry")));
onClick("hint", () => match.hint());
for (const id of ["daily", "new-daily"]) onClick(id, () => poseDaily(byId(id)));
form.addEventListener("change", () => {
  hasChosen = true;
  void offerGoals({ ...page.state.kind, ...fieldsOf(form) });
});
onSubmit("choices", async () => {
  const { kind } = page.state;
  const pressed = document.activeElement;
  const { number, isUsedUp, ...puzzle } = await nextPuzzle(kind);
  if (isUsedUp) notify(t("puzzles.used_up"));
  await pose({ ...puzzle, number, record: kind }, pressed);
});
for (const key of ["puzzles", "puzzle-days"]) watch(key, () => page.update({}));
// The day may have changed.
onReturn(() => page.update({}));
setInterval(() => page.update({}), 60_000);
void offerGoals(kept?.kind ?? page.state.kind);
void (kept?.task ? pose(kept.task, null) : poseDaily(null));

/** @param {State} state */
function draw({ kind, goals, task, board: view, outcome, verdict = "", explanation }) {
  if (task) history.replaceState({ task, kind }, "");
  timer.setRunning(Boolean(task) && !outcome);
  board.show(drawExplanation(explanation) ?? view ?? { size: 3, marks: {} });
  const demand = task ? goalWords(task.goal) : t("site.loading");
  if (outcome === "solved") drawHeadline({ text: t("puzzles.solved"), mark: task?.own, tone: "triumph" });
  else if (outcome) drawHeadline({ text: t("puzzles.failed"), tone: "result" });
  else drawHeadline({ text: demand, mark: task?.own, showsMark: true });
  const rule = task?.own && t(view?.winLength === 3 ? "puzzles.three" : "puzzles.four", { mark: letter(task.own) });
  const solved = solvedOf(kind);
  write("title", titleOf(task));
  write("detail", verdict || rule || "");
  write(
    "progress",
    facts(solved > 0 && t("puzzles.progress", { count: solved }), isDailySolved() && t("puzzles.daily_solved")),
  );
  const isOutdated = typeof task?.record === "number" && task.record !== today();
  show({
    hint: !outcome,
    retry: verdict || outcome,
    detail: !explanation,
    daily: task?.number,
    "new-daily": isOutdated,
  });
  setUsable(byId("hint"), Boolean(view?.playable));
  byId("retry").classList.toggle("primary", outcome === "failed");
  form.querySelector("[type=submit]")?.classList.toggle("primary", outcome === "solved");
  if ([...goalList.options].map(({ value }) => value).join() !== goals.join()) {
    goalList.replaceChildren(...goals.map((goal) => new Option(goalWords(goal), String(goal))));
  }
  showChoices(form, kind);
  board.rescueFocus();
}

/** @param {Task} [task] */
function titleOf(task) {
  if (task?.number) return t("puzzles.numbered", { number: task.number });
  return t(!task || task.record === today() ? "puzzles.daily" : "puzzles.earlier");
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
  const puzzle = await engine.daily(day);
  if (!hasChosen) await offerGoals({ size: puzzle.game[0], goal: String(puzzle.goal) });
  await pose({ ...puzzle, record: day }, pressed);
}

/**
 * @param {Task} task
 * @param {Element | null} pressed
 */
async function pose(task, pressed) {
  const { turn: own } = await engine.view(task.game);
  const defender = { mark: other(own), level: "perfect", name: letter(other(own)) };
  await match.start(task.game, defender, t("say.puzzle", { mark: letter(own), goal: goalWords(task.goal) }));
  timer.restart();
  page.update({ task: { ...task, own }, outcome: undefined, verdict: "", explanation: undefined });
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
    return fail(before, square, played);
  }
  if (played !== "D" && played !== "W1") {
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
 * Shows why a move is wrong, and leaves the board waiting for another try.
 * @param {View} before
 * @param {string} square
 * @param {string} played
 */
async function fail(before, square, played) {
  const line = `${lineOf(before)}-${square}`;
  const mistake = await engine.explain(line);
  const frames = mistake && (await refute(mistake, before.turn));
  const reply = (await engine.choose(line, "perfect")) ?? "";
  match.halt();
  if (frames) return page.update({ outcome: "failed", verdict: "", explanation: begin(frames, t("puzzles.failed")) });
  const verdict = t("puzzles.too_slow", { square, reply, mark: letter(other(before.turn)), count: movesIn(played) });
  page.update({ outcome: "failed", verdict });
  announce(verdict);
}
