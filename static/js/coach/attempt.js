// A try at finding a better move.

import { engine, sceneOfView } from "../engine/client.js";
import { t } from "../lib/i18n.js";
import { refute } from "./frames.js";

/**
 * Any move that keeps the result is right.
 * @param {string} position
 * @param {string} square
 * @returns {Promise<{ isRight: boolean, frames: import("./frames.js").Frame[] }>}
 */
export async function attempt(position, square) {
  const line = `${position}-${square}`;
  const mistake = await engine.explain(line);
  if (mistake) return { isRight: false, frames: await refute(mistake, mistake.mark) };
  const { value } = await engine.solve(position);
  const after = await engine.view(line);
  const words = t(value === "D" ? "why.right.safe" : after.line.length > 0 ? "why.right.line" : "why.right.wins", {
    square,
  });
  return { isRight: true, frames: [{ board: sceneOfView(after), words }] };
}

/**
 * What to look for.
 * @param {string} best The position's value.
 */
export const taskWords = (best) => t(best === "D" ? "why.task.safe" : "why.task.win");
