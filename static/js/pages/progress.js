import "../components/shell.js";
import { drawNotYou } from "../components/not-you.js";
import { ask } from "../components/question.js";
import { base, byId, element, hasChildren, onClick, show, write } from "../lib/dom.js";
import { announce } from "../lib/feedback.js";
import { percent, t, weekdayOf } from "../lib/i18n.js";
import { mount, onReturn } from "../lib/page.js";
import { followSession } from "../lib/session.js";
import { facts } from "../lib/words.js";
import { keepForOffline } from "../local/offline.js";
import { isDailySolved, runOfDays, solvedInAll, today } from "../local/puzzle-list.js";
import { gameCard, keptGames, reviewGames } from "../progress/games.js";
import { ladderOf, nextRung, playPath } from "../progress/ladder.js";
import { levelWords } from "../progress/levels.js";
import { drawNextStep, usualSize } from "../progress/next-step.js";
import { practice } from "../progress/practice.js";
import { hasProgress, resetProgress, watchProgress } from "../progress/store.js";

/** @typedef {{ size: number, listed: number, who?: import("../lib/session.js").Who }} State */

const GAMES_AT_A_TIME = 6;
const GAMES_PLOTTED = 20;

const sizeList = byId("size", HTMLSelectElement);
const page = mount(/** @type {State} */ ({ size: usualSize(), listed: GAMES_AT_A_TIME }), draw);
const redraw = () => page.update({});

sizeList.addEventListener("change", () => page.update({ size: Number(sizeList.value) }));
onClick("older", () => {
  const { listed } = page.state;
  page.update({ listed: listed + 4 * GAMES_AT_A_TIME });
  byId("games").children[listed]?.querySelector("a")?.focus();
});
onClick("reset", async () => {
  if (!(await ask("reset_progress"))) return;
  resetProgress();
  redraw();
  announce(t("progress.was_reset"));
});
followSession((who) => page.update({ who }));
watchProgress(redraw);
onReturn(redraw);
keepForOffline();
void reviewGames().then(redraw);

/** @param {State} state The rest is in the browser's storage. */
function draw({ size, listed, who }) {
  const games = keptGames();
  sizeList.value = String(size);
  drawNextStep();
  drawLadder(size);
  drawAccuracy(size, games);
  drawDays();
  fill("games", games.slice(-listed).reverse().map(gameCard));
  show({ "no-games": games.length === 0, older: games.length > listed });
  drawNotYou(who, hasProgress());
}

/** @param {number} size */
function drawLadder(size) {
  const ladder = ladderOf(size);
  const next = nextRung(ladder);
  const rungs = ladder.map((rung) => {
    const { level, won, drew, lost, isPassed } = rung;
    const state = isPassed ? "passed" : rung === next ? "next" : "later";
    const record = won + drew + lost > 0 ? `${won}–${drew}–${lost}` : "";
    const link = element(
      "a",
      { href: base + playPath(size, level), class: state },
      element("span", { class: "disc", "aria-hidden": "true" }),
      element("span", {}, levelWords(level)),
      element("small", { "aria-hidden": "true", dir: "ltr" }, record),
      element(
        "span",
        { class: "unseen" },
        ` ${t(`progress.rung.${state}`)} ${t("progress.record", { won, drew, lost })}`,
      ),
    );
    return element("li", {}, link);
  });
  fill("ladder", rungs);
  const goal =
    next && t(next.isDrawEnough ? "progress.draw_with" : "progress.beat", { name: levelWords(next.level), size });
  write(
    "ladder-hint",
    facts(goal ? t("progress.goal", { goal }) : t("progress.ladder_done"), t("progress.record_key")),
  );
}

/**
 * @param {number} size
 * @param {import("../progress/games.js").KeptGame[]} games
 */
function drawAccuracy(size, games) {
  const onBoard = games.filter(({ line }) => line.startsWith(String(size)));
  const reviews = onBoard.flatMap(({ review }) => (review && review.choices > 0 ? review : [])).slice(-GAMES_PLOTTED);
  const total = (/** @type {"right" | "choices"} */ part) => reviews.reduce((sum, review) => sum + review[part], 0);
  const bars = reviews.map(({ right, choices }) => {
    const words = percent(right / choices);
    const bar = element("li", { title: words }, element("span", { class: "unseen" }, words));
    bar.style.setProperty("--share", String(right / choices));
    return bar;
  });
  fill("plot", bars);
  show({ plot: bars.length > 0 });
  write("accuracy", reviews.length > 0 ? percent(total("right") / total("choices")) : "");
  write("plot-words", t(reviews.length > 0 ? "progress.plotted" : "progress.no_plot", { count: reviews.length, size }));
}

function drawDays() {
  const days = Array.from({ length: 7 }, (_, place) => today() - 6 + place).map((day) => {
    const isSolved = isDailySolved(day);
    const words = t(isSolved ? "progress.day_solved" : "progress.day_unsolved", { day: weekdayOf(day, "long") });
    const disc = element("span", { class: "disc", "aria-hidden": "true" });
    const name = element("small", { "aria-hidden": "true" }, weekdayOf(day, "narrow"));
    return element("li", { class: isSolved ? "passed" : "" }, disc, name, element("span", { class: "unseen" }, words));
  });
  const [run, solved, { learnt }] = [runOfDays(), solvedInAll(), practice()];
  fill("days", days);
  write("run", run > 0 ? t("progress.run", { count: run }) : "");
  write(
    "totals",
    facts(solved > 0 && t("progress.solved", { solved }), learnt > 0 && t("progress.learnt", { learnt })),
  );
}

/**
 * A list that has not changed is left alone, so that it keeps the focus.
 * @param {string} id
 * @param {HTMLElement[]} items
 */
function fill(id, items) {
  if (!hasChildren(byId(id), items)) byId(id).replaceChildren(...items);
}
