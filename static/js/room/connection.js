// A room's states as they come, and its commands, each of which is sent until it is answered.

import { Channel } from "../lib/channel.js";
import { Problem } from "../lib/problem.js";
import { hasTakenEffect } from "./seats.js";
import { hasExpired, keepUnsent } from "./unsent.js";

/**
 * @import { Command, Place, Room, SeatedRoom } from "../lib/api.js"
 * @typedef {object} Listener
 * @property {(seated: SeatedRoom) => void} state
 * @property {(problem: Problem) => void} ended The room is closed, or was never there.
 * @property {(trouble: Problem | undefined) => void} [link] What is wrong with the connection, if anything.
 * @property {(commands: Command[]) => void} [waiting] Every command that has no answer yet.
 * @property {(problem: Problem) => void} [refused]
 */

export class Connection {
  /** @type {Place} As the last greeting gave it. */
  #place = { you: "spectator" };
  /** @type {Map<number, Command>} */
  #unanswered = new Map();
  #lastId = 0;
  #code;
  #listener;

  /**
   * @param {string} code
   * @param {Listener} listener
   */
  constructor(code, listener) {
    this.#code = code;
    this.#listener = listener;
    this.channel = new Channel(`/rooms/${code}`, {
      message: (message) => this.#receive(message),
      opened: () => this.#unanswered.forEach((_, id) => this.#transmit(id)),
      link: (trouble) => listener.link?.(trouble),
      ended: listener.ended,
    });
  }

  /** @param {Command} command It carries guards, so it is safe to send again if its answer is lost. */
  send(command) {
    // A reaction has no guard, so they must not pile up on a dead link.
    if (command.type === "react" && [...this.#unanswered.values()].some(({ type }) => type === "react")) return;
    this.#unanswered.set(++this.#lastId, { at: Date.now(), ...command });
    this.#report();
    this.#transmit(this.#lastId);
  }

  /** @param {Place & { type: string, room: Room, id: number, code: string }} message */
  #receive({ type, room, id, code, ...place }) {
    if (type === "hello") {
      this.#place = place;
    } else if (type === "state") {
      this.#show({ ...(place.you ? place : this.#place), room });
    } else if (type === "error" && code === "unavailable") {
      this.#listener.link?.(new Problem("cannot_save"));
      setTimeout(() => this.#transmit(id), 1_000);
    } else if (this.#unanswered.has(id)) {
      this.#settle([id]);
      if (type === "error") this.#listener.refused?.(new Problem(code));
    }
  }

  /** @param {SeatedRoom} seated */
  #show(seated) {
    this.channel.isSpectator = seated.you === "spectator";
    this.channel.isOnClock = seated.room.deadline !== null;
    const done = [...this.#unanswered].filter(([, command]) => hasTakenEffect(command, seated));
    const expired = [...this.#unanswered].filter((entry) => hasExpired(entry[1]) && !hasTakenEffect(entry[1], seated));
    this.#listener.state(seated);
    // Sent again, those that are done would be refused, though they did what the player asked.
    if (done.length + expired.length > 0) this.#settle([...done, ...expired].map(([id]) => id));
    if (expired.length > 0) this.#listener.refused?.(new Problem("expired"));
  }

  /** @param {number[]} ids */
  #settle(ids) {
    for (const id of ids) this.#unanswered.delete(id);
    this.#listener.link?.(undefined);
    this.#report();
  }

  #report() {
    const waiting = [...this.#unanswered.values()];
    const worthKeeping = waiting.filter(({ type }) => type !== "react");
    this.channel.isOwedAnswer = waiting.length > 0;
    keepUnsent(this.#code, worthKeeping);
    this.#listener.waiting?.(waiting);
  }

  /** @param {number} id */
  #transmit(id) {
    const command = this.#unanswered.get(id);
    if (command && !hasExpired(command)) this.channel.send({ ...command, id });
  }
}
