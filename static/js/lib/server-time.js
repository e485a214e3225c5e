// The server's time, because a device's own is often wrong. It is counted on the monotonic clock, which a correction
// of the device's does not move.

/** @type {number | undefined} The server's time when the monotonic clock was at zero, once the server has said. */
let origin;

/** @param {string} now */
export function setServerTime(now) {
  origin = Date.parse(now) - performance.now();
}

/** @param {string | null} date A reply's `Date` header. It has whole seconds, and serves until a connection gives better. */
export function estimateServerTime(date) {
  if (origin === undefined && date) setServerTime(date);
}

/**
 * The milliseconds until one of the server's times, or nothing before the server has said what time it is.
 * @param {string | null | undefined} time
 */
export const timeUntil = (time) =>
  time && origin !== undefined ? Date.parse(time) - origin - performance.now() : undefined;
