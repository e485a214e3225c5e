// Who is there. It is asked as a page opens, when Back brings the page out again, and when another tab changes it.

import { api } from "./api.js";
import { Problem, asProblem } from "./problem.js";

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

/** @returns {Promise<{ account: Who, guest_cookie: boolean }>} */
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

/** Call this after any room route, which sets the guest cookie. A seat taken without it would belong to nobody. */
export async function requireCookies() {
  if (!(await checkSession()).guest_cookie) throw new Problem("cookies_blocked");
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
