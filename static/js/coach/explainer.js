// Shows an explanation on a page that has the `explanation` macro: its sentence, and a button that plays it out.

import { byId, onClick, show, write } from "../lib/dom.js";
import { announce } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";

/** @typedef {{ frames: import("./frames.js").Frame[], at: number }} Explanation */

/**
 * Starts at the first frame, and says it aloud.
 * @param {Explanation["frames"]} frames
 * @param {string} [verdict] What to say before it.
 * @returns {Explanation}
 */
export function begin(frames, verdict = "") {
  announce(`${verdict} ${frames[0].words}`.trim());
  return { frames, at: 0 };
}

/** @param {{ state: { explanation?: Explanation }, update(changes: { explanation: Explanation }): void }} page */
export function listenToSteps(page) {
  onClick("why-next", () => {
    if (!page.state.explanation) return;
    const { frames, at } = page.state.explanation;
    const next = (at + 1) % frames.length;
    page.update({ explanation: { frames, at: next } });
    announce(frames[next].words);
  });
}

/**
 * Gives the board that goes with the sentence.
 * @param {Explanation} [explanation]
 */
export function drawExplanation(explanation) {
  const { frames = [], at = 0 } = explanation ?? {};
  write("why", frames[at]?.words ?? "");
  write("why-next", t(at === 0 ? "why.watch" : at < frames.length - 1 ? "why.next" : "why.again"));
  show({ why: explanation, "why-next": frames.length > 1 });
  byId("why").classList.toggle("stepping", frames.length > 1);
  return explanation?.frames[at].board;
}
