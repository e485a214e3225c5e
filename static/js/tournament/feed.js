// A tournament's state, kept up to date for a page.

import { api } from "../lib/api.js";
import { Channel } from "../lib/channel.js";
import { lookUp } from "../lib/look-up.js";
import { onReturn } from "../lib/page.js";
import { Problem } from "../lib/problem.js";
import { onAccountChange } from "../lib/session.js";
import { keepAwake } from "../lib/wake-lock.js";

/**
 * @import { YourTournament } from "../lib/api.js"
 * @typedef {object} Listener
 * @property {(current: YourTournament) => void} state Never one older than the last.
 * @property {(problem: Problem) => void} ended The tournament is not there, or is no longer open to this visitor.
 * @property {(trouble: Problem | undefined) => void} link What is wrong with the connection, if anything.
 */

export class Feed {
  #version = 0;
  #isWanted = false;
  #isOver = false;
  #channel;
  #listener;

  /**
   * @param {string} code Or "", if the page's address has none.
   * @param {Listener} listener
   */
  constructor(code, listener) {
    this.code = code;
    this.path = `/tournaments/${code}`;
    this.#listener = listener;
    this.#channel = new Channel(this.path, {
      ...listener,
      message: (message) => message.type === "state" && this.receive(message),
    });
    onAccountChange(() => this.look().then(() => this.#channel.restart()));
    onReturn(() => this.#isWanted || this.look());
    addEventListener("pageshow", (event) => event.persisted && this.look());
  }

  /** @param {boolean} isWanted Whether to follow it live. A player is paired only while they do. */
  setWanted(isWanted) {
    this.#isWanted = isWanted;
    keepAwake(isWanted && !this.#isOver);
    this.#channel.setWanted(isWanted);
  }

  /** From now on, following it does not count as being ready to play. */
  watchOnly() {
    this.#channel.isWatching = true;
  }

  async look() {
    if (!this.code) return this.#listener.ended(new Problem("no_code"));
    const found = await lookUp(this.path, "tournament_not_found", "tournament_ended");
    if (found instanceof Problem) this.#listener.ended(found);
    else this.receive(found);
  }

  /** @param {{ type: string } & Record<string, unknown>} command */
  async send(command) {
    this.receive(await api("POST", `${this.path}/commands`, command));
  }

  /** @param {YourTournament} current */
  receive({ you, tournament }) {
    if (tournament.version < this.#version) return;
    this.#version = tournament.version;
    this.#isOver = tournament.status === "finished";
    this.#channel.isSpectator = !you.player;
    this.#channel.isOnClock = tournament.status === "playing" || tournament.status === "finishing";
    this.#listener.state({ you, tournament });
  }
}
