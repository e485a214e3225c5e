/** The path prefix that the site lives under, or "". */
export const base = document.documentElement.dataset.base ?? "";

/**
 * An element that the page's template is known to have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id} of that type`);
  return /** @type {T} */ (found);
}

/**
 * A new element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * Shows one of a page's sections in place of the others, and takes the focus to its heading.
 * @param {string} id
 * @param {string[]} sections
 * @returns {boolean} Whether it was hidden before.
 */
export function showSection(id, sections) {
  if (!byId(id).hidden) return false;
  for (const section of sections) byId(section).hidden = section !== id;
  const heading = byId(id).querySelector("h1");
  heading?.setAttribute("tabindex", "-1");
  heading?.focus();
  return true;
}

/**
 * Greys a button out. Unlike `disabled`, this lets it keep the focus.
 * @param {Element} button
 * @param {boolean} usable
 */
export function setUsable(button, usable) {
  button.setAttribute("aria-disabled", String(!usable));
}

/**
 * @param {string} id
 * @param {(click: MouseEvent) => unknown} act Not called while the button is greyed out.
 */
export function onClick(id, act) {
  byId(id).addEventListener("click", (click) => byId(id).getAttribute("aria-disabled") === "true" || act(click));
}
