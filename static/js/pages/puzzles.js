import "../components/shell.js";
import { fieldsOf } from "../components/form.js";
import { engine, lineOf } from "../engine/client.js";
import { byId, element, onClick, setUsable } from "../lib/dom.js";
import { announce, tell } from "../lib/status.js";
import { load, save } from "../lib/storage.js";
import { counted, letter, movesIn, other } from "../lib/words.js";
import { Match } from "../local/match.js";

/**
 * @import { Puzzle, View } from "../engine/client.js"
 * @typedef {Puzzle & { title: string, record: Record<string, number> }} Task `record` is saved once it is solved.
 */

const form = byId("choices", HTMLFormElement);
const goalList = byId("goal", HTMLSelectElement);
const verdict = byId("verdict");
const today = () => Math.floor(Date.now() / 86_400_000);
/** @type {(goal: number) => string} */
const goalWords = (goal) => (goal === 0 ? "Find the only move that holds" : `Win in ${goal} moves`);
/** @type {(key: string) => number} */
const progress = (key) => load("puzzles", { [key]: 0 })[key];
/** @type {Map<string, number>} The last puzzle of each kind that this visit has shown. */
const shown = new Map();
/** @type {Task | undefined} */
let task;

const match = new Match(byId("board"), element("p"), {
  lettered: true,
  played: judge,
  idle: () => announce("This try is over. Choose Try again, or another puzzle."),
  changed: () => setUsable(byId("hint"), match.isPersonsTurn),
});

onClick("retry", () => task && pose(task));
onClick("hint", () => match.hint());
onClick("daily", poseDaily);
byId("choose-size").addEventListener("change", offerGoals);
goalList.addEventListener("change", showProgress);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { size, goal } = fieldsOf(form);
  const key = `${size}-${goal}`;
  const number = Math.max(progress(`${key}-last`), shown.get(key) ?? 0) + 1;
  shown.set(key, number);
  const puzzle = await engine.puzzle(Number(size), Number(goal), number);
  await pose({ ...puzzle, title: `Puzzle ${number}`, record: { [`${key}-last`]: number, [key]: progress(key) + 1 } });
});
void offerGoals();
void poseDaily();

async function poseDaily() {
  const title = `Puzzle of the day${progress("daily") === today() ? " (solved)" : ""}`;
  await pose({ ...(await engine.daily(today())), title, record: { daily: today() } });
}

/** @param {Task} next */
async function pose(next) {
  task = next;
  const { turn } = await engine.view(next.game);
  const demand = `You are ${letter(turn)}. ${goalWords(next.goal)}.`;
  byId("title").textContent = next.title;
  byId("turn").textContent = demand;
  verdict.textContent = "";
  await match.start(next.game, { mark: other(turn), level: "perfect", name: letter(other(turn)) }, demand);
  match.board.focus();
  scrollTo(0, 0);
}

/**
 * @param {View} before
 * @param {string} square
 */
async function judge(before, square) {
  const { value, squares } = await engine.solve(lineOf(before));
  const played = squares[square];
  if (played !== value) return tell(verdict, await refutation(before, square, played));
  if (played !== "D" && played !== "W1") return tell(verdict, `Right. ${counted(movesIn(played) - 1, "move")} to go.`);
  match.halt();
  save("puzzles", task?.record ?? {});
  showProgress();
  tell(verdict, played === "D" ? `Solved: only ${square} holds the draw.` : "Solved.");
}

/**
 * Shows the best answer to a wrong move, and leaves the board waiting for another try.
 * @param {View} before
 * @param {string} square
 * @param {string} played
 */
async function refutation(before, square, played) {
  const line = `${lineOf(before)}-${square}`;
  const { value, squares } = await engine.solve(line);
  const reply = Object.keys(squares).find((each) => squares[each] === value);
  match.halt();
  if (!reply || !value) return `Not ${square}: that is a draw. Try again.`;
  const after = await engine.view(`${line}-${reply}`);
  match.board.show({ ...after, last: reply });
  const answer = `Not ${square}: ${letter(other(before.turn))} answers ${reply}`;
  if (played[0] === "W") return `${answer}, and your win takes ${movesIn(played)} moves instead. Try again.`;
  if (played === "D") return `${answer}, and holds the draw. Try again.`;
  const left = movesIn(value) - 1;
  return `${answer}, and wins${left > 0 ? ` in ${counted(left, "more move")}` : ""}. Try again.`;
}

async function offerGoals() {
  const goals = await engine.goals(Number(fieldsOf(form).size));
  const chosen = goalList.value;
  goalList.replaceChildren(
    ...goals.map((goal) => new Option(goalWords(goal), String(goal), false, String(goal) === chosen)),
  );
  showProgress();
}

function showProgress() {
  const { size, goal } = fieldsOf(form);
  byId("progress").textContent = `You have solved ${progress(`${size}-${goal}`)} of this kind.`;
}
