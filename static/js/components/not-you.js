// The guest whom this browser remembers, and "Not you?", which leaves a shared computer with nothing of them.

import { api } from "../lib/api.js";
import { isolated, t } from "../lib/i18n.js";
import { byId, write } from "../lib/dom.js";
import { followSession, reloadEveryTab } from "../lib/session.js";
import { forgetAllBut, load } from "../lib/storage.js";
import { onSubmit } from "./form.js";
import { ask } from "./question.js";

/** The name that this browser last joined with, or "". */
export const guestName = () => load("guest", { name: "" }).name;

/** Fills in the account's name, or else the guest's, until the visitor types another. */
export function suggestName() {
  const field = byId("name", HTMLInputElement);
  let suggested = "";
  followSession((who) => {
    const isUntouched = field.value === suggested;
    suggested = who?.name ?? guestName();
    if (isUntouched) field.value = suggested;
  });
}

/**
 * @param {import("../lib/session.js").Who} who
 * @param {boolean} [hasGames]
 */
export function drawNotYou(who, hasGames = false) {
  const name = guestName();
  byId("not-you").hidden = who !== null || !(name || hasGames);
  write("not-you-name", name ? t("guest.playing_as", { name: isolated(name) }) : "");
}

onSubmit("not-you", async () => {
  if (!(await ask("forget"))) return;
  await api("DELETE", "/guest");
  forgetAllBut("preferences");
  reloadEveryTab();
});
