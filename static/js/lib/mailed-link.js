import { api } from "./api.js";
import { Problem } from "./problem.js";

/**
 * The token in a pasted link, which a mail program may have wrapped and put words after, or a token on its own.
 * @param {string} text
 */
export function tokenIn(text) {
  const token = text.replace(/[\s\p{Cf}]/gu, "").match(/(?:#token=|%23token%3D|^(?=\w+$))(\w{1,32})/i)?.[1];
  if (!token) throw new Problem("link_incomplete").at("token");
  return token;
}

/** The token of the mailed link that opened this page, or "". */
export const tokenInAddress = () => location.hash.match(/^#token=(\w+)/)?.[1] ?? "";

/**
 * The address that a link was mailed to, which a password manager needs as the user name.
 * @param {string} token
 * @returns {Promise<string>}
 */
export const addressOf = async (token) => (await api("POST", "/accounts/link", { token })).email;
