// System notifications, raised by the page itself. Nothing goes through a push service.

import { preferences } from "./preferences.js";

/** Android lets only a service worker raise one, and an installed iOS app only a push. Both stop a hidden page anyway. */
const isPhone = /Android|iPhone|iPad/.test(navigator.userAgent) || ("standalone" in navigator && navigator.standalone);

export const canNotify = "Notification" in window && isSecureContext && !isPhone;

/** @param {string} message Raised only while this tab is hidden, and only if the player has asked for it. */
export function notifyIfHidden(message) {
  if (!document.hidden || !canNotify || !preferences().notifications || Notification.permission !== "granted") return;
  try {
    const notification = new Notification(message, { tag: location.pathname, lang: document.documentElement.lang });
    notification.onclick = () => focus();
    document.addEventListener("visibilitychange", () => notification.close(), { once: true });
  } catch {
    // An Android tablet that asks for desktop sites does not say what it is.
  }
}
