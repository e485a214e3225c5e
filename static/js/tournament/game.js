// A player's games, one after another. Each is a room of its own.

import { announce, notify } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { other } from "../lib/notation.js";
import { notifyIfHidden } from "../lib/notification.js";
import { playCue } from "../lib/sound.js";
import { Connection } from "../room/connection.js";
import { news } from "../room/news.js";
import { showReactions } from "../room/reactions.js";
import { markOf, standingOf } from "../room/seats.js";
import { keepUnsent } from "../room/unsent.js";

/**
 * @import { Command, SeatedRoom } from "../lib/api.js"
 * @typedef {object} GameState
 * @property {SeatedRoom} [seated]
 * @property {Command[]} waiting
 * @property {import("../lib/problem.js").Problem} [trouble] With the room's connection.
 * @property {string} [reaction] What has just been said.
 */

/** A little longer than the server leaves a result, so that the next game usually follows with nothing between. */
const RESULT_MS = 7_000;

export class Games {
  /** @type {GameState | undefined} */
  #state;
  /** @type {Connection | undefined} */
  #connection;
  /** Of the latest room, even after its result has gone from the page. */
  #code = "";
  #timer = 0;
  #changed;

  /** @param {(game: GameState | undefined) => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {string} code Of the player's room. The last game stays on show until this one is known. */
  follow(code) {
    if (code === this.#code) return;
    this.#disconnect();
    this.#code = code;
    this.#connection = new Connection(code, {
      state: (seated) => this.#receive(seated),
      link: (trouble) => this.#update({ trouble }),
      waiting: (waiting) => this.#update({ waiting }),
      refused: ({ message }) => notify(message),
      ended: ({ code }) => {
        if (code === "room_closed") notify(t("tournament.void"));
        this.leave();
      },
    });
    this.#connection.channel.isOnClock = true;
    this.#connection.channel.setWanted(true);
  }

  /** @param {Command} command It is dropped if it was meant for the game before. */
  send(command) {
    if (this.#state?.seated?.room.code === this.#code) this.#connection?.send(command);
  }

  leave() {
    this.#disconnect();
    this.#changed((this.#state = undefined));
  }

  /** As `leave`, but ready to follow the same room again. */
  reset() {
    this.#code = "";
    this.leave();
  }

  #disconnect() {
    clearTimeout(this.#timer);
    this.#connection?.channel.setWanted(false);
    if (this.#connection) keepUnsent(this.#code, []);
    this.#connection = undefined;
    this.#state &&= { ...this.#state, waiting: [] };
  }

  /** @param {SeatedRoom} now */
  #receive(now) {
    const last = this.#state?.seated;
    const before = last?.room.code === now.room.code ? last : undefined;
    if (before && now.room.version < before.room.version) return;
    this.#update(before ? { seated: now } : { seated: now, reaction: "" });
    const reaction = showReactions(before, now, (reaction) => this.#state && this.#update({ reaction }));
    if (now.room.result && !before?.room.result) this.#timer = setTimeout(() => this.leave(), RESULT_MS);
    tellNews(before, now, reaction);
  }

  /** @param {Partial<GameState>} changes */
  #update(changes) {
    if (this.#connection) this.#changed((this.#state = { waiting: [], ...this.#state, ...changes }));
  }
}

/**
 * @param {SeatedRoom | undefined} before
 * @param {SeatedRoom} now
 * @param {string} reaction
 */
function tellNews(before, now, reaction) {
  const own = markOf(now);
  if (!own) return;
  // Once it is over, an opponent who goes on to their next game is no news.
  const { lines, cue } = before?.room.result ? { lines: [], cue: undefined } : news(before, now);
  const opening = before ? "" : t("tournament.new_game", { name: standingOf(now).names[other(own)] });
  const words = [opening, ...lines, reaction].filter(Boolean).join(" ");
  if (words) announce(words);
  if (opening || cue) playCue(cue ?? "join");
  if (opening || (cue === "theirMove" && now.room.turn)) notifyIfHidden(opening || t("turn.yours"));
}
