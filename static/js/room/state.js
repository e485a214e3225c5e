// All that a room's page knows, and which of its screens that calls for.

/**
 * @import { Command, SeatedRoom } from "../lib/api.js"
 * @import { Problem } from "../lib/problem.js"
 * @typedef {object} RoomState
 * @property {SeatedRoom} [seated]
 * @property {import("../lib/session.js").Who} [who]
 * @property {Command[]} waiting
 * @property {Problem} [trouble] With the connection.
 * @property {Problem} [ended]
 * @property {string} [seatToken] From a seat link in the address.
 * @property {boolean} [watching] Whether someone with no seat has chosen to watch.
 * @property {"removed" | "left" | "moved" | "signed_out"} [loss] Why this browser no longer has its seat.
 * @property {string} [lastGuest] The name of the last guest whom this page has seen.
 * @property {string} [reaction] What has just been said.
 */

/** @param {RoomState} state */
export function screenOf({ seated, ended, seatToken, watching, loss }) {
  if (ended) return "ended";
  if (!seated) return "loading";
  if (seated.you !== "spectator") return seated.room.guest ? "room-view" : "waiting";
  if (seatToken) return "claim";
  if (watching) return "room-view";
  if (seated.removed || loss === "left") return "gone";
  return seated.room.guest || loss ? "room-view" : "join-form";
}
