// How the site looks and sounds on this device.

import { load, loadAny, save, watch } from "./storage.js";

/** @typedef {"yourMove" | "theirMove" | "win" | "loss" | "draw" | "join" | "shortOfTime"} Cue */

/** Each cue's level runs from 0 to 100. */
export function preferences() {
  return load("preferences", {
    theme: "system",
    reducedMotion: matchMedia("(prefers-reduced-motion: reduce)").matches,
    coordinates: false,
    timer: false,
    confirmMoves: false,
    reactions: true,
    notifications: false,
    sound: true,
    yourMove: 50,
    theirMove: 50,
    win: 50,
    loss: 50,
    draw: 50,
    join: 50,
    shortOfTime: 50,
  });
}

/**
 * @param {string} name
 * @param {string | number | boolean} value
 */
export function setPreference(name, value) {
  save("preferences", { [name]: value });
  broadcast();
}

/** @param {() => void} apply Called now, and after every change in any tab. */
export function followPreferences(apply) {
  addEventListener("preferences", apply);
  apply();
}

function broadcast() {
  dispatchEvent(new CustomEvent("preferences", { detail: loadAny("preferences") }));
}

watch("preferences", broadcast);
