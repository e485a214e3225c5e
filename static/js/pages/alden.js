import "../components/shell.js";
import { ask } from "../components/question.js";
import { Timer } from "../components/timer.js";
import { byId, onClick } from "../lib/dom.js";
import { announce } from "../lib/status.js";
import { load, save, watch } from "../lib/storage.js";
import { Match } from "../local/match.js";
import { showReviewLink } from "../local/review-link.js";

const NO_GAMES = { x: 0, o: 0, draw: 0 };
const first = byId("first", HTMLSelectElement);
const timer = new Timer();

const match = new Match(byId("board"), byId("turn"), {
  changed(view) {
    timer.setRunning(view.status === "playing");
    showReviewLink(view);
  },
  // The count is read afresh, because another tab may have added to it.
  ended: (result) => setCount({ [result]: load("alden", NO_GAMES)[result] + 1 }),
});

/** @param {boolean} takesFocus */
async function newGame(takesFocus) {
  timer.restart();
  await match.start(`3${first.value}`, { mark: "o", level: "alden", name: "Alden" }, "New game.");
  if (takesFocus) match.board.focus();
}

/** @param {Record<string, number>} changes */
function setCount(changes) {
  save("alden", changes);
  showCount();
}

function showCount() {
  for (const [result, count] of Object.entries(load("alden", NO_GAMES)))
    byId(`count-${result}`).textContent = String(count);
}

onClick("new-game", () => newGame(true));
// Arrow keys change a list as they pass through it, so it keeps the focus.
first.addEventListener("change", () => newGame(false));
onClick("reset", async () => {
  if (!(await ask("Reset the count?", "All three numbers go back to 0.", "Reset"))) return;
  setCount(NO_GAMES);
  announce("The count is reset.");
});
watch("alden", showCount);
showCount();
void newGame(true);
