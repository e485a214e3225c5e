import { byId } from "../lib/dom.js";
import { followPreferences, preferences } from "../lib/preferences.js";
import { minutesAndSeconds } from "../lib/words.js";

/** The time for which a round has been in play on this page. It only counts. */
export class Timer {
  #face;
  /** Before the stretch that is running, in milliseconds. */
  #counted = 0;
  /** @type {number | undefined} */
  #runningSince;

  constructor(face = byId("timer")) {
    this.#face = face;
    followPreferences(() => (face.hidden = !preferences().timer));
    setInterval(() => this.#runningSince === undefined || this.#draw(), 500);
    this.#draw();
  }

  /** In milliseconds. */
  get elapsed() {
    return this.#counted + (this.#runningSince === undefined ? 0 : performance.now() - this.#runningSince);
  }

  restart(elapsed = 0) {
    this.#counted = elapsed;
    this.#runningSince &&= performance.now();
    this.#draw();
  }

  /** @param {boolean} running */
  setRunning(running) {
    this.#counted = this.elapsed;
    this.#runningSince = running ? performance.now() : undefined;
  }

  #draw() {
    this.#face.textContent = minutesAndSeconds(Math.floor(this.elapsed / 1000));
  }
}
