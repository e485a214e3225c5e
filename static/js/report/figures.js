// What a series says of each player: their accuracy in each tournament, its change, and their points.

import { gameCount } from "../tournament/standings.js";

/**
 * @import { Entrant, Series, Tournament } from "../lib/api.js"
 * @import { Accuracy } from "../engine/client.js"
 * @import { Accuracies } from "./review.js"
 * @typedef {{ tournament: Tournament, accuracies: Accuracies }} Lesson
 * @typedef {{ before: number, after: number }} Trend
 * @typedef {object} Pupil
 * @property {string} name
 * @property {(Entrant | undefined)[]} entries One for each lesson.
 * @property {(Accuracy | undefined)[]} accuracies One for each lesson.
 * @property {number} points
 * @property {number} [change] In percentage points.
 */

/** One lesson is a noisy sample, so a change compares at least two at each end, and three if there are as many. */
const FEWEST_AT_AN_END = 2;
const MOST_AT_AN_END = 3;

/** @type {(accuracy?: Accuracy) => number | undefined} */
export const shareOf = (accuracy) => (accuracy?.choices ? accuracy.right / accuracy.choices : undefined);

/** @type {(accuracy?: Accuracy) => number | undefined} */
export const wholePercent = (accuracy) =>
  accuracy?.choices ? Math.round((100 * accuracy.right) / accuracy.choices) : undefined;

/** @type {(tournament: Tournament) => string} When it was played, which for one that is not over is when it was opened. */
export const timeOf = ({ status, ends_at, created_at }) => (status === "finished" && ends_at) || created_at;

/** @param {(Accuracy | undefined)[]} accuracies */
export function pooled(accuracies) {
  const total = (/** @type {keyof Accuracy} */ part) => accuracies.reduce((sum, each) => sum + (each?.[part] ?? 0), 0);
  return { right: total("right"), choices: total("choices") };
}

/**
 * The values of the lessons on one board, since accuracy on another cannot be compared with them.
 * @template T
 * @param {Lesson[]} lessons
 * @param {number} size
 * @param {T[]} values One for each lesson.
 */
export const onBoard = (lessons, size, values) => values.filter((_, at) => lessons[at].tournament.rule.size === size);

/**
 * The share of right moves in the first few and in the last few, if there are enough.
 * @param {(Accuracy | undefined)[]} accuracies
 * @returns {Trend | undefined}
 */
export function trendOf(accuracies) {
  const known = accuracies.filter((accuracy) => accuracy?.choices);
  const count = Math.min(Math.floor(known.length / 2), MOST_AT_AN_END);
  if (count < FEWEST_AT_AN_END) return undefined;
  const [before = 0, after = 0] = [known.slice(0, count), known.slice(-count)].map(pooled).map(shareOf);
  return { before, after };
}

/**
 * Everyone who has played a game.
 * @param {Series["players"]} players
 * @param {Lesson[]} lessons
 * @param {number} size Of the board on which change is measured.
 * @returns {Pupil[]}
 */
export function pupilsOf(players, lessons, size) {
  const rosters = lessons.map(({ tournament }) => new Map(tournament.players.map((player) => [player.id, player])));
  const pupils = players.map(({ name, ids }) => {
    const entries = rosters.map((roster) => ids.map((id) => roster.get(id)).find(Boolean));
    const accuracies = entries.map((entry, at) => entry && lessons[at].accuracies[entry.id]);
    const trend = trendOf(onBoard(lessons, size, accuracies));
    const points = entries.reduce((sum, entry) => sum + (entry?.points ?? 0), 0);
    return { name, entries, accuracies, points, change: trend && Math.round(100 * (trend.after - trend.before)) };
  });
  return pupils.filter(({ entries }) => entries.some(hasPlayed));
}

/** @param {Entrant | undefined} entry */
export const hasPlayed = (entry) => Boolean(entry && gameCount(entry) > 0);

/** @param {Tournament[]} tournaments Gives the board that most were played on, and among equals the latest. */
export function usualSize(tournaments) {
  const sizes = tournaments.map(({ rule }) => rule.size);
  const count = (/** @type {number} */ size) => sizes.filter((each) => each === size).length;
  return sizes.reduce((usual, size) => (count(size) >= count(usual) ? size : usual));
}
