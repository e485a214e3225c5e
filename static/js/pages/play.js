import "../components/shell.js";
import { Board } from "../components/board.js";
import { fieldsOf, onSubmit, showChoices } from "../components/form.js";
import { drawHeadline, drawScore } from "../components/panel.js";
import { picture, sampleScene } from "../components/pen.js";
import { Timer } from "../components/timer.js";
import { engine, lineOf } from "../engine/client.js";
import { byId, onClick, setUsable, show, write } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { letter, other } from "../lib/notation.js";
import { mount, showScreen } from "../lib/page.js";
import { loadAny, save } from "../lib/storage.js";
import { boardWords, facts } from "../lib/words.js";
import { drawEnding } from "../local/ending.js";
import { Match } from "../local/match.js";
import { keepGame, outcomeOf } from "../progress/games.js";
import { addToRecord } from "../progress/ladder.js";
import { LEVELS } from "../progress/levels.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @typedef {{ players: string, size: string, level: (typeof LEVELS)[number], mark: Mark }} Choices
 * @typedef {object} Round
 * @property {Choices} choices
 * @property {typeof NO_ROUNDS} earlier The rounds before it. Its own result can still be undone.
 * @property {boolean} [isCounted] Whether the player's progress has it. It counts once, as it first ended.
 * @typedef {object} State
 * @property {"set-up" | "round"} screen
 * @property {Choices} choices As the set-up has them.
 * @property {Round} [round]
 * @property {import("../local/match.js").Game} [game]
 * @typedef {{ round: Round, line: string, isDrawn: boolean, elapsed: number, screen: State["screen"], lang: string }} Kept
 */

const NO_ROUNDS = { x: 0, o: 0, draw: 0 };
const { lang } = document.documentElement;

const form = byId("choices", HTMLFormElement);
const chosen = () => /** @type {Choices} */ (fieldsOf(form));
const timer = new Timer();
const match = new Match({ changed: (game) => page.update({ game }), ended: count });
const board = new Board(byId("board"), (square) => match.choose(square));
/** @type {Kept | null} */
const kept = history.state;

// Another page can suggest choices in the address. The form turns whatever it does not offer into its defaults.
showChoices(form, { level: "medium" });
showChoices(form, { ...loadAny("play"), ...Object.fromEntries(new URLSearchParams(location.search)) });
history.replaceState(null, "", location.pathname);
const page = mount(/** @type {State} */ ({ screen: "set-up", choices: chosen() }), draw);

engine.load();
form.addEventListener("change", () => {
  save("play", chosen());
  page.update({ choices: chosen() });
});
onSubmit("choices", async () => startRound(page.state.choices, document.activeElement));
for (const id of ["again", "restart"]) onClick(id, () => startRound(page.state.choices, byId(id)));
onClick("stronger", () =>
  startRound({ ...page.state.choices, level: nextLevel(page.state.choices) }, byId("stronger")),
);
onClick("claim", () => match.claimDraw());
onClick("undo", () => match.undo());
onClick("hint", () => match.hint());
onClick("change", () => showOnly("set-up"));
onClick("resume", () => {
  enterRound();
  board.offerFocus(byId("resume"));
});
// The round has an entry of its own in the history, so Back leads to the set-up.
addEventListener("popstate", ({ state }) =>
  showOnly(page.state.round && state?.screen === "round" ? "round" : "set-up"),
);
if (kept?.round && (kept.lang !== lang || hasComeBack())) void restore(kept);

/** @param {State} state */
function draw(state) {
  const { screen, choices, round, game } = state;
  const isSolo = choices.players === "computer";
  showScreen(screen);
  showChoices(form, choices);
  show({ "choose-level": isSolo, "level-hint": isSolo, "choose-mark": isSolo, "resume-row": game });
  write("level-hint", t(`level.${choices.level}.detail`));
  byId("preview").replaceChildren(picture(sampleScene(Number(choices.size))));
  timer.setRunning(screen === "round" && Boolean(game && !game.standing.result));
  drawRound(round?.choices ?? choices, state);
  if (!round || !game) return;
  const isDrawn = game.standing.result?.cause === "no_lines";
  history.replaceState({ round, line: lineOf(game.view), isDrawn, elapsed: timer.elapsed, screen, lang }, "");
}

/**
 * @param {Choices} choices
 * @param {State} state
 */
function drawRound(choices, state) {
  const { game } = state;
  const size = Number(choices.size);
  const isSolo = choices.players === "computer";
  const score = scoreOf(state);
  const result = game?.standing.result;
  /** @type {(mark: Mark) => import("../components/panel.js").Side & { wins: number }} */
  const side = (mark) => {
    if (!isSolo) return { name: t("score.side", { mark: letter(mark) }), wins: score[mark] };
    if (mark === choices.mark) return { name: t("score.you"), wins: score[mark] };
    return { name: t("play.computer"), note: t(`level.${choices.level}`), wins: score[mark] };
  };
  // A draw is enough: on 3×3 and 4×4, it is all that the higher levels allow.
  const hasWon = result?.winner === choices.mark;
  const offeredLevel = isSolo && result && (hasWon || !result.winner) && nextLevel(choices);
  board.show(game?.board ?? { size, marks: {} });
  drawScore({ x: side("x"), o: side("o"), draws: score.draw });
  drawHeadline(game?.headline ?? { text: t("site.loading") });
  drawEnding(game);
  write("facts", facts(game && boardWords(size, game.view.winLength)));
  write("stronger", offeredLevel ? t("play.stronger", { level: t(`level.${offeredLevel}`) }) : "");
  byId("stronger").classList.toggle("primary", hasWon);
  byId("again").classList.toggle("primary", !(hasWon && offeredLevel));
  if (game?.canClaimDraw) write("detail", t("game.dead"));
  show({ claim: game?.canClaimDraw, again: result, restart: !result, hint: !result, stronger: offeredLevel });
  setUsable(byId("undo"), Boolean(game?.canUndo));
  setUsable(byId("hint"), Boolean(game?.board.playable));
  board.rescueFocus();
}

/** @param {State["screen"]} screen Going back to the round drops whatever was chosen meanwhile. */
function showOnly(screen) {
  const { round, choices } = page.state;
  page.update({ screen, choices: screen === "round" && round ? round.choices : choices });
}

function enterRound() {
  if (page.state.screen === "set-up") history.pushState(null, "");
  showOnly("round");
}

/**
 * @param {Choices} choices Others than the last round's start a new score.
 * @param {Element | null} pressed
 */
function startRound(choices, pressed) {
  const isSame = JSON.stringify(choices) === JSON.stringify(page.state.round?.choices);
  save("play", choices);
  page.update({ round: { choices, earlier: isSame ? scoreOf(page.state) : NO_ROUNDS }, game: undefined });
  enterRound();
  timer.restart();
  board.offerFocus(pressed);
  void match.start(`${choices.size}x`, computerOf(choices), t("say.new_round"));
}

/** @param {Kept} kept */
async function restore({ round, line, isDrawn, elapsed, screen }) {
  page.update({ round });
  showOnly(screen);
  timer.restart(elapsed);
  await match.start(line, computerOf(round.choices), "", 0);
  if (isDrawn) await match.claimDraw();
}

/** Whether Back or Forward has loaded the page afresh. */
function hasComeBack() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return navigation?.type === "back_forward";
}

/**
 * @param {Mark | "draw"} result
 * @param {import("../engine/client.js").View} view
 */
function count(result, view) {
  const { round } = page.state;
  if (!round || round.isCounted || round.choices.players !== "computer") return;
  const { level, mark } = round.choices;
  addToRecord(view.size, level, outcomeOf(result, mark));
  keepGame(view, mark, level, result);
  page.update({ round: { ...round, isCounted: true } });
}

/** @param {Choices} choices */
function computerOf({ players, level, mark }) {
  return players === "two" ? undefined : { mark: other(mark), level, name: t("play.computer") };
}

/** @param {State} state */
function scoreOf({ round, game }) {
  const earlier = round?.earlier ?? NO_ROUNDS;
  const result = game?.standing.result;
  const side = result?.winner ?? "draw";
  return result ? { ...earlier, [side]: earlier[side] + 1 } : earlier;
}

/** @param {Choices} choices */
function nextLevel({ level }) {
  return LEVELS[LEVELS.indexOf(level) + 1];
}
