// A position where many went wrong: as a card, and as large as the screen, to put to the class.

import { begin, drawExplanation, listenToSteps } from "../coach/explainer.js";
import { explain } from "../coach/frames.js";
import { Board } from "../components/board.js";
import { picture } from "../components/pen.js";
import { engine } from "../engine/client.js";
import { byId, element, onClick, show, write } from "../lib/dom.js";
import { listOf, t } from "../lib/i18n.js";
import { letter, moverOf, notation, sceneOf } from "../lib/notation.js";
import { mount } from "../lib/page.js";
import { positionWords } from "../lib/words.js";

/**
 * @import { Pitfall } from "./pitfalls.js"
 * @typedef {object} State
 * @property {Pitfall} [pitfall]
 * @property {import("../engine/client.js").Explained} [mistake] The commonest that was made there.
 * @property {boolean} [showsAnswer]
 * @property {import("../coach/explainer.js").Explanation} [explanation]
 */

const board = new Board(byId("lesson-board"), () => {}, { lettered: true });
const lesson = mount(/** @type {State} */ ({}), draw);

listenToSteps(lesson);
byId("lesson").addEventListener("close", () => document.fullscreenElement && document.exitFullscreen());
onClick("reveal", () => {
  lesson.update({ showsAnswer: true });
  byId("lesson-answer").focus();
});
onClick("lesson-why", async () => {
  const { mistake } = lesson.state;
  if (mistake) lesson.update({ explanation: begin(await explain(mistake)) });
  byId("lesson-answer").focus();
});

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
  button.addEventListener("click", () => open(pitfall));
  const words = element("p", { class: "unseen" }, positionWords(scene.size, scene.marks));
  return element(
    "li",
    { class: "box" },
    picture({ ...scene, last: undefined }),
    element("h3", { id }, title),
    words,
    button,
  );
}

/** @param {Pitfall} pitfall */
async function open(pitfall) {
  // Some phones have no full screen, and there the dialog fills the window.
  if (document.fullscreenEnabled) await document.documentElement.requestFullscreen();
  const { round, played } = pitfall;
  const times = (/** @type {string} */ square) => played.filter((each) => each === square).length;
  const commonest = played.reduce((most, square) => (times(square) > times(most) ? square : most));
  const mistake = (await engine.explain(`${notation(round)}-${commonest}`)) ?? undefined;
  lesson.update({ pitfall, mistake, showsAnswer: false, explanation: undefined });
  byId("lesson", HTMLDialogElement).showModal();
}

/** @param {State} state */
function draw({ pitfall, mistake, showsAnswer, explanation }) {
  if (!pitfall || !mistake) return;
  const { round, played } = pitfall;
  const { mark, better, square } = mistake;
  const aim = mistake.best === "D" ? "hold" : "win";
  /** @type {Record<string, import("../components/board.js").Note>} */
  const notes = {};
  for (const right of better) notes[right] = { ghost: mark, label: t(`report.${aim}.square`), tone: "win best" };
  for (const wrong of played) notes[wrong] = { text: "?", label: t("report.played_square"), tone: "loss" };

  board.show(drawExplanation(explanation) ?? { ...sceneOf(round), notes: showsAnswer ? notes : {} });
  write("lesson-title", t(`report.${aim}.question`, { mark: letter(mark) }));
  write("lesson-right", t(`report.${aim}.answer`, { squares: listOf(better) }));
  write("lesson-played", t("report.played", { squares: listOf([...new Set(played)].sort()) }));
  write("lesson-why", t("report.why", { square }));
  show({ reveal: !showsAnswer, "lesson-answer": showsAnswer, "lesson-why": showsAnswer && !explanation });
}
