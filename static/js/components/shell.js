// What every page has: the navigation, the preferences, its pictures, and the notice about a wrong address.

import "./preferences.js";
import { signInPath } from "../lib/arrival.js";
import { base, byId, show, write } from "../lib/dom.js";
import { notify } from "../lib/feedback.js";
import { take } from "../lib/handover.js";
import { isolated, t } from "../lib/i18n.js";
import { sceneOfLine } from "../lib/notation.js";
import { followSession } from "../lib/session.js";
import { sendLeftovers } from "../room/unsent.js";
import { picture } from "./pen.js";

const menu = byId("menu", HTMLDetailsElement);

function closeMenu() {
  if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
  menu.open = false;
}

menu.addEventListener("keydown", (event) => event.key === "Escape" && closeMenu());
for (const away of ["click", "focusin", "pagehide"]) {
  addEventListener(away, (event) => event.composedPath().includes(menu) || (menu.open = false));
}
for (const button of document.querySelectorAll("[data-opens]")) {
  button.addEventListener("click", () => {
    closeMenu();
    byId(button.getAttribute("data-opens") ?? "", HTMLDialogElement).showModal();
  });
}

followSession((who) => {
  const link = byId("who", HTMLAnchorElement);
  link.href = base + (who === null ? signInPath("signin") : "/account");
  link.dataset.known = String(who !== undefined);
  link.title = who ? t("nav.signed_in", { name: isolated(who.name) }) : "";
  write(link, who ? isolated(who.name) : t(who === null ? "nav.sign_in" : "nav.account"));
  for (const link of document.querySelectorAll("[data-account-page]")) {
    link.setAttribute("href", base + signInPath(link.getAttribute("data-account-page") ?? ""));
  }
});

for (const frame of document.querySelectorAll("[data-picture]")) {
  const [game, line] = (frame.getAttribute("data-picture") ?? "").split(" ");
  const squares = line?.split("-") ?? [];
  frame.append(picture({ ...sceneOfLine(game), winLength: squares.length, line: squares }));
}

// Secure cookies are not kept over http, so signing in there would fail with no word of why.
const { publicUrl = "" } = document.documentElement.dataset;
if (publicUrl.startsWith("https:") && location.protocol === "http:") {
  const { pathname, search, hash } = location;
  byId("secure-address", HTMLAnchorElement).href = new URL(publicUrl).origin + pathname + search + hash;
  show({ insecure: true });
}

addEventListener("pageshow", () => void sendLeftovers());
const notice = take("notice");
if (notice) notify(notice);
