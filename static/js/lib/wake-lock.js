// Keeps the screen on. A phone that locks itself would drop out of the pairing, or lose on time.

import { onReturn } from "./page.js";

/** Browsers offer it only over https. */
export const canKeepAwake = "wakeLock" in navigator;

let isWanted = false;
let isAsking = false;
/** @type {WakeLockSentinel | undefined} */
let lock;

/** @param {boolean} wanted */
export function keepAwake(wanted) {
  if (wanted === isWanted) return;
  isWanted = wanted;
  if (wanted) void request();
  else void lock?.release();
}

async function request() {
  if (!canKeepAwake || !isWanted || isAsking || lock?.released === false) return;
  isAsking = true;
  lock = await navigator.wakeLock.request("screen").catch(() => undefined);
  isAsking = false;
  if (!isWanted) void lock?.release();
}

// Hiding the page releases the lock, and Safari grants one only just after a tap.
onReturn(request);
for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, request, { capture: true });
