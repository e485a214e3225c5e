import "../components/shell.js";
import { Board } from "../components/board.js";
import { onSubmit } from "../components/form.js";
import { Stepper } from "../components/stepper.js";
import { boardOf, engine, lineOf, winnerOf } from "../engine/client.js";
import { Problem, isProblem } from "../lib/api.js";
import { byId, element } from "../lib/dom.js";
import { newQueue } from "../lib/queue.js";
import { announce, showTrouble } from "../lib/status.js";
import { counted, letter, moverOf, movesIn, valueWords } from "../lib/words.js";

/** @import { Mistake, Solution, View } from "../engine/client.js" */

const enqueue = newQueue();
const board = new Board(byId("board"), (square) => enqueue(() => play(square)), { lettered: true });
const stepper = new Stepper((moves) => enqueue(() => go(moves)));
/** @type {View} The whole line, of which the board may show only a part. */
let whole;
/** @type {View} */
let shown;
/** @type {Mistake[]} */
let mistakes = [];

for (const button of byId("sizes").querySelectorAll("button")) {
  button.addEventListener("click", () => enqueue(() => open(button.value).then(() => board.focus())));
}
onSubmit("paste", async ({ position }) => {
  const line = unescaped(position.replace(/^.*#/, ""));
  await engine.view(line).catch((error) => {
    throw new Problem("invalid", "", { position: `That cannot be shown: ${error.message}.` });
  });
  await enqueue(() => open(line));
  board.focus();
});
addEventListener("hashchange", () => enqueue(openAddress));
void enqueue(openAddress);

async function openAddress() {
  try {
    await open(unescaped(location.hash.slice(1)) || "3x");
  } catch (error) {
    if (!isProblem(error)) throw error;
    const address = location.hash;
    await open("3x");
    history.replaceState(null, "", address);
    showTrouble(`The game in this address cannot be shown: ${error.message}. Here is an empty board instead.`);
  }
}

/** @param {string} text */
function unescaped(text) {
  return text
    .replace(/%20|[_+]/g, " ")
    .replace(/%2F/gi, "/")
    .trim();
}

/** @param {string} line */
async function open(line) {
  whole = await engine.view(line);
  mistakes = await engine.review(line);
  showTrouble("");
  history.replaceState(null, "", `#${lineOf(whole).replace(" ", "_")}`);
  byId("review").hidden = whole.moves.length === 0;
  byId("summary").textContent = `${mistakes.length ? counted(mistakes.length, "move") : "No move"} changed the result.`;
  byId("moves").replaceChildren(...whole.moves.map(moveItem));
  await go(whole.moves.length);
}

/** @param {string} square */
async function play(square) {
  if (shown.status !== "playing") return announce("The game is over.");
  if (shown.marks[square]) return announce(`${square} is taken.`);
  const at = shown.moves.length;
  await (whole.moves[at] === square ? go(at + 1) : open(`${lineOf(shown)}-${square}`));
}

/** @param {number} moves */
async function go(moves) {
  const line = lineOf(whole, moves);
  const [view, solution] = await Promise.all([engine.view(line), engine.solve(line)]);
  const mistake = mistakes.find(({ ply }) => ply === moves - 1);
  const move = moves > 0 ? `${letter(moverOf(view.first, moves - 1))} played ${view.moves.at(-1)}.` : "";
  shown = view;
  board.show({ ...boardOf(view), notes: notesOf(view, solution), playable: view.status === "playing" });
  stepper.show(moves, whole.moves.length);
  byId("turn").textContent = standing(view, solution);
  byId("comment").textContent = mistake ? `${move} ${mistakeWords(mistake)}` : move;
  byId("moves")
    .querySelectorAll("button")
    .forEach((button, ply) => (button.ariaCurrent = ply === moves - 1 ? "step" : null));
  announce(`${byId("comment").textContent} ${standing(view, solution)}`.trim());
}

/**
 * @param {View} view
 * @param {Solution} solution
 */
function standing(view, { value }) {
  const winner = winnerOf(view);
  if (value) return `${letter(view.turn)} to move. With best play ${valueWords(value, view.turn)}.`;
  return winner ? `${letter(winner)} has won.` : "The game is drawn.";
}

/**
 * @param {View} view
 * @param {Solution} solution
 */
function notesOf({ turn }, { value: best, squares }) {
  const notes = Object.entries(squares).map(([square, value]) => {
    const result = value[0] === "W" ? "Win" : value[0] === "L" ? "Loss" : "Draw";
    const text = value === "D" ? result : `${result}\nin ${movesIn(value)}`;
    const label = `${value === "D" ? "draw" : valueWords(value, turn)}${value === best ? ", best" : ""}`;
    return [square, { text, label, tone: `${result.toLowerCase()}${value === best ? " best" : ""}` }];
  });
  return Object.fromEntries(notes);
}

/** @param {Mistake} mistake */
function mistakeWords({ played, better, best }) {
  const cost = best === "D" ? "This loses" : played === "D" ? "This lets the win go" : "This turns a win into a loss";
  return `${cost}; ${better} would have ${best === "D" ? "held the draw" : "won"}.`;
}

/**
 * @param {string} square
 * @param {number} ply
 */
function moveItem(square, ply) {
  const mistake = mistakes.find((each) => each.ply === ply);
  const button = element("button", { type: "button" }, `${letter(moverOf(whole.first, ply))} ${square}`);
  button.addEventListener("click", () => enqueue(() => go(ply + 1)));
  return element("li", {}, button, mistake ? element("strong", { class: "error" }, mistakeWords(mistake)) : "");
}
