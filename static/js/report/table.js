// A table that is sorted by pressing a column's heading.

import { byId, element } from "../lib/dom.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number | undefined} [value] What it is sorted by. Rows with none come last.
 * @property {(row: Row) => string | HTMLElement} [cell] What is shown, if that is not the value.
 * @property {boolean} [ascends] Whether the least comes first.
 * @property {boolean} [namesRow]
 */

const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

/**
 * Each row is a `tbody` of its own, so that whatever is opened below it moves with it.
 * @template Row
 * @param {string} id
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {Column<Row>} sortedBy
 */
export function drawTable(id, columns, rows, sortedBy) {
  const table = byId(id, HTMLTableElement);
  const bodies = rows.map((row) => {
    return { row, body: element("tbody", {}, element("tr", {}, ...columns.map((column) => cellOf(column, row)))) };
  });
  const headings = columns.map((column) => {
    if (!column.value) return element("th", { scope: "col" }, column.title);
    const button = element("button", { type: "button" }, column.title);
    button.addEventListener("click", () => sort(column));
    return element("th", { scope: "col", class: column.namesRow ? "row-name" : "" }, button);
  });

  /** @param {Column<Row>} column If the table is sorted by it already, the order is reversed. */
  function sort(column) {
    const heading = headings[columns.indexOf(column)];
    const before = heading.getAttribute("aria-sort");
    const ascends = before ? before === "descending" : Boolean(column.ascends);
    for (const each of headings) each.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");
    const sorted = [...bodies].sort((a, b) => compare(column.value?.(a.row), column.value?.(b.row), ascends));
    table.append(...sorted.map(({ body }) => body));
  }

  table.replaceChildren(element("thead", {}, element("tr", {}, ...headings)));
  sort(sortedBy);
}

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Row} row
 */
function cellOf({ value, cell, namesRow }, row) {
  const content = cell?.(row) ?? String(value?.(row) ?? "–");
  return namesRow ? element("th", { scope: "row", class: "row-name" }, content) : element("td", {}, content);
}

/** @type {(a: string | number | undefined, b: string | number | undefined, ascends: boolean) => number} */
function compare(a, b, ascends) {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  const order = typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
  return ascends ? order : -order;
}
