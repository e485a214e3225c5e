// A page is one state, and one function that draws it.

import { base, offerFocus } from "./dom.js";
import { t } from "./i18n.js";

/**
 * Draws the page now, after each update, and whenever the browser shows it again.
 * @template {object} State
 * @param {State} initial
 * @param {(state: State) => void} draw
 * @returns {{ state: Readonly<State>, update(changes: Partial<State>): void }}
 */
export function mount(initial, draw) {
  const page = {
    state: initial,
    /** @param {Partial<State>} changes */
    update(changes) {
      page.state = { ...page.state, ...changes };
      draw(page.state);
    },
  };
  addEventListener("pageshow", () => draw(page.state));
  draw(initial);
  return page;
}

/**
 * Shows the section with this `data-screen` in place of the others, and offers its heading the focus.
 * @param {string} name
 */
export function showScreen(name) {
  const screens = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-screen]")]);
  const next = screens.find((screen) => screen.dataset.screen === name);
  if (!next?.hidden) return;
  for (const screen of screens) screen.hidden = screen !== next;
  const heading = next.querySelector("h1");
  heading?.setAttribute("tabindex", "-1");
  scrollTo(0, 0);
  offerFocus(heading);
}

/** @param {string} page */
export function setTitle(page) {
  document.title = t("site.title", { page, site: document.documentElement.dataset.site ?? "" });
}

/**
 * Goes to another of our pages. It settles only if this one is shown again, so a form stays busy until then.
 * @param {string} path
 * @param {"assign" | "replace"} [how]
 * @returns {Promise<void>}
 */
export function goTo(path, how = "assign") {
  location[how](base + path);
  return new Promise((resolve) => addEventListener("pageshow", (event) => event.persisted && resolve()));
}

/**
 * @param {() => void} act Called when the player comes back to this tab.
 * @param {AbortSignal} [signal]
 */
export function onReturn(act, signal) {
  document.addEventListener("visibilitychange", () => document.hidden || act(), { signal });
}
