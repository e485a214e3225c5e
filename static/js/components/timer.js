import { byId } from "../lib/dom.js";
import { followPreferences, preferences } from "../lib/preferences.js";
import { minutesAndSeconds } from "../lib/words.js";

/** The time since a round began on this page. It only counts. */
export class Timer {
  #face = byId("timer");
  #started = performance.now();
  #running = false;

  constructor() {
    followPreferences(() => (this.#face.hidden = !preferences().timer));
    setInterval(() => this.#running && this.#draw(), 500);
    this.#draw();
  }

  restart() {
    this.#started = performance.now();
    this.#draw();
  }

  /** @param {boolean} running */
  setRunning(running) {
    this.#running = running;
  }

  #draw() {
    const seconds = Math.max(0, Math.floor((performance.now() - this.#started) / 1000));
    this.#face.textContent = minutesAndSeconds(seconds);
  }
}
