import { t } from "../lib/i18n.js";

/** @typedef {(typeof OPPONENTS)[number]} Level */

/** From the weakest. */
export const LEVELS = /** @type {const} */ (["easy", "medium", "hard", "perfect"]);
/** Alden plays only 3×3. */
export const OPPONENTS = /** @type {const} */ (["alden", ...LEVELS]);

/** @param {Level} level */
export const levelWords = (level) => (level === "alden" ? t("alden.name") : t(`level.${level}`));
