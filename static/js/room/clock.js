// The move clock's face. It counts by the server's time, because a device's own is often wrong.

import { byId, write } from "../lib/dom.js";
import { announce } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { onReturn } from "../lib/page.js";
import { playCue } from "../lib/sound.js";
import { minutesAndSeconds } from "../lib/words.js";
import { markOf } from "./seats.js";

const TICK_MS = 200;
const LONGEST_WARNING_MS = 10_000;

export class MoveClock {
  /** @type {import("../lib/api.js").SeatedRoom | undefined} */
  #seated;
  /** @type {number | undefined} How far the server's time is ahead of this device's, once it has said. */
  #offset;
  /** @type {string | null | undefined} The deadline that the player has been warned of. */
  #warned;

  constructor() {
    setInterval(() => this.#seated?.room.deadline && this.#draw(), TICK_MS);
    onReturn(() => this.#draw());
  }

  /** @param {string} now */
  setServerTime(now) {
    this.#offset = Date.parse(now) - Date.now();
    this.#draw();
  }

  /**
   * How many milliseconds ago one of the server's times was.
   * @param {string} time
   */
  since(time) {
    return Date.now() + (this.#offset ?? 0) - Date.parse(time);
  }

  /** @param {import("../lib/api.js").SeatedRoom | undefined} seated Nothing, when there is no table on show. */
  show(seated) {
    this.#seated = seated;
    this.#draw();
  }

  #draw() {
    const [seated, face] = [this.#seated, byId("clock")];
    const allowance = (seated?.room.rule.move_seconds ?? 0) * 1_000;
    face.hidden = !allowance;
    if (!seated || !allowance) return;
    const deadline = this.#offset === undefined ? null : seated.room.deadline;
    const left = deadline ? Math.min(Math.max(-this.since(deadline), 0), allowance) : allowance;
    const [seconds, isShort] = [Math.ceil(left / 1_000), left <= Math.min(allowance / 3, LONGEST_WARNING_MS)];
    face.dataset.state = seated.room.result ? "over" : !deadline ? "idle" : isShort ? "short" : "running";
    face.style.setProperty("--left", String(left / allowance));
    write("seconds", minutesAndSeconds(seconds));
    if (!isShort || seconds === 0 || seated.room.turn !== markOf(seated) || this.#warned === deadline) return;
    this.#warned = deadline;
    announce(t("clock.short", { count: seconds }));
    playCue("shortOfTime");
  }
}
