import { base, element } from "../lib/dom.js";

/**
 * An item of a `.list`: a link to one of our pages, with a line of detail under its title.
 * @param {string} path
 * @param {string} title
 * @param {string} detail
 */
export function listLink(path, title, detail) {
  const link = element("a", { href: base + path }, element("strong", {}, title), " ", element("span", {}, detail));
  return element("li", {}, link);
}
