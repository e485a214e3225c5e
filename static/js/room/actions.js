// What a player does in a room, and the commands that it sends.

import { ask } from "../components/question.js";
import { showLink } from "../components/share.js";
import { api } from "../lib/api.js";
import { byId, onClick } from "../lib/dom.js";
import { notifyProblem } from "../lib/feedback.js";
import { Problem, replacing } from "../lib/problem.js";
import { shareRoom, tellTheirTurn } from "./invite.js";
import { markOf, playerOf } from "./seats.js";

/**
 * @import { Command, SeatedRoom } from "../lib/api.js"
 * @import { RoomState } from "./state.js"
 */

/** Each button that asks first, and its command. */
const ASK_FIRST = /** @type {const} */ ({
  resign: "resign",
  leave: "leave",
  remove: "remove_guest",
  close: "close",
  "close-empty": "close",
});

/**
 * @param {{ state: RoomState }} page
 * @param {(command: Command) => void} send
 */
export function listenToActions(page, send) {
  /** @type {(id: string, act: (seated: SeatedRoom) => unknown) => void} */
  const on = (id, act) =>
    onClick(id, () => {
      byId("more", HTMLDialogElement).close();
      if (page.state.seated) act(page.state.seated);
    });

  on("again", (seated) => {
    const want = !playerOf(seated.room, markOf(seated) ?? "x")?.rematch;
    send({ type: "rematch", round: seated.room.round, want });
  });
  for (const [id, type] of Object.entries(ASK_FIRST)) {
    // The round is the one that the question was asked about.
    on(id, async ({ room }) => {
      const asked = topicOf(type, room);
      if (!(await ask(asked))) return;
      // A move that came meanwhile may have raised the price.
      const topic = topicOf(type, page.state.seated?.room ?? room);
      if (topic === asked || topic === type || (await ask(topic))) send({ type, round: room.round });
    });
  }
  on("claim", ({ room }) => send({ type: "claim_draw", round: room.round }));
  on("drop-offer", () => send({ type: "drop_offer" }));
  on("nudge", ({ room }) => tellTheirTurn(room.code));
  on("share-room", ({ room }) => shareRoom(room.code));
  on("move-seat", ({ room }) => showSeatLink(room.code, "seat"));
  on("guest-seat", ({ room }) => showSeatLink(room.code, "guest_seat"));
}

/**
 * @param {string} code
 * @param {"seat" | "guest_seat"} kind
 */
async function showSeatLink(code, kind) {
  try {
    const refusal = new Problem(kind === "seat" ? "not_allowed" : "has_account");
    const link = await api("POST", `/rooms/${code}/seat-link`).catch(replacing("not_allowed", refusal));
    showLink(kind, link);
  } catch (error) {
    notifyProblem(error);
  }
}

/**
 * The question for a command, which says so if it would lose the round.
 * @param {(typeof ASK_FIRST)[keyof typeof ASK_FIRST]} type
 * @param {import("../lib/api.js").Room} room
 */
function topicOf(type, { turn, moves }) {
  return turn && moves.length >= 2 && type !== "resign" ? /** @type {const} */ (`${type}_round`) : type;
}
