// Who is there. It is asked as a page opens, when Back brings the page out again, and when another tab changes it.

import { api } from "./api.js";
import { asProblem, isProblem } from "./problem.js";

/** @typedef {import("./api.js").Account | null | undefined} Who Null when signed out, and undefined until known. */

const RETRY_MS = 3_000;

/** @type {Who} */
let who;
/** @type {((who: Who) => void)[]} */
const listeners = [];
const tabs = new BroadcastChannel("noughts.session");
let lastAsked = 0;
let retryTimer = 0;

/** @param {(who: Who) => void} listener Called now, and after every change. */
export function followSession(listener) {
  listeners.push(listener);
  listener(who);
}

/** @returns {Promise<{ account: Who }>} */
export async function checkSession() {
  const asked = ++lastAsked;
  const session = await api("GET", "/session");
  if (asked === lastAsked) setWho(session.account);
  return session;
}

/** As `checkSession`, for a page that can go on without the answer. While there has been none, it asks again. */
export function recheckSession() {
  clearTimeout(retryTimer);
  void checkSession().catch((error) => {
    if (asProblem(error) && who === undefined && navigator.onLine) retryTimer = setTimeout(recheckSession, RETRY_MS);
  });
}

/** Call this after signing in or out, or changing the account. */
export function tellOtherTabs() {
  tabs.postMessage("changed");
}

/** Call this after the guest cookie has been cleared. */
export function reloadEveryTab() {
  tabs.postMessage("reload");
  location.reload();
}

/**
 * Joins a room or a tournament, but not without the guest cookie: the seat would belong to nobody.
 * @param {string} path Its path in the API.
 * @param {{ name?: string, seat_token?: string }} proof
 */
export function takeSeat(path, proof) {
  const join = () => api("POST", `${path}/join`, { ...proof, needs_cookie: true });
  // The refusal sets the cookie too, which is enough if cookies have been allowed since the page opened.
  return join().catch((error) => (isProblem(error, "cookies_blocked") ? join() : Promise.reject(error)));
}

/** @param {() => void} act Called when someone signs in or out, or another account takes over, once the page knows. */
export function onAccountChange(act) {
  /** @type {string | undefined} The last that was known, or "" for none. */
  let email;
  followSession((now) => {
    if (now === undefined) return;
    if (email !== undefined && email !== (now?.email ?? "")) act();
    email = now?.email ?? "";
  });
}

/** @param {Who} now */
function setWho(now) {
  if (JSON.stringify(now) === JSON.stringify(who)) return;
  who = now;
  for (const listener of listeners) listener(who);
}

tabs.addEventListener("message", ({ data }) => (data === "reload" ? location.reload() : recheckSession()));
addEventListener("online", () => who === undefined && recheckSession());
// The page is drawn for nobody before the browser puts it away, so Back has nothing of the account to show.
addEventListener("pagehide", () => {
  lastAsked += 1;
  setWho(undefined);
});
addEventListener("pageshow", (event) => event.persisted && recheckSession());
recheckSession();
