// What stands beside a board: the score, and the line that says whose turn it is or who has won.

import { element, byId, write } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { MARKS } from "../lib/notation.js";
import { markDrawing } from "./pen.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @typedef {{ name: string, note?: string }} Side
 */

for (const mark of MARKS) document.querySelector(`#side-${mark} .name`)?.prepend(markDrawing(mark));

/** @param {Record<Mark, Side>} sides */
export function drawSides(sides) {
  for (const mark of MARKS) {
    const { name, note = "" } = sides[mark];
    write(`name-${mark}`, name);
    // A label may wrap, but a name is cut short.
    byId(`side-${mark}`).classList.toggle("named", name.startsWith("\u2068"));
    write(`note-${mark}`, note);
    byId(`note-${mark}`).hidden = !sides.x.note && !sides.o.note;
  }
}

/** @param {Record<Mark, Side & { wins: number }> & { draws: number }} score */
export function drawScore(score) {
  drawSides(score);
  for (const mark of MARKS) {
    write(`wins-${mark}`, t("score.wins", { count: score[mark].wins }));
    write(`score-${mark}`, String(score[mark].wins));
  }
  write("draws", t("score.draws", { count: score.draws }));
  byId("draws").classList.toggle("none", score.draws === 0);
}

/**
 * @param {import("../lib/words.js").Headline} headline
 * @param {HTMLElement} [line]
 */
export function drawHeadline({ text, mark, showsMark, tone }, line = byId("turn")) {
  const key = [text, mark, tone].join();
  if (line.dataset.shown === key) return;
  line.dataset.shown = key;
  line.className = ["turn", mark && `ink-${mark}`, tone].filter(Boolean).join(" ");
  // A long headline is set smaller, so that it keeps to one line. Only a very long name is cut short.
  line.style.setProperty("--letters", String(text.replace(/\u2068(.{0,18}).*?\u2069/g, "$1").length));
  line.replaceChildren(element("span", {}, showsMark && mark ? markDrawing(mark) : "", text));
}
