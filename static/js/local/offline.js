import { base } from "../lib/dom.js";

/** Has the browser keep every page that plays on the device. It allows that only under https, or on localhost. */
export function keepForOffline() {
  // It can also refuse, in a private window or with storage blocked. The pages then work as ever, with a network.
  navigator.serviceWorker?.register(`${base}/service-worker.js`).catch(() => {});
}
