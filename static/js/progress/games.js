// The latest games against the computer, each with its review. They are kept on the device, and shared by its tabs.

import { card } from "../components/card.js";
import { engine, lineOf } from "../engine/client.js";
import { dateOf, t } from "../lib/i18n.js";
import { reviewPath, sceneOfLine } from "../lib/notation.js";
import { loadEntries, save } from "../lib/storage.js";
import { facts } from "../lib/words.js";
import { OPPONENTS, levelWords } from "./levels.js";
import { addMistakes } from "./practice.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @import { Level } from "./levels.js"
 * @typedef {"won" | "drew" | "lost"} Outcome
 * @typedef {object} KeptGame
 * @property {string} line
 * @property {string} winning The squares of its winning line, between spaces.
 * @property {Mark} own
 * @property {Level} level
 * @property {Outcome} outcome
 * @property {number} at When it ended.
 * @property {{ right: number, choices: number, mistakes: number }} [review] Missing until the engine has finished.
 */

const KEPT = 200;
const OUTCOMES = /** @type {const} */ (["won", "drew", "lost"]);
/** @type {KeptGame} */
const SHAPE = { line: "", winning: "", own: "x", level: "easy", outcome: "won", at: 0 };

/** @type {(result: Mark | "draw", own: Mark) => Outcome} */
export const outcomeOf = (result, own) => (result === "draw" ? "drew" : result === own ? "won" : "lost");

/** Oldest first. */
export const keptGames = () => entries().map(([, game]) => game);

function entries() {
  const isValid = (/** @type {KeptGame} */ { line, level, outcome, at }) =>
    /^[345][xo](-[a-e][1-5])+$/.test(line) &&
    OPPONENTS.includes(level) &&
    OUTCOMES.includes(outcome) &&
    new Date(at).toJSON();
  return loadEntries("games", SHAPE).filter(([, game]) => isValid(game));
}

/**
 * Keeps the game at once, so that closing the page loses nothing, and then has it reviewed.
 * @param {import("../engine/client.js").View} view
 * @param {Mark} own
 * @param {Level} level
 * @param {Mark | "draw"} result
 */
export function keepGame(view, own, level, result) {
  const oldest = entries().slice(0, 1 - KEPT);
  const game = {
    line: lineOf(view),
    winning: view.line.join(" "),
    own,
    level,
    outcome: outcomeOf(result, own),
    at: Date.now(),
  };
  const id = `game-${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  save("games", { ...Object.fromEntries(oldest.map(([old]) => [old, undefined])), [id]: game });
  void reviewGames();
}

/** Reviews those that have no review yet, and adds their mistakes to the practice. */
export async function reviewGames() {
  const isUnreviewed = (/** @type {string} */ id) => entries().some(([each, game]) => each === id && !game.review);
  for (const [id, game] of entries().filter(([, { review }]) => !review)) {
    const review = await engine.review(game.line).catch(() => undefined);
    // Meanwhile another tab may have reviewed it, or forgotten it.
    if (!review || !isUnreviewed(id)) continue;
    const mistakes = review.mistakes.filter(({ mark }) => mark === game.own);
    save("games", { [id]: { ...game, review: { ...review.accuracy[game.own], mistakes: mistakes.length } } });
    addMistakes(game.line, mistakes, { level: game.level });
  }
}

/** @param {KeptGame} game */
export function gameCard({ line, winning, own, level, outcome, at, review }) {
  const mistakes = review && (review.mistakes ? t("report.slips", { count: review.mistakes }) : t("report.no_slips"));
  const accuracy = review && review.choices > 0 && t("why.your_accuracy", review);
  return card({
    path: reviewPath(line, { as: own }),
    scene: { ...sceneOfLine(line), winLength: line[0] === "3" ? 3 : 4, line: winning.match(/[a-e][1-5]/g) ?? [] },
    title: t(`history.${outcome}`, { name: levelWords(level) }),
    lines: [facts(mistakes, accuracy), dateOf(new Date(at).toJSON())],
  });
}
