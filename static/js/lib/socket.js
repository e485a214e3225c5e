// The socket of a room or a tournament, which notices when it has died, and replaces itself.

import { api } from "./api.js";
import { base } from "./dom.js";
import { onReturn } from "./page.js";
import { Problem, asProblem, isProblem } from "./problem.js";
import { setServerTime } from "./server-time.js";

/**
 * @typedef {object} Listener
 * @property {(message: any) => void} message
 * @property {(state: any) => void} fetched The state, over HTTP, while no socket will open.
 * @property {(trouble: Problem | undefined) => void} link What is wrong with the connection, if anything.
 * @property {(problem: Problem) => void} ended What it follows is closed, or is not there.
 */

/** The refusals that no retry mends. */
const ENDINGS = ["room_closed", "room_not_found", "tournament_ended", "tournament_not_found"];
const HEARTBEAT = 15_000;
/** Longer than the server takes to give up on its database. */
const ANSWER_WITHIN = 7_000;
/** After a sleep or a change of network a dead socket still looks open, so this is short. */
const PROBE_WITHIN = 1_200;
const LONGEST_WAIT = 10_000;
const LONGEST_WAIT_ON_CLOCK = 1_000;
const CONNECT_WITHIN_ON_CLOCK = 4_000;

export class Socket {
  /** While a clock runs, waiting to reconnect would use up the time that a restart gives back. */
  isOnClock = false;
  /** While it is, silence soon means a dead socket. */
  isOwedAnswer = false;
  /** A spectator may have been given a seat in another tab, which only a new socket shows. */
  isSpectator = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** From its first message. */
  #isOpen = false;
  /** @type {AbortController | undefined} There while a socket is wanted. */
  #wanted;
  #failures = 0;
  #failuresWhileHttpWorks = 0;
  /** The one thing that is due next: a heartbeat, a deadline or a new attempt. */
  #timer = 0;
  #path;
  #listener;

  /**
   * @param {string} path Of what it follows, in the API.
   * @param {Listener} listener
   */
  constructor(path, listener) {
    this.#path = path;
    this.#listener = listener;
  }

  /** @param {boolean} isWanted Only to play or to watch, so that a visitor at the join form is not counted. */
  setWanted(isWanted) {
    if (isWanted === Boolean(this.#wanted)) return;
    this.#wanted?.abort();
    this.#wanted = isWanted ? new AbortController() : undefined;
    if (!this.#wanted) return this.#drop();
    const { signal } = this.#wanted;
    onReturn(() => this.#probe(), signal);
    for (const change of ["online", "offline"]) addEventListener(change, () => this.#probe(), { signal });
    // A page in the back-forward cache would keep its socket, and its player would seem to be here.
    addEventListener("pagehide", () => this.#drop(), { signal });
    addEventListener("pageshow", (event) => event.persisted && this.#probe(), { signal });
    this.#connect();
  }

  /** A socket keeps the cookies that it opened with, so signing in or out needs a new one. */
  restart() {
    if (this.#wanted) this.#connect();
  }

  /** @param {object} message It is dropped if no socket is open. */
  send(message) {
    if (this.#isOpen) this.#socket?.send(JSON.stringify(message));
    this.#keepWatch();
  }

  #connect() {
    this.#drop();
    const url = `${location.origin.replace(/^http/, "ws")}${base}/api/v1${this.#path}/socket`;
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.#lost(code);
    this.#after(this.isOnClock ? CONNECT_WITHIN_ON_CLOCK : LONGEST_WAIT, () => this.#lost());
  }

  /** @param {{ now?: string }} message */
  #receive(message) {
    if (message.now) setServerTime(message.now);
    if (!this.#isOpen) {
      this.#isOpen = true;
      this.#failures = this.#failuresWhileHttpWorks = 0;
      this.#listener.link(undefined);
      // Its answer has the time.
      if (!message.now) this.send({ type: "ping" });
      void reloadIfOutdated();
    }
    this.#listener.message(message);
    this.#keepWatch();
  }

  /** Waits for the answer that is owed, or else for the next heartbeat. */
  #keepWatch() {
    if (!this.#isOpen) return;
    if (this.isOwedAnswer) this.#after(ANSWER_WITHIN, () => this.#lost());
    else this.#after(HEARTBEAT, () => this.#ping(ANSWER_WITHIN));
  }

  /** @param {number} timeout */
  #ping(timeout) {
    this.send({ type: "ping" });
    this.#after(timeout, () => this.#lost());
  }

  #probe() {
    if (this.#isOpen && !this.isSpectator) this.#ping(PROBE_WITHIN);
    else this.restart();
  }

  /** @param {number} [closeCode] */
  #lost(closeCode) {
    const wasOpen = this.#isOpen;
    this.#drop();
    if (closeCode === 4410) return this.#end(new Problem("room_closed"));
    if (closeCode === 4403) return this.#connect();
    if (wasOpen) this.#listener.link(new Problem("not_connected"));
    // A socket that went quiet is replaced at once. One that was closed waits, so that a restart is not stormed.
    if (wasOpen && closeCode === undefined) return this.restart();
    const wait = Math.min(500 * 2 ** this.#failures++, this.isOnClock ? LONGEST_WAIT_ON_CLOCK : LONGEST_WAIT);
    this.#after(wait * (0.5 + Math.random() / 2), () => this.restart());
    if (!wasOpen) void this.#diagnose();
  }

  /** A script cannot see why an upgrade was refused, so this asks over HTTP. */
  async #diagnose() {
    const answer = await api("GET", this.#path).catch(asProblem);
    if (this.#isOpen || !this.#wanted) return;
    if (isProblem(answer, ...ENDINGS)) return this.#end(answer);
    if (answer instanceof Problem) {
      this.#failuresWhileHttpWorks = 0;
      return this.#listener.link(answer.code === "offline" ? new Problem("not_connected") : answer);
    }
    this.#listener.fetched(answer);
    this.#listener.link(new Problem(++this.#failuresWhileHttpWorks > 1 ? "socket_blocked" : "not_connected"));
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
    this.#socket = undefined;
    this.#isOpen = false;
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

/** After an upgrade of the server, this page's scripts must not go on talking to it. */
async function reloadIfOutdated() {
  const site = await api("GET", "/site").catch(asProblem);
  if (site.build && site.build !== document.documentElement.dataset.build) location.reload();
}
