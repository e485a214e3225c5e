// Moving what this browser has played as a guest to the account that is signed in. That is never automatic, because
// computers are shared.

import { api } from "./api.js";
import { tellOtherTabs } from "./session.js";

/** @returns {Promise<{ games: number } | undefined>} Nothing, if there is nothing to move. */
export async function findMovable() {
  const movable = await api("GET", "/guest/adopt");
  return movable.rooms + movable.tournaments + movable.games > 0 ? movable : undefined;
}

export async function adoptAll() {
  await api("POST", "/guest/adopt");
  tellOtherTabs();
}
