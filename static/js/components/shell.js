// What every page has: the menu, the preferences, and the notice about a wrong address.

import { byId, onClick } from "../lib/dom.js";
import { followPreferences, preferences, setPreference } from "../lib/preferences.js";
import { TUNES, playCue } from "../lib/sound.js";

const menu = byId("menu", HTMLDetailsElement);
const dialog = byId("preferences", HTMLDialogElement);

function closeMenu() {
  if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
  menu.open = false;
}

menu.addEventListener("keydown", (event) => event.key === "Escape" && closeMenu());
for (const away of ["click", "focusin"]) {
  addEventListener(away, (event) => event.composedPath().includes(menu) || (menu.open = false));
}
onClick("open-preferences", () => {
  closeMenu();
  dialog.showModal();
});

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

// Secure cookies are not kept over http, so signing in there would fail with no word of why.
const { publicUrl = "" } = document.documentElement.dataset;
if (publicUrl.startsWith("https:") && location.protocol === "http:") {
  const { pathname, search, hash } = location;
  byId("secure-address", HTMLAnchorElement).href = new URL(publicUrl).origin + pathname + search + hash;
  byId("insecure").hidden = false;
}
