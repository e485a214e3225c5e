import { byId, element } from "../lib/dom.js";
import { lineOf } from "../engine/client.js";
import { letter, moverOf } from "../lib/notation.js";
import { mistakeWords } from "./words.js";

/**
 * A game's moves as buttons, with its mistakes marked.
 * @param {import("../engine/client.js").View} game
 * @param {import("../engine/client.js").Mistake[]} mistakes
 * @param {number} current The ply on show, or -1.
 * @param {(ply: number) => void} choose
 */
export function drawMoves(game, mistakes, current, choose) {
  const list = byId("moves");
  /** @type {(square: string, ply: number) => HTMLElement} */
  const item = (square, ply) => {
    const mark = moverOf(game.first, ply);
    const mistake = mistakes.find((each) => each.ply === ply);
    const attributes = { type: "button", class: `ink-${mark}${mistake ? " mistake" : ""}` };
    const title = mistake && { title: mistakeWords(mistake) };
    const button = element("button", { ...attributes, ...title }, `${letter(mark)} ${square}`);
    button.addEventListener("click", () => choose(ply));
    return element("li", {}, button);
  };
  if (list.dataset.line !== lineOf(game)) list.replaceChildren(...game.moves.map(item));
  list.dataset.line = lineOf(game);
  list
    .querySelectorAll("button")
    .forEach((button, ply) => button.setAttribute("aria-current", String(ply === current)));
}
