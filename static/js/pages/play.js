import "../components/shell.js";
import { fieldsOf } from "../components/form.js";
import { Timer } from "../components/timer.js";
import { winnerOf } from "../engine/client.js";
import { byId, onClick, setUsable, showSection } from "../lib/dom.js";
import { loadAny, save } from "../lib/storage.js";
import { boardWords, letter } from "../lib/words.js";
import { Match } from "../local/match.js";
import { showReviewLink } from "../local/review-link.js";

/** @import { View } from "../engine/client.js" */

/** @type {Record<string, string>} */
const LEVELS = {
  easy: "A beginner, who often misses your threats.",
  medium: "Always wins and blocks when it can, but can be forked.",
  hard: "Never loses on 3×3. On the larger boards it is strong, but not perfect.",
  perfect: "Never loses on any board, and wins by the shortest way.",
};
const SECTIONS = ["set-up", "round"];

const form = byId("choices", HTMLFormElement);
const timer = new Timer();
const match = new Match(byId("board"), byId("turn"), { changed: showRound });
/** The rounds before the one on the board, which is added only when it is left: it can still be undone. */
let score = { x: 0, o: 0, draw: 0 };
let scoredChoices = "";

const saved = { level: "medium", ...loadAny("play") };
for (const radio of form.querySelectorAll("input")) {
  if (Object.entries(saved).some(([name, value]) => name === radio.name && value === radio.value)) radio.checked = true;
}
showChoices();

form.addEventListener("change", () => {
  save("play", fieldsOf(form));
  showChoices();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  showSection("round", SECTIONS);
  void startRound();
});
onClick("again", startRound);
onClick("undo", () => match.undo());
onClick("hint", () => match.hint());
onClick("change", () => {
  match.halt();
  showSection("set-up", SECTIONS);
});

function showChoices() {
  const { players, level } = fieldsOf(form);
  for (const id of ["choose-level", "level-hint", "choose-mark"]) byId(id).hidden = players === "two";
  byId("level-hint").textContent = LEVELS[level];
}

async function startRound() {
  const { players, size, level, mark } = fieldsOf(form);
  const choices = JSON.stringify(fieldsOf(form));
  score = choices === scoredChoices && match.view ? scoreWith(match.view) : { x: 0, o: 0, draw: 0 };
  scoredChoices = choices;
  timer.restart();
  /** @type {import("../local/match.js").Computer} */
  const computer = { mark: mark === "x" ? "o" : "x", level, name: "The computer" };
  await match.start(`${size}x`, players === "two" ? undefined : computer, "New round.");
  match.board.focus();
}

/** @param {View} view */
function scoreWith(view) {
  const result = winnerOf(view) ?? "draw";
  return view.status === "playing" ? score : { ...score, [result]: score[result] + 1 };
}

/** @param {View} view */
function showRound(view) {
  const { computer } = match;
  for (const [result, count] of Object.entries(scoreWith(view))) byId(`score-${result}`).textContent = String(count);
  for (const mark of /** @type {const} */ (["x", "o"])) {
    const who = computer?.mark === mark ? "Computer" : "You";
    byId(`name-${mark}`).textContent = computer ? `${who} (${letter(mark)})` : letter(mark);
  }
  byId("facts").textContent =
    `${boardWords(view.size, view.winLength)}${computer ? `. Level: ${computer.level}` : ""}.`;
  timer.setRunning(view.status === "playing");
  setUsable(byId("undo"), match.canUndo);
  setUsable(byId("hint"), match.isPersonsTurn);
  if (view.status !== "playing" && document.activeElement === byId("hint")) match.board.focus();
  byId("hint").hidden = view.status !== "playing";
  showReviewLink(view);
}
