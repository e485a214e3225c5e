// The board's drawings. Each fills a box of 100 by 100.

const MARKS = {
  x: ["M25 24Q48 47 76 77", "M75 23Q51 50 24 76"],
  o: ["M55 22C36 19 21 33 22 52S37 79 52 78 79 65 78 48 64 22 44 25"],
};

/**
 * @param {string} name Its class.
 * @param {string[]} paths
 */
export function drawing(name, paths) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", name);
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("aria-hidden", "true");
  for (const shape of paths) {
    const path = svg.appendChild(document.createElementNS(namespace, "path"));
    path.setAttribute("d", shape);
    path.setAttribute("pathLength", "1");
  }
  return svg;
}

/** @param {"x" | "o" | undefined} mark */
export const markDrawing = (mark) => drawing("mark", mark ? MARKS[mark] : []);

/** @param {number} size */
export function ruling(size) {
  const strokes = Array.from({ length: size - 1 }, (_, index) => {
    const [at, bend] = [(100 * (index + 1)) / size, index % 2 ? 0.7 : -0.7];
    return [`M${at} 2Q${at + bend} 50 ${at} 98`, `M2 ${at}Q50 ${at - bend} 98 ${at}`];
  });
  return drawing("ruling", strokes.flat());
}

/**
 * A stroke through each straight run of `length` or more among the squares.
 * @param {number} size
 * @param {number} length
 * @param {string[]} squares
 */
export function strokesThrough(size, length, squares) {
  /** @type {(column: number, row: number) => boolean} */
  const has = (column, row) => squares.includes(squareName(column, row));
  /** @type {(place: number) => number} */
  const centre = (place) => (100 * (place + 0.5)) / size;
  const paths = [];
  for (const square of squares) {
    const [column, row] = [square.charCodeAt(0) - 97, Number(square[1]) - 1];
    for (const [across, down] of [
      [1, 0],
      [0, 1],
      [1, 1],
      [-1, 1],
    ]) {
      let run = 1;
      while (has(column + run * across, row + run * down)) run += 1;
      if (run < length || has(column - across, row - down)) continue;
      const ends = [-0.35, run - 0.65].map((step) => `${centre(column + step * across)} ${centre(row + step * down)}`);
      paths.push(`M${ends.join("L")}`);
    }
  }
  return drawing("strokes", paths);
}

/** @type {(column: number, row: number) => string} */
export const squareName = (column, row) => `${String.fromCharCode(97 + column)}${row + 1}`;
