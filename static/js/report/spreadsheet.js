// A table as a file for a spreadsheet.

import { element } from "../lib/dom.js";

/** @typedef {string | number | Date | undefined} Cell */

/** The starts of the months' names, and the words for true and false, in our languages that use Latin letters. */
const DATE = /^(jan|ene|feb|m[aä]r|a[pb]r|ma[iy]|ju[nl]|a[ug]|sep|o[ck]t|nov|d[ei][cz])\p{L}*\W*\d/iu;
const TRUTH = /^(true|false|wahr|falsch|verdadero|falso)$/i;

/**
 * Downloads UTF-16 text with tabs between the cells. That opens in columns whatever the spreadsheet's language, whereas
 * commas and semicolons each work only in some.
 * @param {string} name
 * @param {Cell[][]} rows
 */
export function downloadTable(name, rows) {
  const text = `\ufeff${rows.map((row) => `${row.map(encode).join("\t")}\r\n`).join("")}`;
  const units = Uint16Array.from(text.split(""), (unit) => unit.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([units], { type: "text/csv; charset=utf-16le" }));
  element("a", { href, download: `${name}.csv` }).click();
}

/** @param {Date} date Gives its day by the device's own calendar, such as 2027-01-08. */
export const isoDay = (date) => new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** @param {Cell} cell Text that would be read as a formula or a value gets an apostrophe before it. */
function encode(cell) {
  if (cell instanceof Date) return isoDay(cell);
  if (typeof cell !== "string") return String(cell ?? "");
  const isPlain = /^(\p{L}|$)/u.test(cell) && !DATE.test(cell) && !TRUTH.test(cell);
  return `"${isPlain ? "" : "'"}${cell.replaceAll('"', '""')}"`;
}
