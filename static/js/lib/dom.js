/** The path prefix that the site lives under, or "". */
export const base = document.documentElement.dataset.base ?? "";

const { publicUrl, networkUrl } = document.documentElement.dataset;

/** @param {string} url */
export const isLocal = (url) =>
  /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$|\.localhost$/.test(new URL(url).hostname);

/** The address to give to other people. */
export const siteUrl = publicUrl || (isLocal(location.href) && networkUrl) || location.origin + base;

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
 * @returns {HTMLElementTagNameMap[K]}
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.flatMap((child) => (typeof child === "string" ? nodesOf(child) : child)));
  return made;
}

/**
 * Whatever is `isolated` in the text gets an element of its own, which a browser's translator leaves alone.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function nodesOf(text) {
  const parts = text.split(/\u2068(.*?)\u2069/);
  return parts.map((part, at) => (at % 2 ? element("bdi", { translate: "no" }, part) : part)).filter(Boolean);
}

/**
 * Sets an element's text. The same text is left in place, so that a selection or a screen reader is not disturbed.
 * @param {string | Element} target An element, or its id.
 * @param {string} text
 */
export function write(target, text) {
  const found = typeof target === "string" ? byId(target) : target;
  if (found.textContent !== text.replace(/[\u2068\u2069]/g, "")) found.replaceChildren(...nodesOf(text));
}

/** @param {Record<string, unknown>} shown Whether the element with each id is on show. */
export function show(shown) {
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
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
 * @param {() => unknown} act Not called while the button is greyed out.
 */
export function onClick(id, act) {
  byId(id).addEventListener("click", () => byId(id).getAttribute("aria-disabled") === "true" || act());
}

/**
 * Moves the focus, unless the player has put it somewhere that is still on show.
 * @param {HTMLElement | null | undefined} target
 * @param {Element | null} [pressed] The control that asked for this, and so may give the focus up.
 */
export function offerFocus(target, pressed) {
  const active = document.activeElement ?? document.body;
  const isIdle = active === pressed || active.matches("body, h1") || active.getClientRects().length === 0;
  if (isIdle && !document.querySelector("dialog[open], #menu[open]")) target?.focus({ preventScroll: true });
}

/**
 * Whether the parent already holds just such elements, so that replacing them would change nothing.
 * @param {Element} parent
 * @param {Element[]} children
 */
export const hasChildren = (parent, children) =>
  children.length === parent.childElementCount && children.every((child, at) => child.isEqualNode(parent.children[at]));
