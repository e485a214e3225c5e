// A room's board as its player meets it: what it shows, and what a tap on it does.

import { clearNotice, notify, showWaiting } from "../lib/feedback.js";
import { isKey, t } from "../lib/i18n.js";
import { sceneOf } from "../lib/notation.js";
import { markOf } from "./seats.js";

/** @import { Command, SeatedRoom } from "../lib/api.js" */

/**
 * @param {SeatedRoom} seated
 * @param {Command[]} waiting
 * @returns {import("../components/board.js").BoardView}
 */
export function boardViewOf(seated, waiting) {
  const { room } = seated;
  const own = markOf(seated);
  const move = waiting.find(({ round, ply }) => round === room.round && ply === room.moves.length);
  const pending = own && move?.square ? { square: move.square, mark: own } : undefined;
  return { ...sceneOf(room), pending, mover: own, playable: room.turn === own && !pending };
}

/**
 * The move on a square, or nothing once the player has been told why not.
 * @param {{ seated?: SeatedRoom, waiting: Command[] }} state
 * @param {string} square
 * @returns {Command | void}
 */
export function moveOn({ seated, waiting }, square) {
  const room = seated?.room;
  const own = seated && markOf(seated);
  if (!room || !own) return notify(t("say.watching"));
  if (!room.turn) return notify(t("refusal.over"));
  const pending = waiting.find(({ type }) => type === "move");
  if (pending) return pending.square === square ? undefined : notify(t("refusal.on_its_way"));
  if (room.turn !== own) return notify(t("error.not_your_turn"));
  if (room.moves.includes(square)) return notify(t("error.square_taken"));
  clearNotice();
  return { type: "move", square, round: room.round, ply: room.moves.length };
}

/** @param {Command | undefined} command The one that is on its way to the server. */
export function showSending(command) {
  const key = `sending.${command?.type}`;
  showWaiting(isKey(key) ? t(key) : "");
}
