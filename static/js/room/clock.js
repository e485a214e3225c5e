// The move clock's face.

import { byId, write } from "../lib/dom.js";
import { announce } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { onReturn } from "../lib/page.js";
import { timeUntil } from "../lib/server-time.js";
import { playCue } from "../lib/sound.js";
import { minutesAndSeconds } from "../lib/words.js";
import { markOf } from "./seats.js";

const TICK_MS = 200;
const LONGEST_WARNING_MS = 10_000;
/** What a tournament adds for each player's first move. */
const FIRST_MOVE_MS = 10_000;

export class MoveClock {
  /** @type {import("../lib/api.js").SeatedRoom | undefined} */
  #seated;
  /** @type {import("../lib/problem.js").Problem | undefined} */
  #trouble;
  /** @type {string | null | undefined} The deadline that the player has been warned of. */
  #warned;

  constructor() {
    setInterval(() => this.#seated?.room.deadline && this.#draw(), TICK_MS);
    onReturn(() => this.#draw());
  }

  /**
   * @param {import("../lib/api.js").SeatedRoom | undefined} seated Nothing, when there is no board on show.
   * @param {import("../lib/problem.js").Problem} [trouble] With the connection. The deadline may then have moved.
   */
  show(seated, trouble) {
    this.#seated = seated;
    this.#trouble = trouble;
    this.#draw();
  }

  #draw() {
    const seated = this.#seated;
    const face = byId("clock");
    const bonus = seated?.room.tournament && seated.room.moves.length < 2 ? FIRST_MOVE_MS : 0;
    const allowance = (seated?.room.rule.move_seconds ?? 0) * 1_000 + bonus;
    face.hidden = !allowance;
    if (!seated || !allowance) return;
    const { deadline } = seated.room;
    if (deadline && this.#trouble) {
      face.dataset.state = "idle";
      return write("seconds", this.#trouble.code === "replaced" ? "–:––" : t("clock.reconnecting"));
    }
    const due = timeUntil(deadline);
    const left = Math.min(Math.max(due ?? allowance, 0), allowance);
    const seconds = Math.ceil(left / 1_000);
    const isShort = left <= Math.min(allowance / 3, LONGEST_WARNING_MS);
    face.dataset.state = seated.room.result ? "over" : due === undefined ? "idle" : isShort ? "short" : "running";
    face.style.setProperty("--left", String(left / allowance));
    write("seconds", minutesAndSeconds(seconds));
    if (!isShort || seconds === 0 || seated.room.turn !== markOf(seated) || this.#warned === deadline) return;
    this.#warned = deadline;
    announce(t("clock.short", { count: seconds }));
    playCue("shortOfTime");
  }
}
