import { api, currentAccount } from "../lib/api.js";
import { load, save } from "../lib/storage.js";

/**
 * Offers the name that this device last joined with, or else the account's.
 * @param {HTMLInputElement} field
 * @returns {Promise<boolean>} Whether there is an account.
 */
export async function suggestName(field) {
  const { name } = load("guest", { name: "" });
  field.value ||= name;
  const account = await currentAccount().catch(() => null);
  if (account && field.value === name) field.value = account.name;
  return account !== null;
}

/**
 * @param {string} code
 * @param {string} name
 * @returns {Promise<import("../lib/api.js").SeatedRoom>}
 */
export async function join(code, name) {
  const seated = await api("POST", `/rooms/${code}/join`, name ? { name } : {});
  if (seated.you === "guest") save("guest", { name: seated.room.guest.name });
  return seated;
}
