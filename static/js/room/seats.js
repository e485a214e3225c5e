// What a room's state means for the person at this screen.

import { namesOf } from "../lib/words.js";

/** @import { Command, Mark, Room, SeatedRoom } from "../lib/api.js" */

/** @type {(place: import("../lib/api.js").Place) => Mark | undefined} */
export const markOf = ({ you }) => (you === "host" ? "x" : you === "guest" ? "o" : undefined);

/** @type {(room: Room, mark: Mark) => import("../lib/api.js").Player | null} */
export const playerOf = (room, mark) => (mark === "x" ? room.host : room.guest);

/**
 * The round of this pair of players, counted from 1. The room's own number also rises when a guest goes.
 * @param {Room} room
 */
export const roundOfPair = ({ host, guest, draws, result }) =>
  host.wins + (guest?.wins ?? 0) + draws + (result ? 0 : 1);

/**
 * @param {SeatedRoom} seated
 * @returns {import("../lib/words.js").Standing}
 */
export function standingOf(seated) {
  const { host, guest, turn, first, result } = seated.room;
  const names = namesOf({ host, guest: guest ?? { name: null } });
  return { names, own: markOf(seated), turn: turn ?? first, result };
}

/**
 * Why a seat that this browser held is no longer its own.
 * @param {SeatedRoom} before
 * @param {SeatedRoom} now
 * @returns {"removed" | "left" | "moved" | "signed_out"}
 */
export function causeOfLoss(before, now) {
  if (now.removed) return "removed";
  if (now.seat_moved) return "moved";
  const isSameGuest =
    now.room.guest && now.room.round - before.room.round === roundOfPair(now.room) - roundOfPair(before.room);
  if (before.you === "guest" && !isSameGuest) return "left";
  return before.held_by_cookie ? "moved" : "signed_out";
}

/**
 * Whether the room shows that a command has done its work.
 * @param {Command} command
 * @param {SeatedRoom} seated
 */
export function hasTakenEffect({ type, round = 0, ply = 0, square, want }, seated) {
  const { room } = seated;
  const own = markOf(seated);
  if (type === "react") return false;
  if (type === "claim_draw") return room.round === round && room.result?.cause === "no_lines";
  if (type === "drop_offer") return !room.next;
  if (type === "close") return room.status === "closed";
  if (type === "move") return room.round === round && room.moves[ply] === square;
  if (type === "resign") return room.round === round && room.result?.cause === "resigned" && room.result.winner !== own;
  if (type === "rematch" && room.round === round) return Boolean(own) && playerOf(room, own ?? "x")?.rematch === want;
  if (type === "leave") return room.round > round && !own;
  return room.round > round && (type === "rematch" ? want === true : !room.guest);
}
