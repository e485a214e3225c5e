// A position where many went wrong: as a card, and as large as the window, to put to the class.

import { Board } from "../components/board.js";
import { picture } from "../components/pen.js";
import { engine } from "../engine/client.js";
import { byId, element, onClick, show, write } from "../lib/dom.js";
import { listOf, t } from "../lib/i18n.js";
import { letter, moverOf, notation, sceneOf } from "../lib/notation.js";
import { positionWords } from "../lib/words.js";

/** @import { Pitfall } from "./pitfalls.js" */

const board = new Board(byId("lesson-board"), () => {}, { lettered: true });
/** @type {Pitfall | undefined} */
let shown;

onClick("reveal", () => shown && open(shown, true));

/** @param {Pitfall} pitfall */
const moverIn = ({ round }) => moverOf(round.first, round.moves.length);

/**
 * @param {Pitfall} pitfall
 * @param {number} place
 */
export function pitfallCard(pitfall, place) {
  const scene = sceneOf(pitfall.round);
  const id = `pitfall-${place}`;
  const title = t("report.went_wrong", { mark: letter(moverIn(pitfall)), count: pitfall.played.length });
  const button = element("button", { type: "button", "aria-describedby": id }, t("report.show"));
  button.addEventListener("click", () => open(pitfall, false));
  const words = element("p", { class: "unseen" }, positionWords(scene.size, scene.marks));
  return element("li", { class: "box" }, picture(scene), element("h3", { id }, title), words, button);
}

/**
 * @param {Pitfall} pitfall
 * @param {boolean} withAnswer
 */
async function open(pitfall, withAnswer) {
  const { round, played } = pitfall;
  const mark = moverIn(pitfall);
  const { value, squares } = await engine.solve(notation(round));
  const aim = value === "D" ? "hold" : "win";
  const right = Object.keys(squares).filter((square) => squares[square][0] === value?.[0]);
  /** @type {Record<string, import("../components/board.js").Note>} */
  const notes = {};
  for (const square of right) notes[square] = { ghost: mark, label: t(`report.${aim}.square`), tone: "win best" };
  for (const square of played) notes[square] = { text: "?", label: t("report.played_square"), tone: "loss" };

  shown = pitfall;
  board.show({ ...sceneOf(round), notes: withAnswer ? notes : {} });
  write("lesson-title", t(`report.${aim}.question`, { mark: letter(mark) }));
  write("lesson-right", t(`report.${aim}.answer`, { squares: listOf(right) }));
  write("lesson-played", t("report.played", { squares: listOf([...new Set(played)].sort()) }));
  show({ reveal: !withAnswer, "lesson-answer": withAnswer });
  if (withAnswer) byId("lesson-answer").focus();
  else byId("lesson", HTMLDialogElement).showModal();
}
