import "../components/shell.js";
import { Board } from "../components/board.js";
import { drawHeadline, drawScore } from "../components/panel.js";
import { ask } from "../components/question.js";
import { Timer } from "../components/timer.js";
import { byId, onClick, show } from "../lib/dom.js";
import { announce } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { mount } from "../lib/page.js";
import { save, watch } from "../lib/storage.js";
import { ALDEN, NO_GAMES, addToCount, loadCount } from "../local/alden.js";
import { drawEnding } from "../local/ending.js";
import { Match } from "../local/match.js";

/** @typedef {{ first: string, count: typeof NO_GAMES, game?: import("../local/match.js").Game }} State */

const firstList = byId("first", HTMLSelectElement);
const timer = new Timer();
const match = new Match({
  changed: (game) => page.update({ game }),
  ended(result, view) {
    addToCount(result, view);
    page.update({ count: loadCount() });
  },
});
const board = new Board(byId("board"), (square) => match.choose(square));
const page = mount(/** @type {State} */ ({ first: "x", count: loadCount() }), draw);

for (const id of ["new-game", "again"]) onClick(id, () => newGame(byId(id)));
// Arrow keys change a list as they pass through it, so it keeps the focus.
firstList.addEventListener("change", () => {
  page.update({ first: firstList.value });
  newGame();
});
onClick("reset", async () => {
  if (!(await ask("reset_count"))) return;
  save("alden", NO_GAMES);
  page.update({ count: NO_GAMES });
  announce(t("say.count_reset"));
});
watch("alden", () => page.update({ count: loadCount() }));
newGame();

/** @param {State} state */
function draw({ first, count, game }) {
  const result = game?.standing.result;
  firstList.value = first;
  board.show(game?.board ?? { size: 3, marks: {} });
  drawScore({ x: { name: t("score.you"), wins: count.x }, o: { name: ALDEN.name, wins: count.o }, draws: count.draw });
  drawHeadline(game?.headline ?? { text: t("site.loading") });
  drawEnding(game);
  show({ again: result, stronger: result?.winner === "x" });
  byId("again").classList.toggle("primary", result?.winner !== "x");
  timer.setRunning(Boolean(game && !result));
}

/** @param {Element} [pressed] */
function newGame(pressed) {
  timer.restart();
  board.offerFocus(pressed);
  void match.start(`3${page.state.first}`, ALDEN, t("say.new_game"));
}
