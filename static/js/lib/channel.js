// The live connection to a room or a tournament: a WebSocket, or long polling where none will open. It notices when it
// has died, and replaces itself.

import { api } from "./api.js";
import { base } from "./dom.js";
import { onReturn } from "./page.js";
import { Polling } from "./polling.js";
import { Problem, asProblem } from "./problem.js";
import { setServerTime } from "./server-time.js";
import { load, save } from "./storage.js";

/**
 * @typedef {object} Listener
 * @property {(message: any) => void} message As a socket has them, whichever way it came.
 * @property {() => void} [opened] Whatever was sent before this may have been lost.
 * @property {(trouble: Problem | undefined) => void} link What is wrong with the connection, if anything.
 * @property {(problem: Problem) => void} ended What it follows is closed, or is not there.
 */

/** The refusals that no retry mends. */
const ENDINGS = ["room_closed", "room_not_found", "tournament_ended", "tournament_not_found"];
/** How long a socket has to open before polling starts beside it. */
const FALL_BACK_AFTER = 2_000;
/** After a sleep or a change of network a dead connection still looks open, so this is short. */
const PROBE_WITHIN = 1_200;
/** Longer than the server takes to give up on its database. */
const ANSWER_WITHIN = 7_000;
const USUAL = { heartbeat: 15_000, pongWithin: ANSWER_WITHIN, connectWithin: 10_000, longestWait: 10_000 };
const ON_CLOCK = { heartbeat: 5_000, pongWithin: 4_000, connectWithin: 4_000, longestWait: 1_000 };

export class Channel {
  /** While a clock runs, a lost connection must be noticed and replaced before it runs out. */
  isOnClock = false;
  /** While it is, silence soon means a dead connection. */
  isOwedAnswer = false;
  /** A spectator may have been given a seat in another tab, which only a new socket shows. */
  isSpectator = false;
  /** Whether polling may hold one of the six connections that a browser opens to a host. */
  mayHoldConnection = true;
  /** Whether it follows a tournament only to watch, and so does not make its player ready for a game. */
  isWatching = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Polling | undefined} */
  #polling;
  /** @type {WebSocket | Polling | undefined} The one of them that has delivered a message. */
  #open;
  /** @type {AbortController | undefined} There while a connection is wanted. */
  #wanted;
  #isReplaced = false;
  #failures = 0;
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
    for (const use of ["pointerdown", "keydown"]) {
      addEventListener(use, () => this.#isReplaced && this.restart(), { signal });
    }
    // A page in the back-forward cache would keep its socket, and its player would seem to be here.
    addEventListener("pagehide", () => this.#drop(), { signal });
    addEventListener("pageshow", (event) => event.persisted && this.#probe(), { signal });
    this.#connect();
  }

  /** A socket keeps the cookies that it opened with, so signing in or out needs a new one. */
  restart() {
    if (this.#wanted) this.#connect();
  }

  /** @param {{ type: string, id?: number }} message It is dropped if no connection is open. */
  send(message) {
    this.#open?.send(JSON.stringify(message));
    this.#keepWatch();
  }

  get #timing() {
    return this.isOnClock ? ON_CLOCK : USUAL;
  }

  /** A socket is always tried, and takes over if it opens. Where the last one did not, polling does not wait for it. */
  #connect() {
    this.#drop();
    this.#isReplaced = false;
    const path = `${base}/api/v1${this.#path}/socket${this.isWatching ? "?watch=true" : ""}`;
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + path);
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data), socket);
    socket.onclose = ({ code }) => (this.#open === socket ? this.#closed(code) : this.#startPolling());
    this.#socket = socket;
    if (blocksSockets()) this.#startPolling();
    else this.#after(FALL_BACK_AFTER, () => this.#startPolling());
  }

  #startPolling() {
    if (this.#polling) return;
    /** @type {Polling} */
    const polling = new Polling(
      this.#path,
      { mayWait: this.mayHoldConnection, isWatching: this.isWatching },
      {
        message: (message) => this.#receive(message, polling),
        failed: (problem) => this.#failed(problem),
      },
    );
    this.#polling = polling;
    this.#after(this.#timing.connectWithin, () => this.#failed(new Problem("not_connected")));
  }

  /**
   * @param {{ now?: string }} message
   * @param {WebSocket | Polling} from
   */
  #receive(message, from) {
    const isFirst = from !== this.#open;
    if (message.now) setServerTime(message.now);
    if (isFirst) this.#use(from);
    this.#listener.message(message);
    if (isFirst) {
      // Its answer has the time.
      if (!message.now) this.send({ type: "ping" });
      this.#listener.opened?.();
    }
    this.#keepWatch();
  }

  /** @param {WebSocket | Polling} transport */
  #use(transport) {
    const isPolling = transport === this.#polling;
    if (!isPolling) this.#polling?.close();
    if (isPolling !== blocksSockets()) save("network", { blocksSockets: isPolling });
    this.#open = transport;
    this.#failures = 0;
    this.#listener.link(undefined);
    void reloadIfOutdated();
  }

  /** Waits for the answer that is owed, or else for the next heartbeat. */
  #keepWatch() {
    if (!this.#open) return;
    if (this.isOwedAnswer) this.#after(ANSWER_WITHIN, () => this.#wentQuiet());
    else this.#after(this.#timing.heartbeat, () => this.#ping(this.#timing.pongWithin));
  }

  /** @param {number} timeout */
  #ping(timeout) {
    this.send({ type: "ping" });
    this.#after(timeout, () => this.#wentQuiet());
  }

  #probe() {
    if (this.#open && !this.isSpectator) this.#ping(PROBE_WITHIN);
    else this.restart();
  }

  #wentQuiet() {
    this.#listener.link(new Problem("not_connected"));
    this.restart();
  }

  /** @param {number} closeCode Of a socket that was open. */
  #closed(closeCode) {
    if (closeCode === 4403) return this.restart();
    this.#failed(new Problem({ 4409: "replaced", 4410: "room_closed" }[closeCode] ?? "not_connected"));
  }

  /** @param {Problem} problem */
  #failed(problem) {
    const { code } = problem;
    this.#drop();
    if (ENDINGS.includes(code)) {
      this.setWanted(false);
      return this.#listener.ended(problem);
    }
    // Tabs that each came back by themselves would replace each other for ever. This one waits to be used.
    this.#isReplaced = code === "replaced";
    // The wait keeps a restart from being stormed.
    const wait = Math.min(500 * 2 ** this.#failures++, this.#timing.longestWait);
    if (!this.#isReplaced) this.#after(wait * (0.5 + Math.random() / 2), () => this.restart());
    this.#listener.link(code === "offline" ? new Problem("not_connected") : problem);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket?.close();
    this.#polling?.close();
    this.#socket = this.#polling = this.#open = undefined;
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

function blocksSockets() {
  return load("network", { blocksSockets: false }).blocksSockets;
}

/** After an upgrade, this page's scripts must not go on talking to the server. After a change of address, its invitation is wrong. */
async function reloadIfOutdated() {
  const site = await api("GET", "/site").catch(asProblem);
  const { build, networkUrl } = document.documentElement.dataset;
  if (site.build && (site.build !== build || (site.network_url ?? "") !== networkUrl)) location.reload();
}
