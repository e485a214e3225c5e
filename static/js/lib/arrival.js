// How someone gets into their account: perhaps by a mailed link, and then on to where they were going.

import { base } from "./dom.js";
import { load, save } from "./storage.js";

/** The pages that someone may be sent back to. Nothing else in `?next=` is followed. */
const RETURNS = /^(create|organise|account|email|history|r\/\w{6}|t\/\w{6}(\/report)?|games\/\w+)$/;

/** Where this page's visitor is going, or "". */
export function destination() {
  const next = new URLSearchParams(location.search).get("next") ?? "";
  return RETURNS.test(next) ? next : "";
}

/**
 * The path of a page for getting in, which leads back here, or on to where this page was leading.
 * @param {string} accountPage
 */
export function signInPath(accountPage) {
  const here = location.pathname.slice(base.length + 1).replace(/\/$/, "");
  const next = RETURNS.test(here) ? here : destination();
  return next ? `/${accountPage}?next=${next}` : `/${accountPage}`;
}

/** A mailed link opens in a new tab, so the destination waits for it on the device. */
export function rememberDestination() {
  save("arrival", { page: destination() });
}

/**
 * Where someone goes who has just been signed in.
 * @param {string} page For someone who was going nowhere in particular.
 * @param {boolean} byMail
 */
export function takeDestination(page, byMail) {
  const remembered = byMail ? load("arrival", { page: "" }).page : "";
  save("arrival", { page: "" });
  return `/${destination() || (RETURNS.test(remembered) ? remembered : page)}`;
}
