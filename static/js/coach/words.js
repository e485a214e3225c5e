// What the review says around an explanation.

import { winnerOf } from "../engine/client.js";
import { t } from "../lib/i18n.js";
import { MARKS, letter, moverOf, other } from "../lib/notation.js";
import { facts } from "../lib/words.js";

/**
 * @import { Review, View } from "../engine/client.js"
 * @typedef {{ game: View, review: Review, own?: import("../lib/api.js").Mark }} Reviewed `own` is the reader's side.
 */

/** @param {Reviewed} reviewed The reader's, or with no reader, both sides'. */
const mistakesIn = ({ review, own }) => review.mistakes.filter(({ mark }) => mark === (own ?? mark));

/**
 * @param {Reviewed} reviewed
 * @param {number} ply
 */
export function placeWords(reviewed, ply) {
  const { game, own } = reviewed;
  const count = mistakesIn(reviewed).length;
  const mistakes = count > 0 && t(own ? "why.your_mistakes" : "report.slips", { count });
  return facts(ply >= 0 && t("replay.step", { at: ply + 1, moves: game.moves.length }), mistakes);
}

/**
 * @param {Reviewed} reviewed
 * @param {number} ply
 */
export function verdictWords(reviewed, ply) {
  const { game, review, own } = reviewed;
  const mistake = review.mistakes.find((each) => each.ply === ply);
  const square = game.moves[ply];
  if (!mistake) {
    const isFlawless = mistakesIn(reviewed).length === 0 && ply === game.moves.length - 1;
    if (isFlawless) return t(own ? "why.you_flawless" : "why.flawless");
    return t("why.played", { mark: letter(moverOf(game.first, ply)), square });
  }
  if (mistake.played === "D") return t("why.slipped", { square });
  const hasDecided = mistake === review.mistakes.at(-1) && winnerOf(game) === other(mistake.mark);
  return t(hasDecided ? "why.lost" : "why.risked", { square });
}

/** @param {Reviewed} reviewed */
export function accuracyWords({ review, own }) {
  const sides = MARKS.filter((mark) => mark === (own ?? mark) && review.accuracy[mark].choices > 0).map((mark) => {
    return t(own ? "why.your_accuracy" : "why.accuracy", { mark: letter(mark), ...review.accuracy[mark] });
  });
  return facts(...sides);
}
