// The server's time, because a device's own is often wrong.

/** @type {number | undefined} How far the server is ahead of this device, once it has said. */
let offset;

/** @param {string} now */
export function setServerTime(now) {
  offset = Date.parse(now) - Date.now();
}

/**
 * The milliseconds until one of the server's times, or nothing before the server has said what time it is.
 * @param {string | null | undefined} time
 */
export const timeUntil = (time) => (time && offset !== undefined ? Date.parse(time) - Date.now() - offset : undefined);
