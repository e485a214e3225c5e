import { byId, setUsable } from "../lib/dom.js";

/** The buttons that step through a game. */
export class Stepper {
  #buttons = [...byId("stepper").querySelectorAll("button")];
  #at = 0;
  #length = 0;

  /** @param {(moves: number) => void} go Shows the game after so many moves. */
  constructor(go) {
    for (const button of this.#buttons) {
      button.addEventListener("click", () => this.#target(button) === this.#at || go(this.#target(button)));
    }
  }

  /**
   * @param {number} at
   * @param {number} length
   */
  show(at, length) {
    [this.#at, this.#length] = [at, length];
    for (const button of this.#buttons) setUsable(button, this.#target(button) !== at);
  }

  /** @param {HTMLButtonElement} button */
  #target({ value }) {
    const target = { start: 0, back: this.#at - 1, next: this.#at + 1 }[value] ?? this.#length;
    return Math.min(Math.max(target, 0), this.#length);
  }
}
