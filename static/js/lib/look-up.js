// What a page's address names: a room, a tournament or a game.

import { api } from "./api.js";
import { keepTrying } from "./feedback.js";
import { isProblem } from "./problem.js";

/**
 * Keeps trying to get `path`. If it is unreadable, or refused with one of `codes`, this gives that problem.
 * @param {string} path
 * @param {string[]} codes
 * @returns {Promise<any>}
 */
export function lookUp(path, ...codes) {
  return keepTrying(() =>
    api("GET", path).catch((error) => {
      if (isProblem(error, "unreadable", ...codes)) return error;
      throw error;
    }),
  );
}
