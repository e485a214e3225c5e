// One tournament's table. Each player's row opens to their mistakes.

import { explain } from "../coach/frames.js";
import { engine } from "../engine/client.js";
import { base, element } from "../lib/dom.js";
import { percent, t } from "../lib/i18n.js";
import { moverOf, notation, other, reviewPath } from "../lib/notation.js";
import { nameOf, namesOf } from "../lib/words.js";
import { hasPlayed, shareOf, timeOf, wholePercent } from "./figures.js";
import { loses, missesWin } from "./review.js";
import { drawTable } from "./table.js";

/**
 * @import { Entrant, Tournament } from "../lib/api.js"
 * @import { Accuracies, Reviewed, Slip } from "./review.js"
 * @typedef {Entrant & { slips: Slip[], accuracy: Accuracies[string] }} Row
 * @typedef {import("./table.js").Column<Row>} Column
 * @typedef {{ tournament: Tournament, reviewed: Reviewed[], accuracies: Accuracies }} Report
 */

/** @type {Column} */
const RANK = { title: t("standings.rank"), value: (row) => (hasPlayed(row) ? row.rank : undefined), ascends: true };
/** @type {Column} */
const ACCURACY = {
  title: t("report.accuracy"),
  value: ({ accuracy }) => wholePercent(accuracy),
  cell: ({ accuracy }) => (accuracy?.choices ? percent(shareOf(accuracy) ?? 0) : "–"),
};
/** @type {Column[]} */
const COLUMNS = [
  RANK,
  { title: t("standings.name"), value: ({ name }) => name, cell: opener, ascends: true, namesRow: true },
  { title: t("standings.points"), value: ({ points }) => points },
  ACCURACY,
  { title: t("standings.wins"), value: ({ wins }) => wins },
  { title: t("standings.draws"), value: ({ draws }) => draws },
  { title: t("standings.losses"), value: ({ losses }) => losses },
  { title: t("report.missed_wins"), value: ({ slips }) => slips.filter(missesWin).length },
  { title: t("report.losing_moves"), value: ({ slips }) => slips.filter(loses).length },
];

/** @param {Report} report */
export const drawPlayers = (report) => drawTable("players", COLUMNS, rowsOf(report), RANK);

/**
 * The table for a spreadsheet.
 * @param {Report} report
 */
export function playerCells(report) {
  const date = new Date(timeOf(report.tournament));
  const headings = COLUMNS.map((column) => (column === ACCURACY ? `${column.title} (%)` : column.title));
  const rows = rowsOf(report).map((row) => [...COLUMNS.map(({ value }) => value?.(row)), date]);
  return [[...headings, t("report.date")], ...rows];
}

/** @type {(report: Report) => Row[]} */
function rowsOf({ tournament, reviewed, accuracies }) {
  const rows = new Map(
    tournament.players.map((player) => [
      player.id,
      /** @type {Row} */ ({ ...player, slips: [], accuracy: accuracies[player.id] }),
    ]),
  );
  for (const slip of reviewed.flatMap(({ slips }) => slips)) rows.get(slip.player ?? "")?.slips.push(slip);
  return [...rows.values()];
}

/** @param {Row} row The list is made when it is first opened, since a report may have thousands of mistakes. */
function opener(row) {
  const button = element("button", { type: "button", class: "opener", "aria-expanded": "false" }, nameOf(row));
  const cell = element("td", { colspan: String(COLUMNS.length) });
  const details = element("tr", { class: "mistakes" }, cell);
  const fill = async () => {
    const items = await Promise.all(row.slips.map(slipItem));
    const none = element("p", {}, t(hasPlayed(row) ? "report.flawless" : "podium.no_games"));
    cell.append(items.length > 0 ? element("ul", {}, ...items) : none);
  };
  button.addEventListener("click", fill, { once: true });
  button.addEventListener("click", () => {
    if (details.isConnected) details.remove();
    else button.closest("tbody")?.append(details);
    button.setAttribute("aria-expanded", String(details.isConnected));
  });
  return button;
}

/** @param {Slip} slip */
async function slipItem({ game, ply }) {
  const mistake = await engine.explain(notation({ ...game, moves: game.moves.slice(0, ply + 1) }));
  const [why] = mistake ? await explain(mistake) : [];
  const values = { name: namesOf(game)[other(moverOf(game.first, ply))], move: ply + 1, square: game.moves[ply] };
  const link = element("a", { href: base + reviewPath(notation(game), { move: ply + 1 }) }, t("report.slip", values));
  return element("li", {}, link, " ", why.words);
}
