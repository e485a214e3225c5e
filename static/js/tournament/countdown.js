// The time until the pairing stops, in every element that has `data-countdown`.

import { write } from "../lib/dom.js";
import { timeUntil } from "../lib/server-time.js";
import { minutesAndSeconds } from "../lib/words.js";

const TICK_MS = 250;

/** @type {import("../lib/api.js").Tournament | undefined} */
let shown;

/** @param {import("../lib/api.js").Tournament} tournament */
export function showCountdown(tournament) {
  shown = tournament;
  draw();
}

function draw() {
  if (!shown) return;
  const { status, rule, ends_at, paused_at } = shown;
  const whole = rule.minutes * 60_000;
  const remaining = paused_at && ends_at ? Date.parse(ends_at) - Date.parse(paused_at) : timeUntil(ends_at);
  const left = status === "waiting" ? whole : status === "playing" ? remaining : 0;
  const text = left === undefined ? "–:––" : minutesAndSeconds(Math.ceil(Math.min(Math.max(left, 0), whole) / 1_000));
  for (const face of document.querySelectorAll("[data-countdown]")) write(face, text);
}

setInterval(draw, TICK_MS);
