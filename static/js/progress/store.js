// The keys in the browser's storage that make up a player's progress.

import { forget, loadAny, watch } from "../lib/storage.js";

const KEYS = ["games", "record", "practice", "alden", "puzzles", "puzzles-shown", "puzzle-days"];

export const hasProgress = () =>
  ["games", "record", "practice", "alden", "puzzle-days"].some((key) => Object.values(loadAny(key)).some(Boolean)) ||
  Object.keys(loadAny("puzzles")).some((key) => /^(daily|\d-\d)$/.test(key));

export const resetProgress = () => KEYS.forEach(forget);

/** @param {() => void} changed Called when another page may have changed it. */
export const watchProgress = (changed) => KEYS.forEach((key) => watch(key, changed));
