// All that a tournament's page knows, and which of its screens that calls for.

/**
 * @import { Problem } from "../lib/problem.js"
 * @typedef {object} TournamentState
 * @property {import("../lib/api.js").YourTournament} [current]
 * @property {import("./game.js").GameState} [game] The one in play, or whose result is on show.
 * @property {import("../lib/session.js").Who} [who]
 * @property {Problem} [trouble] With the tournament's connection.
 * @property {Problem} [ended]
 * @property {string} [seatToken] From a seat link in the address.
 * @property {boolean} [hasLostPlace] Whether this browser was a player's, and is no longer.
 * @property {boolean} [hasBeenUsed] Until a tap or a key, a browser may refuse sound and a wake lock.
 * @property {boolean} [wantsBreak] Whether the player has asked here to be paused.
 * @property {import("../lib/api.js").YourTournament} [upcoming] The series' next, once this one is over.
 * @property {import("./own-games.js").OwnReview} [ownReview] At the end.
 */

/** @param {TournamentState} state */
export function screenOf({ current, game, ended, seatToken }) {
  if (ended) return seatToken && ended.code === "tournament_ended" ? "claim" : "gone";
  if (!current) return "loading";
  const { you, tournament } = current;
  if (you.player && game?.seated && !seatToken) return "room-view";
  if (you.organiser && tournament.status !== "finished") return "organiser";
  if (seatToken) return "claim";
  if (you.removed && !you.organiser) return "gone";
  if (tournament.status === "finished") return "podium";
  return you.player ? "lobby" : "join-form";
}
