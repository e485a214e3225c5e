// The dialog of preferences.

import { byId, show } from "../lib/dom.js";
import { tell } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { canNotify } from "../lib/notification.js";
import { followPreferences, preferences, setPreference } from "../lib/preferences.js";
import { TUNES, playCue } from "../lib/sound.js";

const dialog = byId("preferences", HTMLDialogElement);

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
