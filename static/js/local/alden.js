// Alden, whom the home page and his own page share, and the count of games against him.

import { t } from "../lib/i18n.js";
import { load, save } from "../lib/storage.js";
import { keepGame } from "../progress/games.js";

export const NO_GAMES = { x: 0, o: 0, draw: 0 };

/** @type {import("./match.js").Computer} */
export const ALDEN = { mark: "o", level: "alden", name: t("alden.name") };

export const loadCount = () => load("alden", NO_GAMES);

/**
 * The count is read afresh, because another tab may have added to it.
 * @param {keyof typeof NO_GAMES} result
 * @param {import("../engine/client.js").View} view
 */
export function addToCount(result, view) {
  save("alden", { [result]: loadCount()[result] + 1 });
  keepGame(view, "x", "alden", result);
}
