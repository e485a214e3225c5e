// The next tournament of a series, for someone who played in an earlier one.

import { api } from "../lib/api.js";
import { isolated, t } from "../lib/i18n.js";
import { asProblem } from "../lib/problem.js";
import { titleOf } from "../lib/words.js";

/** @import { YourTournament } from "../lib/api.js" */

/** In a tournament's address, this has a returning player join at once. */
export const JOIN_AT_ONCE = "#join";

/**
 * Gives nothing if it cannot be fetched, or is closed to them.
 * @param {string} code
 * @returns {Promise<YourTournament | undefined>}
 */
export async function fetchUpcoming(code) {
  const found = await api("GET", `/tournaments/${code}`).catch(asProblem);
  return ["waiting", "playing"].includes(found.tournament?.status) && !found.you.removed ? found : undefined;
}

/**
 * The words and the path of the link that leads there.
 * @param {YourTournament} upcoming
 */
export function invitationTo({ you, tournament }) {
  const path = `/t/${tournament.code}`;
  if (!you.known_as) return { path, words: t("tournament.go_to_next") };
  const words = t("tournament.join_as", { title: titleOf(tournament), name: isolated(you.known_as) });
  return { path: path + JOIN_AT_ONCE, words };
}
