import { preferences } from "./preferences.js";

/** @typedef {import("./preferences.js").Cue} Cue */

/** @type {Record<Cue, number[]>} Each cue's notes, in hertz. */
export const TUNES = {
  yourMove: [523],
  theirMove: [392],
  win: [523, 659, 784, 1047],
  loss: [392, 330, 262],
  draw: [440, 440],
  join: [587, 880],
  shortOfTime: [988, 988, 988],
};
const NOTE_SECONDS = 0.11;
const LOUDEST = 0.3;

/** @type {AudioContext | undefined} */
let audio;

// Browsers allow sound only from a context that a gesture has started.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, wake, { capture: true });
}

function wake() {
  if (!preferences().sound || !("AudioContext" in window)) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

/** @param {Cue} cue */
export function playCue(cue) {
  const { sound, [cue]: level } = preferences();
  if (!audio || !sound || level === 0) return;
  for (const [place, frequency] of TUNES[cue].entries()) {
    const start = audio.currentTime + place * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const envelope = new GainNode(audio);
    envelope.gain.setValueAtTime((LOUDEST * Math.min(level, 100)) / 100, start);
    envelope.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    tone.connect(envelope).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_SECONDS);
  }
}
