// A room's socket, which keeps itself alive and sends each command until it is answered.

import { api } from "../lib/api.js";
import { base } from "../lib/dom.js";
import { onReturn } from "../lib/page.js";
import { Problem, asProblem, isProblem } from "../lib/problem.js";
import { hasTakenEffect } from "./seats.js";
import { hasExpired } from "./unsent.js";

/**
 * @import { Command, Place, Room, SeatedRoom } from "../lib/api.js"
 * @typedef {object} Listener
 * @property {(seated: SeatedRoom) => void} state
 * @property {(trouble: Problem | undefined) => void} link What is wrong with the connection, if anything.
 * @property {(commands: Command[]) => void} waiting Every command that has no answer yet.
 * @property {(now: string) => void} time The server's.
 * @property {(problem: Problem) => void} refused
 * @property {(problem: Problem) => void} ended The room is closed, or was never there.
 */

const HEARTBEAT = 15_000;
/** Longer than the server takes to give up on its database. */
const ANSWER_WITHIN = 7_000;
/** After a sleep or a change of network a dead socket still looks open, so this is short. */
const PROBE_WITHIN = 1_200;
const LONGEST_WAIT = 10_000;
/** While a clock runs, waiting to reconnect would use up the time that a restart gives back. */
const LONGEST_WAIT_ON_CLOCK = 1_000;
const CONNECT_WITHIN_ON_CLOCK = 4_000;

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Place | undefined} Known once this socket has been greeted. */
  #place;
  /** @type {Map<number, Command>} */
  #unanswered = new Map();
  #lastId = 0;
  #failures = 0;
  #blocks = 0;
  #isWanted = false;
  #isOnClock = false;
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
    onReturn(() => this.#probe());
    addEventListener("online", () => this.#probe());
    addEventListener("offline", () => this.#probe());
    // A page in the back-forward cache would keep its socket, and its player would seem to be here.
    addEventListener("pagehide", () => this.#drop());
    addEventListener("pageshow", (event) => event.persisted && this.#probe());
  }

  /** @param {boolean} isWanted Only to play or to watch, so that a visitor at the door is not counted. */
  setWanted(isWanted) {
    if (isWanted === this.#isWanted) return;
    this.#isWanted = isWanted;
    if (isWanted) this.#connect();
    else this.#drop();
  }

  /** A socket keeps the cookies that it opened with, so signing in or out needs a new one. */
  restart() {
    if (this.#isWanted) this.#connect();
  }

  /** @param {Command} command It carries guards, so it is safe to send again if its answer is lost. */
  send(command) {
    this.#unanswered.set(++this.#lastId, { at: Date.now(), ...command });
    this.#listener.waiting([...this.#unanswered.values()]);
    this.#transmit(this.#lastId);
  }

  #connect() {
    this.#drop();
    const url = `${location.origin.replace(/^http/, "ws")}${base}/api/v1${this.#path}/socket`;
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.#lost(code);
    this.#after(this.#isOnClock ? CONNECT_WITHIN_ON_CLOCK : LONGEST_WAIT, () => this.#lost());
  }

  /** @param {Place & { type: string, room: Room, id: number, code: string, now?: string }} message */
  #receive({ type, room, id, code, now, ...place }) {
    if (now) this.#listener.time(now);
    if (type === "hello") {
      this.#place = place;
      this.#failures = this.#blocks = 0;
      this.#listener.link(undefined);
      for (const waiting of this.#unanswered.keys()) this.#transmit(waiting);
      void this.#reloadIfOutdated();
    } else if (type === "state" && this.#place) {
      this.#show({ ...(place.you ? place : this.#place), room });
    } else if (type === "error" && code === "unavailable") {
      this.#listener.link(new Problem("cannot_save"));
      setTimeout(() => this.#transmit(id), 1_000);
    } else if (this.#unanswered.has(id)) {
      this.#settle([id]);
      if (type === "error") this.#listener.refused(new Problem(code));
    }
    this.#keepWatch();
  }

  /** @param {SeatedRoom} seated */
  #show(seated) {
    this.#isOnClock = seated.room.deadline !== null;
    const done = [...this.#unanswered].filter(([, command]) => hasTakenEffect(command, seated));
    const expired = [...this.#unanswered].filter((entry) => hasExpired(entry[1]) && !hasTakenEffect(entry[1], seated));
    this.#listener.state(seated);
    // Sent again, those that are done would be refused, though they did what the player asked.
    if (done.length + expired.length > 0) this.#settle([...done, ...expired].map(([id]) => id));
    if (expired.length > 0) this.#listener.refused(new Problem("expired"));
  }

  /** @param {number[]} ids */
  #settle(ids) {
    for (const id of ids) this.#unanswered.delete(id);
    this.#listener.link(undefined);
    this.#listener.waiting([...this.#unanswered.values()]);
  }

  /** @param {number} id */
  #transmit(id) {
    const command = this.#unanswered.get(id);
    if (!command || !this.#place || hasExpired(command)) return;
    this.#socket?.send(JSON.stringify({ ...command, id }));
    this.#keepWatch();
  }

  /** Waits for the answer that is owed, or else for the next heartbeat. */
  #keepWatch() {
    if (!this.#place) return;
    if (this.#unanswered.size > 0) this.#after(ANSWER_WITHIN, () => this.#lost());
    else this.#after(HEARTBEAT, () => this.#ping(ANSWER_WITHIN));
  }

  /** @param {number} timeout */
  #ping(timeout) {
    this.#socket?.send('{"type":"ping"}');
    this.#after(timeout, () => this.#lost());
  }

  #probe() {
    // A spectator may have been given a seat in another tab, which only a new socket shows.
    if (this.#place && this.#place.you !== "spectator") this.#ping(PROBE_WITHIN);
    else this.restart();
  }

  /** @param {number} [closeCode] */
  #lost(closeCode) {
    const wasOpen = Boolean(this.#place);
    this.#drop();
    if (closeCode === 4410) return this.#end(new Problem("room_closed"));
    if (closeCode === 4403) return this.#connect();
    if (wasOpen) this.#listener.link(new Problem("not_connected"));
    // A socket that went quiet is replaced at once. One that was closed waits, so that a restart is not stormed.
    if (wasOpen && closeCode === undefined) return this.#connect();
    const wait = Math.min(500 * 2 ** this.#failures++, this.#isOnClock ? LONGEST_WAIT_ON_CLOCK : LONGEST_WAIT);
    this.#after(wait * (0.5 + Math.random() / 2), () => this.#connect());
    if (!wasOpen) void this.#diagnose();
  }

  /** A script cannot see why an upgrade was refused, so this asks over HTTP. */
  async #diagnose() {
    const answer = await api("GET", this.#path).catch(asProblem);
    if (this.#place || !this.#isWanted) return;
    if (isProblem(answer, "room_closed", "room_not_found")) return this.#end(answer);
    if (answer instanceof Problem) {
      this.#blocks = 0;
      return this.#listener.link(answer.code === "offline" ? new Problem("not_connected") : answer);
    }
    this.#show(answer);
    this.#listener.link(new Problem(++this.#blocks > 1 ? "socket_blocked" : "not_connected"));
  }

  /** After an upgrade of the server, this page's scripts must not go on talking to it. */
  async #reloadIfOutdated() {
    const site = await api("GET", "/site").catch(asProblem);
    if (site.build && site.build !== document.documentElement.dataset.build) location.reload();
  }

  /** @param {Problem} problem */
  #end(problem) {
    this.setWanted(false);
    this.#listener.ended(problem);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket?.close();
    this.#socket = this.#place = undefined;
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
