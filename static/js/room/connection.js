// A room's socket, which keeps itself alive and sends each command until it is answered.

import { Problem, api, isProblem } from "../lib/api.js";
import { base } from "../lib/dom.js";

/**
 * @import { Room, Seat, SeatedRoom } from "../lib/api.js"
 * @typedef {object} Listener
 * @property {(seated: SeatedRoom) => void} state
 * @property {(online: boolean, trouble: string) => void} link
 * @property {(problem: Problem) => void} ended The room is closed, or was never there.
 */

const HEARTBEAT = 15_000;
/** Longer than the server takes to give up on its database. */
const ANSWER_WITHIN = 7_000;
/** After a sleep or a change of network a dead socket still looks open, so this is short. */
const PROBE_WITHIN = 1_200;
const LONGEST_WAIT = 10_000;
const BLOCKED =
  "The site answers, but its live connection does not. It may be full, or a proxy may not pass WebSocket upgrades. Still trying.";

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Seat | undefined} Known once this socket has been greeted. */
  #you;
  /** @type {Map<number, { command: object, settle: (refusal?: Problem) => void }>} */
  #unanswered = new Map();
  #lastId = 0;
  #failures = 0;
  #blocks = 0;
  #stopped = false;
  /** The one thing that is due next: a heartbeat, a deadline or a new attempt. */
  #timer = 0;
  #path;
  #listener;

  /**
   * @param {string} code
   * @param {Listener} listener
   */
  constructor(code, listener) {
    this.#path = `/rooms/${code}`;
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => document.hidden || this.#probe());
    addEventListener("online", () => this.#probe());
    addEventListener("offline", () => this.#probe());
    // A page in the back-forward cache would keep its socket, and its player would seem to be here.
    addEventListener("pagehide", () => this.#drop());
    addEventListener("pageshow", (event) => event.persisted && this.#probe());
    this.#connect();
  }

  /**
   * Commands carry guards, so one whose answer was lost is safe to send again.
   * @param {object} command
   * @returns {Promise<Problem | undefined>} The refusal, if there was one.
   */
  send(command) {
    const id = ++this.#lastId;
    return new Promise((settle) => {
      this.#unanswered.set(id, { command: { ...command, id }, settle });
      this.#transmit(id);
    });
  }

  #connect() {
    this.#drop();
    const url = `${location.origin.replace(/^http/, "ws")}${base}/api/v1${this.#path}/socket`;
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.#lost(code);
    this.#after(LONGEST_WAIT, () => this.#lost());
  }

  /** @param {{ type: string, you: Seat, room: Room, id: number, code: string, message: string }} message */
  #receive({ type, you, room, id, code, message }) {
    this.#keepWatch();

    if (type === "hello") {
      [this.#you, this.#failures, this.#blocks] = [you, 0, 0];
      this.#listener.link(true, "");
      for (const waiting of this.#unanswered.keys()) this.#transmit(waiting);
      void this.#reloadIfOutdated();
    } else if (type === "state" && this.#you) {
      this.#listener.state({ you: this.#you, room });
    } else if (type === "error" && code === "unavailable") {
      this.#listener.link(true, "The server cannot save just now. Still trying.");
      setTimeout(() => this.#transmit(id), 1_000);
    } else if (this.#unanswered.has(id)) {
      this.#listener.link(true, "");
      this.#unanswered.get(id)?.settle(type === "error" ? new Problem(code, message) : undefined);
      this.#unanswered.delete(id);
      this.#keepWatch();
    }
  }

  /** @param {number} id */
  #transmit(id) {
    const command = this.#unanswered.get(id)?.command;
    if (!command || !this.#you) return;
    this.#socket?.send(JSON.stringify(command));
    this.#keepWatch();
  }

  /** Waits for the answer that is owed, or else for the next heartbeat. */
  #keepWatch() {
    if (this.#unanswered.size > 0) this.#after(ANSWER_WITHIN, () => this.#lost());
    else this.#after(HEARTBEAT, () => this.#ping(ANSWER_WITHIN));
  }

  /** @param {number} timeout */
  #ping(timeout) {
    this.#socket?.send('{"type":"ping"}');
    this.#after(timeout, () => this.#lost());
  }

  #probe() {
    if (this.#stopped) return;
    // A spectator may have signed in to a seat in another tab, which only a new socket shows.
    if (this.#you && this.#you !== "spectator") this.#ping(PROBE_WITHIN);
    else this.#connect();
  }

  /** @param {number} [closeCode] */
  #lost(closeCode) {
    const wasOpen = Boolean(this.#you);
    this.#drop();
    if (closeCode === 4410) return this.#end(new Problem("room_closed", "Ask for a new invitation."));
    if (closeCode === 4403) return this.#connect();
    if (wasOpen) this.#listener.link(false, "");
    // A socket that went quiet is replaced at once. One that was closed waits, so that a restart is not stormed.
    if (wasOpen && closeCode === undefined) return this.#connect();
    const wait = Math.min(500 * 2 ** this.#failures++, LONGEST_WAIT);
    this.#after(wait * (0.5 + Math.random() / 2), () => this.#connect());
    if (!wasOpen) void this.#diagnose();
  }

  /** A script cannot see why an upgrade was refused, so this asks over HTTP. */
  async #diagnose() {
    try {
      const seated = await api("GET", this.#path);
      if (this.#you || this.#stopped) return;
      this.#listener.state(seated);
      this.#listener.link(false, ++this.#blocks > 1 ? BLOCKED : "");
    } catch (error) {
      if (isProblem(error, "room_closed", "room_not_found")) return this.#end(error);
      if (!isProblem(error)) throw error;
      this.#blocks = 0;
      if (!this.#you && !this.#stopped) this.#listener.link(false, error.code === "offline" ? "" : error.message);
    }
  }

  /** After an upgrade of the server, this page's scripts must not go on talking to it. */
  async #reloadIfOutdated() {
    const site = await api("GET", "/site").catch(() => undefined);
    if (!site || site.build === document.documentElement.dataset.build) return;
    // Commands are answered in order, so by the answer to this one, nothing is left to lose.
    await this.send({ type: "ping" });
    location.reload();
  }

  /** @param {Problem} problem */
  #end(problem) {
    this.#stopped = true;
    this.#drop();
    this.#listener.ended(problem);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket?.close();
    this.#socket = this.#you = undefined;
  }

  /**
   * @param {number} delay
   * @param {() => void} act
   */
  #after(delay, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, delay);
  }
}
