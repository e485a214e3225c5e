// The dialog of preferences.

import { byId } from "../lib/dom.js";
import { followPreferences, preferences, setPreference } from "../lib/preferences.js";
import { TUNES, playCue } from "../lib/sound.js";

const dialog = byId("preferences", HTMLDialogElement);

followPreferences(() => {
  for (const [name, value] of Object.entries(preferences())) {
    const control = /** @type {HTMLInputElement} */ (dialog.querySelector(`[name="${name}"]`));
    if (typeof value === "boolean") control.checked = value;
    else control.value = String(value);
  }
});

dialog.addEventListener("change", (event) => {
  const { name, type, value, checked } = /** @type {HTMLInputElement} */ (event.target);
  setPreference(name, type === "checkbox" ? checked : type === "range" ? Number(value) : value);
  if (name in TUNES) playCue(/** @type {keyof typeof TUNES} */ (name));
});
