// The dialog of preferences, and the buttons that choose a language.

import { api } from "../lib/api.js";
import { byId, show } from "../lib/dom.js";
import { notifyProblem, tell } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { canNotify } from "../lib/notification.js";
import { followPreferences, preferences, setPreference } from "../lib/preferences.js";
import { Problem } from "../lib/problem.js";
import { TUNES, playCue } from "../lib/sound.js";
import { load, save } from "../lib/storage.js";

const dialog = byId("preferences", HTMLDialogElement);
const { lang } = document.documentElement;

show({ "ask-notifications": canNotify });

followPreferences(() => {
  for (const [name, value] of Object.entries(preferences())) {
    const control = /** @type {HTMLInputElement} */ (dialog.querySelector(`[name="${name}"]`));
    if (typeof value === "boolean") control.checked = value;
    else control.value = String(value);
  }
});

dialog.addEventListener("change", async (event) => {
  const { name, type, value, checked } = /** @type {HTMLInputElement} */ (event.target);
  setPreference(name, type === "checkbox" ? checked : type === "range" ? Number(value) : value);
  if (name === "notifications") {
    const isRefused = checked && (await Notification.requestPermission()) !== "granted";
    if (isRefused) setPreference(name, false);
    tell("notifications-blocked", isRefused ? t("preferences.blocked") : "");
  }
  if (name in TUNES) playCue(/** @type {keyof typeof TUNES} */ (name));
});

for (const button of document.querySelectorAll(".languages button")) {
  button.addEventListener("click", () =>
    chooseLanguage(button.getAttribute("lang") ?? "").catch((error) => {
      dialog.close();
      notifyProblem(error);
    }),
  );
}

// Back must not bring out a page in the language that the player has just left.
const lastChosen = () => load("language", { tag: lang }).tag;
const chosenAtLoad = lastChosen();
addEventListener("pageshow", () => [lang, chosenAtLoad].includes(lastChosen()) || location.reload());

/** @param {string} tag */
async function chooseLanguage(tag) {
  await api("PUT", "/language", { language: tag });
  if ((await api("GET", "/language")).chosen !== tag) throw new Problem("cookies_blocked");
  save("language", { tag });
  if (tag !== lang) location.reload();
}
