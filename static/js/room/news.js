// A room in words: how it stands, and what has changed.

import { isolated, letter, moverOf, other } from "../lib/words.js";

/**
 * @import { Mark, SeatedRoom } from "../lib/api.js"
 * @import { Cue } from "../lib/preferences.js"
 */

/** @type {(seated: SeatedRoom) => Mark | undefined} */
export const markOf = ({ you }) => (you === "host" ? "x" : you === "guest" ? "o" : undefined);

/** @type {(seated: SeatedRoom, mark: Mark) => import("../lib/api.js").Player | null} */
export const playerOf = ({ room }, mark) => (mark === "x" ? room.host : room.guest);

/**
 * Two players can have one name, so the mark goes with it.
 * @param {SeatedRoom} seated
 * @param {Mark} mark
 */
function nameOf(seated, mark) {
  return mark === markOf(seated) ? "You" : `${isolated(playerOf(seated, mark)?.name ?? "")} (${letter(mark)})`;
}

/** @param {SeatedRoom} seated */
export function standing(seated) {
  const { turn, result } = seated.room;
  if (turn) return turn === markOf(seated) ? "Your turn" : `${nameOf(seated, turn)} to move`;
  if (!result) return "Waiting for a guest";
  if (!result.winner) return "It is a draw";
  const wins = result.winner === markOf(seated) ? "You win" : `${nameOf(seated, result.winner)} wins`;
  return result.reason === "resigned" ? `${wins} by resignation` : wins;
}

/**
 * Each thing that happened between two states, in order, and the sound for the last of them.
 * @param {SeatedRoom | undefined} before
 * @param {SeatedRoom} now
 * @returns {{ lines: string[], cue?: Cue }}
 */
export function news(before, now) {
  const [room, own] = [now.room, markOf(now)];
  if (!before || (own && own !== markOf(before)))
    return { lines: [own ? `You play ${letter(own)}.` : "You are watching.", `${standing(now)}.`] };
  const old = before.room;
  const lines = [];
  /** @type {Cue | undefined} */
  let cue = room.guest && !old.guest ? "join" : undefined;

  const isNewRound = room.round !== old.round;
  if (old.guest && !room.guest) lines.push("The guest's seat is free.");
  else if (room.guest && !old.guest) lines.push(`${nameOf(now, "o")} joined.`);
  else if (isNewRound) lines.push(`Round ${room.round}.`);

  for (let ply = isNewRound ? 0 : old.moves.length; ply < room.moves.length; ply += 1) {
    const mover = moverOf(room.first, ply);
    lines.push(`${nameOf(now, mover)} played ${room.moves[ply]}.`);
    cue = mover === own ? "yourMove" : "theirMove";
  }
  if (room.result && room.result.game !== old.result?.game) {
    const { winner, line } = room.result;
    lines.push(`${standing(now)}${line.length ? ` with ${line.join(", ")}` : ""}.`);
    cue = !winner ? "draw" : own === other(winner) ? "loss" : "win";
  } else if (lines.length > 0) {
    lines.push(`${standing(now)}.`);
  }

  for (const mark of /** @type {const} */ (["x", "o"])) {
    const [was, is] = [playerOf(before, mark), playerOf(now, mark)];
    if (!was || !is) continue;
    if (is.rematch !== (was.rematch && !isNewRound)) {
      lines.push(`${nameOf(now, mark)} ${is.rematch ? "asked for a rematch" : "withdrew the rematch request"}.`);
    }
    // A new guest's socket follows their join, and that is no news.
    if (mark !== own && is.online !== was.online && (!is.online || room.round > 1 || room.moves.length > 0)) {
      lines.push(`${nameOf(now, mark)} is ${is.online ? "here" : "away"}.`);
    }
  }
  return { lines, cue };
}
