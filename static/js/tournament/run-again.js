import { api } from "../lib/api.js";
import { goTo } from "../lib/page.js";

/**
 * Opens the next tournament of a series, and goes to it.
 * @param {string} code Of the last one.
 */
export async function runAgain(code) {
  const { tournament } = await api("POST", "/tournaments", { follows: code });
  await goTo(`/t/${tournament.code}`);
}
