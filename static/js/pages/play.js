import "../components/shell.js";
import { Board } from "../components/board.js";
import { fieldsOf, onSubmit, showChoices } from "../components/form.js";
import { drawHeadline, drawScore } from "../components/panel.js";
import { picture, sampleScene } from "../components/pen.js";
import { Timer } from "../components/timer.js";
import { engine } from "../engine/client.js";
import { byId, onClick, setUsable, show, write } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { letter, other } from "../lib/notation.js";
import { mount, showScreen } from "../lib/page.js";
import { loadAny, save } from "../lib/storage.js";
import { boardWords, facts } from "../lib/words.js";
import { drawEnding } from "../local/ending.js";
import { Match } from "../local/match.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @typedef {{ players: string, size: string, level: (typeof LEVELS)[number], mark: Mark }} Choices
 * @typedef {object} State
 * @property {"set-up" | "round"} screen
 * @property {Choices} choices
 * @property {typeof NO_ROUNDS} earlier The rounds before the one on the board, which can still be undone.
 * @property {import("../local/match.js").Game} [game]
 */

const LEVELS = /** @type {const} */ (["easy", "medium", "hard", "perfect"]);
const NO_ROUNDS = { x: 0, o: 0, draw: 0 };

const form = byId("choices", HTMLFormElement);
const chosen = () => /** @type {Choices} */ (fieldsOf(form));
const timer = new Timer();
const match = new Match({ changed: (game) => page.update({ game }) });
const board = new Board(byId("board"), (square) => match.choose(square));

// Another page can suggest choices in the address. The form turns whatever it does not offer into its defaults.
showChoices(form, { level: "medium" });
showChoices(form, { ...loadAny("play"), ...Object.fromEntries(new URLSearchParams(location.search)) });
history.replaceState(null, "", location.pathname);
const page = mount(/** @type {State} */ ({ screen: "set-up", choices: chosen(), earlier: NO_ROUNDS }), draw);

engine.load();
form.addEventListener("change", () => choose(chosen()));
onSubmit("choices", async () => startRound(document.activeElement));
for (const id of ["again", "restart"]) onClick(id, () => startRound(byId(id)));
onClick("stronger", () => {
  choose({ ...page.state.choices, level: nextLevel(page.state.choices) });
  startRound(byId("stronger"));
});
onClick("claim", () => match.claimDraw());
onClick("undo", () => match.undo());
onClick("hint", () => match.hint());
onClick("change", () => {
  match.halt();
  page.update({ screen: "set-up" });
});

/** @param {State} state */
function draw(state) {
  const { screen, choices, game } = state;
  const size = Number(choices.size);
  const isSolo = choices.players === "computer";
  showScreen(screen);
  showChoices(form, choices);
  show({ "choose-level": isSolo, "level-hint": isSolo, "choose-mark": isSolo });
  write("level-hint", t(`level.${choices.level}.detail`));
  byId("preview").replaceChildren(picture(sampleScene(size)));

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
  show({
    claim: game?.canClaimDraw,
    again: result,
    restart: !result,
    hint: !result,
    stronger: offeredLevel,
  });
  setUsable(byId("undo"), Boolean(game?.canUndo));
  setUsable(byId("hint"), Boolean(game?.board.playable));
  timer.setRunning(Boolean(game && !result));
  board.rescueFocus();
}

/** @param {Choices} choices A new set-up starts a new score. */
function choose(choices) {
  save("play", choices);
  page.update({ choices, earlier: NO_ROUNDS, game: undefined });
}

/** @param {Element | null} pressed */
function startRound(pressed) {
  const { players, size, level, mark } = page.state.choices;
  /** @type {import("../local/match.js").Computer} */
  const computer = { mark: other(mark), level, name: t("play.computer") };
  save("play", page.state.choices);
  page.update({ screen: "round", earlier: scoreOf(page.state), game: undefined });
  timer.restart();
  board.offerFocus(pressed);
  void match.start(`${size}x`, players === "two" ? undefined : computer, t("say.new_round"));
}

/** @param {State} state */
function scoreOf({ earlier, game }) {
  const result = game?.standing.result;
  const side = result?.winner ?? "draw";
  return result ? { ...earlier, [side]: earlier[side] + 1 } : earlier;
}

/** @param {Choices} choices */
function nextLevel({ level }) {
  return LEVELS[LEVELS.indexOf(level) + 1];
}
