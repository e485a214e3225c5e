// The board's drawings. Each fills a box of 100 by 100.

import { placeOf, squareName } from "../lib/notation.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @typedef {{ size: number, winLength?: number, marks: Record<string, Mark>, last?: string, line?: string[] }} Scene
 * @typedef {{ mark: Mark, square: string, line: string[] }} Threat A line that needs only that square.
 */

const STROKES = {
  x: ["M25 24Q48 47 76 77", "M75 23Q51 50 24 76"],
  o: ["M55 22C36 19 21 33 22 52S37 79 52 78 79 65 78 48 64 22 44 25"],
};
/** Across and down. */
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [-1, 1],
];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {SVGElement[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @type {(name: string, ...children: SVGElement[]) => SVGElement} */
const drawing = (name, ...children) =>
  shape("svg", { class: `pen ${name}`, viewBox: "0 0 100 100", "aria-hidden": "true" }, ...children);

/** @type {(d: string) => SVGElement} */
const path = (d) => shape("path", { d, pathLength: 1 });

/**
 * A mark leans a little, and differently on each square, as one drawn by hand does.
 * @param {Mark | undefined} mark
 */
export function markDrawing(mark, square = "a1") {
  const [column, row] = placeOf(square);
  const lean = ((column * 3 + row * 5 + 3) % 7) * 2 - 6;
  const strokes = shape("g", { transform: `rotate(${lean} 50 50)` }, ...(mark ? STROKES[mark] : []).map(path));
  return drawing(mark ? `mark ink-${mark}` : "mark", strokes);
}

/** @param {number} size */
export function ruling(size) {
  const strokes = Array.from({ length: size - 1 }, (_, index) => {
    const at = (100 * (index + 1)) / size;
    const bend = index % 2 ? 0.7 : -0.7;
    return [`M${at} 1Q${at + bend} 50 ${at} 99`, `M1 ${at}Q50 ${at - bend} 99 ${at}`];
  });
  return drawing("ruling", ...strokes.flat().map(path));
}

/**
 * A highlighter's stroke through each straight run of a winning length among the line's squares.
 * @param {Scene} scene
 */
export function highlighter({ size, winLength = size, line = [] }) {
  /** @type {(column: number, row: number) => boolean} */
  const has = (column, row) => line.includes(squareName(column, row));
  /** @type {(place: number) => number} */
  const centre = (place) => (100 * (place + 0.5)) / size;
  const paths = [];
  for (const [column, row] of line.map(placeOf)) {
    for (const [across, down] of DIRECTIONS) {
      let run = 1;
      while (has(column + run * across, row + run * down)) run += 1;
      if (run < winLength || has(column - across, row - down)) continue;
      const ends = [0, run - 1].map((step) => `${centre(column + step * across)} ${centre(row + step * down)}`);
      paths.push(path(`M${ends.join("L")}`));
    }
  }
  return drawing("highlighter", shape("g", { "stroke-width": 86 / size }, ...paths));
}

/**
 * A dotted stroke along each threat. They lie a little apart, so that two in one row can both be seen.
 * @param {number} size
 * @param {Threat[]} threats
 */
export function threatStrokes(size, threats) {
  const strokes = threats.map(({ mark, line }, index) => {
    const [from, to] = [line[0], line[line.length - 1]].map(placeOf);
    const shift = threats.length > 1 ? (index % 2 ? 0.12 : -0.12) : 0;
    const [across, down] = from[1] === to[1] ? [0, shift] : [shift, 0];
    const ends = [from, to].map(([x, y]) => `${(100 * (x + 0.5 + across)) / size} ${(100 * (y + 0.5 + down)) / size}`);
    return shape("path", { class: `ink-${mark}`, d: `M${ends.join("L")}` });
  });
  return drawing("threats", ...strokes);
}

/**
 * A board to look at, and not to play on.
 * @param {Scene} scene
 */
export function picture(scene) {
  const { size, marks, last, line = [] } = scene;
  const squares = Object.entries(marks).map(([square, mark]) => {
    const [x, y] = placeOf(square).map((place) => (100 * place) / size);
    const halo = square === last && !line.length ? [shape("circle", { class: "halo", cx: 50, cy: 50, r: 43 })] : [];
    const attributes = {
      class: line.includes(square) ? "winning" : "",
      transform: `translate(${x} ${y}) scale(${1 / size})`,
    };
    return shape("g", attributes, ...halo, markDrawing(mark, square));
  });
  return drawing(line.length ? "picture won" : "picture", highlighter(scene), ruling(size), ...squares);
}

/**
 * A few marks, for a picture of a board of this size.
 * @param {number} size
 * @returns {Scene}
 */
export const sampleScene = (size) => ({ size, marks: { b2: "x", a1: "o", c3: "x", c2: "o" }, last: "c2" });
