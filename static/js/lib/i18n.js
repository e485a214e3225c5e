// The page's language. Its catalogue from `static/locales/` comes as scripts that run before any module.

/**
 * @typedef {keyof typeof import("../../locales/en.json")} Entry
 * @typedef {Exclude<Entry, `${string}_${"one" | "other"}`> | Plural<Entry>} Key
 * @typedef {Record<string, string | number>} Values
 */
/**
 * @template T
 * @typedef {T extends `${infer Stem}_other` ? Stem : never} Plural
 */

const { catalogue } = /** @type {typeof window & { catalogue: Record<string, string> }} */ (window);
const { lang } = document.documentElement;
const UNITS = /** @type {const} */ ([
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
]);
/** The digits of the board, the score and the clock, in every language. */
const DIGITS = "-u-nu-latn";
const plurals = new Intl.PluralRules(lang);

/**
 * A message with its named values filled in. `count` chooses the plural form.
 * @param {Key} key
 * @param {Values} [values]
 */
export function t(key, values = {}) {
  const form = plurals.select(Number(values.count));
  // A language that is still being translated may lack some of its forms.
  const message = catalogue[key] ?? catalogue[`${key}_${form}`] ?? catalogue[`${key}_other`];
  return message.replace(/{{(\w+)}}/g, (_, name) => String(values[name]));
}

/**
 * @param {string} key
 * @returns {key is Key}
 */
export const isKey = (key) => key in catalogue || `${key}_other` in catalogue;

/**
 * Marks a name, code or address, so that it is never translated and cannot turn the sentence around it.
 * @param {string} text
 */
export const isolated = (text) => `\u2068${text}\u2069`;

/** @param {string[]} items */
export const listOf = (items) => new Intl.ListFormat(lang, { type: "unit", style: "short" }).format(items);

/**
 * Such as "a2 and e2", or "a2 or e2".
 * @param {string[]} items
 * @param {"conjunction" | "disjunction"} [type]
 */
export const sentenceList = (items, type = "conjunction") =>
  isolated(new Intl.ListFormat(lang, { type }).format(items));

/** @param {number} share From 0 to 1. */
export const percent = (share) => share.toLocaleString(lang + DIGITS, { style: "percent" });

/**
 * @param {number} day Counted in UTC from 1 January 1970.
 * @param {"narrow" | "long"} weekday
 */
export const weekdayOf = (day, weekday) =>
  isolated(new Date(day * 86_400_000).toLocaleDateString(lang, { weekday, timeZone: "UTC" }));

/**
 * In the page's language, but in the order of the browser's region.
 * @param {string} time
 * @param {Intl.DateTimeFormatOptions} [form]
 */
export function dateOf(time, form = { dateStyle: "medium", timeStyle: "short" }) {
  const locale = navigator.languages.find((each) => each.startsWith(`${lang}-`)) ?? lang;
  return isolated(new Date(time).toLocaleString(locale + DIGITS, form));
}

/**
 * Such as "3 hours ago", or "in 2 days".
 * @param {number} ms From now.
 */
export function relativeTime(ms) {
  const [unit, length] = UNITS.find(([, length]) => Math.abs(ms) >= length) ?? UNITS[2];
  return isolated(new Intl.RelativeTimeFormat(lang + DIGITS).format(Math.trunc(ms / length) || Math.sign(ms), unit));
}
