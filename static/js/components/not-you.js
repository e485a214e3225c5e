// "Not you?", which leaves a shared computer with nothing of its last guest.

import { api } from "../lib/api.js";
import { isolated, t } from "../lib/i18n.js";
import { byId, write } from "../lib/dom.js";
import { reloadEveryTab } from "../lib/session.js";
import { forgetAllBut, load } from "../lib/storage.js";
import { onSubmit } from "./form.js";
import { ask } from "./question.js";

/** The name that this browser last joined with, or "". */
export const guestName = () => load("guest", { name: "" }).name;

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
