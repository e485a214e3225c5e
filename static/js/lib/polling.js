// Long polling, with the messages of a socket: states come from `updates`, and commands go to `commands`.

import { api, longPoll } from "./api.js";
import { asProblem, isProblem } from "./problem.js";

/**
 * @typedef {object} Listener
 * @property {(message: any) => void} message
 * @property {(problem: import("./problem.js").Problem) => void} failed Nothing follows this.
 */

/** Between requests that do not wait. The server counts a visitor as connected for four seconds after each. */
const INTERVAL = 1_000;
/** The server answers within 20 seconds. */
const WAIT_TIMEOUT = 25_000;
/** What a command meets if it has not reached the room. */
const NO_ANSWERS = ["offline", "bad_answer", "wait_seconds", "wait_minutes", "room_closed", "room_not_found"];

export class Polling {
  #closed = new AbortController();
  /** @type {AbortController | undefined} Ends the request that is waiting. */
  #waiting;
  /** Of the last state. */
  #tag = "";
  /** Commands go one at a time, so that they keep their order. */
  #commands = Promise.resolve();
  #path;
  #mayWait;
  #isWatching;
  #listener;

  /**
   * @param {string} path Of what it follows, in the API.
   * @param {{ mayWait: boolean, isWatching: boolean }} options If it may not wait, it asks once a second.
   * @param {Listener} listener
   */
  constructor(path, { mayWait, isWatching }, listener) {
    this.#path = path;
    this.#mayWait = mayWait;
    this.#isWatching = isWatching;
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => this.#waiting?.abort(), { signal: this.#closed.signal });
    this.#run().catch((error) => this.#fail(error));
  }

  /** @param {string} json */
  send(json) {
    const command = JSON.parse(json);
    const fail = (/** @type {unknown} */ error) => this.#fail(error);
    if (command.type === "ping") this.#look().catch(fail);
    else this.#commands = this.#commands.then(() => this.#post(command)).catch(fail);
  }

  close() {
    this.#closed.abort();
    this.#waiting?.abort();
  }

  get #isOpen() {
    return !this.#closed.signal.aborted;
  }

  async #run() {
    while (this.#isOpen) {
      await this.#look();
      // A browser's tabs share six connections to a host, so one that is hidden holds none.
      while (this.#isOpen && this.#mayWait && !document.hidden && (await this.#waitForChange()));
      await new Promise((resolve) => setTimeout(resolve, INTERVAL));
    }
  }

  /** @param {string} [after] */
  #updatesPath(after) {
    const query = [after && `after=${after}`, this.#isWatching && "watch=true"].filter(Boolean).join("&");
    return `${this.#path}/updates${query && `?${query}`}`;
  }

  async #look() {
    this.#receive(await api("GET", this.#updatesPath()));
  }

  /** Gives false if waiting does not work just now, as when a proxy cuts it short or a spectator has no place. */
  async #waitForChange() {
    const waiting = (this.#waiting = new AbortController());
    const timer = setTimeout(() => waiting.abort(), WAIT_TIMEOUT);
    try {
      this.#receive(await longPoll(this.#updatesPath(this.#tag), waiting.signal));
      return true;
    } catch (error) {
      if (isProblem(error, "replaced", "room_closed") || !isProblem(error)) throw error;
      return waiting.signal.aborted;
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {{ tag: string }} update */
  #receive({ tag, ...state }) {
    // A request that is still waiting for this news may have died.
    if (tag !== this.#tag) this.#waiting?.abort();
    this.#tag = tag;
    this.#deliver({ type: "state", ...state });
  }

  /** @param {{ id?: number }} command */
  async #post(command) {
    if (!this.#isOpen) return;
    try {
      this.#deliver({ type: "state", ...(await api("POST", `${this.#path}/commands`, command)) });
      this.#deliver({ type: "ok", id: command.id });
    } catch (error) {
      if (isProblem(error, ...NO_ANSWERS)) throw error;
      this.#deliver({ type: "error", id: command.id, code: asProblem(error).code });
    }
  }

  /** @param {object} message */
  #deliver(message) {
    if (this.#isOpen) this.#listener.message(message);
  }

  /** @param {unknown} error */
  #fail(error) {
    const problem = asProblem(error);
    if (!this.#isOpen) return;
    this.close();
    this.#listener.failed(problem);
  }
}
