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

/** @type {() => Promise<unknown>} */
let beforeForgetting = () => Promise.resolve();

/** @param {() => Promise<unknown>} act What to do for the guest while this browser is still theirs. */
export const onForgetting = (act) => (beforeForgetting = act);

/**
 * Fills in the account's name, or else the guest's, until the visitor types another.
 * @returns {(name?: string) => void} Suggests a name that comes before those.
 */
export function suggestName() {
  const field = byId("name", HTMLInputElement);
  let suggested = "";
  let usual = "";
  /** @type {string | undefined} */
  let preferred;
  const fill = () => {
    const isUntouched = field.value === suggested;
    suggested = preferred ?? usual;
    if (isUntouched) field.value = suggested;
  };
  followSession((who) => {
    usual = who?.name ?? guestName();
    fill();
  });
  return (name) => {
    preferred = name;
    fill();
  };
}

/**
 * @param {import("../lib/session.js").Who} who
 * @param {boolean} [hasGames]
 * @param {string} [name]
 */
export function drawNotYou(who, hasGames = false, name = guestName()) {
  byId("not-you").hidden = who !== null || !(name || hasGames);
  write("not-you-name", name ? t("guest.playing_as", { name: isolated(name) }) : "");
}

onSubmit("not-you", async () => {
  if (!(await ask("forget"))) return;
  await beforeForgetting();
  await api("DELETE", "/guest");
  forgetAllBut("preferences");
  reloadEveryTab();
});
