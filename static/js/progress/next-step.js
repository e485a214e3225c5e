// The one thing that a player should do next, on a page that has the `next_step` macro.

import { picture, sampleScene } from "../components/pen.js";
import { base, byId, write } from "../lib/dom.js";
import { isolated, listOf, t } from "../lib/i18n.js";
import { sceneOfLine } from "../lib/notation.js";
import { isDailySolved } from "../local/puzzle-list.js";
import { keptGames } from "./games.js";
import { ladderOf, nextRung, playPath } from "./ladder.js";
import { levelWords } from "./levels.js";
import { practice } from "./practice.js";

/** @typedef {{ scene: import("../components/pen.js").Scene, title: string, detail: string, action: string, path: string }} Step */

const MOST_OPPONENTS = 3;

/** The board of the latest game. */
export const usualSize = () => Number(keptGames().at(-1)?.line[0] ?? 3);

/** @param {import("./practice.js").Opponent} against */
export const opponentWords = ({ level, name }) => (name ? isolated(String(name)) : levelWords(level ?? "easy"));

export function drawNextStep() {
  const { scene, title, detail, action, path } = nextStep();
  byId("next-picture").replaceChildren(picture(scene));
  write("next-title", title);
  write("next-detail", detail);
  write("next-link", action);
  byId("next-link", HTMLAnchorElement).href = base + path;
}

/**
 * Mistakes come first, then the day's puzzle for someone who has played, and then the ladder.
 * @returns {Step}
 */
function nextStep() {
  const { due } = practice();
  if (due.length > 0) {
    const names = listOf([...new Set(due.map(({ against }) => opponentWords(against)))].slice(0, MOST_OPPONENTS));
    const words = { title: t("progress.due", { count: due.length }), detail: t("progress.from", { names }) };
    return { ...words, scene: sceneOfLine(due[0].line), action: t("progress.practise"), path: "/practice" };
  }
  const sizes = [usualSize(), 3, 4, 5];
  const size = sizes.find((each) => nextRung(ladderOf(each))) ?? 5;
  const rung = nextRung(ladderOf(size)) ?? { level: "perfect", isDrawEnough: true };
  if (!isDailySolved() && keptGames().length > 0) {
    const words = { title: t("puzzles.daily"), detail: t("progress.daily_detail"), action: t("progress.solve") };
    return { ...words, scene: sceneOfLine("4x-b2-a1-c2-b3-d4-c3"), path: "/puzzles" };
  }
  const values = { name: levelWords(rung.level), size };
  const title = t(rung.isDrawEnough ? "progress.draw_with" : "progress.beat", values);
  const words = { title, detail: t("progress.play_detail"), action: t("nav.play") };
  return { ...words, scene: sampleScene(size), path: playPath(size, rung.level) };
}
