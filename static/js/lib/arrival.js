// How someone gets into their account: by a mailed link, and then on to where they were going.

import { Problem } from "./api.js";
import { base } from "./dom.js";
import { load, save } from "./storage.js";

/**
 * The token in a pasted link, which a mail program may have wrapped, or a token on its own.
 * @param {string} text
 */
export function tokenIn(text) {
  const token = text.replace(/\s/g, "").match(/(?:#token=|%23token%3D|^(?=\w+$))(\w+)/i)?.[1];
  const advice = "Paste the whole link. It ends with #token= and some letters.";
  if (!token) throw new Problem("invalid", advice, { token: advice });
  return token;
}

/** Whether this page was opened from a mailed link. */
export const cameByLink = () => /^#token=\w/.test(location.hash);

/** @param {"create" | "account"} page Where to come back to. */
export function signInFirst(page) {
  save("arrival", { page });
  location.replace(`${base}/signin`);
}

export function destination() {
  const { page } = load("arrival", { page: "" });
  return ["create", "account"].includes(page) ? page : "";
}

/** @param {string} [otherwise] The page for someone who was going nowhere in particular. */
export function arrive(otherwise = "") {
  const page = destination() || otherwise;
  save("arrival", { page: "" });
  location.replace(`${base}/${page}`);
}
