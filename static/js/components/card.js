import { base, element } from "../lib/dom.js";
import { picture } from "./pen.js";

/**
 * An item of a `.cards` list: a small board that links to one of our pages.
 * @param {{ path: string, scene: import("./pen.js").Scene, title: string, badge?: string, lines: string[],
 *   warning?: string }} card
 */
export function card({ path, scene, title, badge, lines, warning }) {
  const parts = [
    element("strong", {}, title),
    ...(badge ? [element("span", { class: "badge" }, badge)] : []),
    ...lines.filter(Boolean).map((line) => element("small", {}, line)),
    ...(warning ? [element("small", { class: "error" }, warning)] : []),
  ];
  const words = element("span", {}, ...parts.flatMap((part) => [part, " "]));
  return element("li", {}, element("a", { href: base + path }, picture(scene), words));
}
