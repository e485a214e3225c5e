// The report on a whole series: three headline figures, and a row for each player.

import { base, byId, element, write } from "../lib/dom.js";
import { dateOf, isolated, listOf, percent, t } from "../lib/i18n.js";
import { hasPlayed, onBoard, pooled, shareOf, timeOf, trendOf, wholePercent } from "./figures.js";
import { isoDay } from "./spreadsheet.js";
import { drawTable } from "./table.js";

/**
 * @import { Lesson, Pupil } from "./figures.js"
 * @import { Column } from "./table.js"
 * @typedef {{ lessons: Lesson[], pupils: Pupil[], size: number }} Term `size` is the board on which change is measured.
 */

const SVG = "http://www.w3.org/2000/svg";
const PLOT = { width: 120, height: 32 };
const NAMES_IN_A_HEADLINE = 3;

/** @param {Term} term */
export function drawSeries(term) {
  const { lessons, pupils, size } = term;
  /** @type {Column<Pupil>} */
  const change = { title: t("series.change"), value: (pupil) => pupil.change, cell: changeOf };
  /** @type {Column<Pupil>} */
  const points = { title: t("standings.points"), value: (pupil) => pupil.points };
  /** @type {Column<Pupil>[]} */
  const columns = [
    {
      title: t("standings.name"),
      value: ({ name }) => name,
      cell: ({ name }) => isolated(name),
      ascends: true,
      namesRow: true,
    },
    change,
    points,
    { title: t("report.accuracy"), cell: ({ accuracies }) => plot(onBoard(lessons, size, accuracies).map(shareOf)) },
    ...lessons.map((lesson, at) => ({
      title: dayWords(lesson, term),
      value: (/** @type {Pupil} */ pupil) => shareOf(pupil.accuracies[at]),
      cell: (/** @type {Pupil} */ pupil) => shaded(shareOf(pupil.accuracies[at])),
    })),
  ];
  drawHeadlines(term);
  drawTable("series-table", columns, pupils, pupils.some((pupil) => pupil.change !== undefined) ? change : points);
  write("series-method", t("series.method", { size }));
  const links = lessons.map((lesson) => {
    return element("a", { href: `${base}/t/${lesson.tournament.code}/report` }, dayWords(lesson, term));
  });
  byId("series-reports").replaceChildren(...links);
}

/**
 * The table for a spreadsheet, with each tournament's points too.
 * @param {Term} term
 */
export function seriesCells({ lessons, pupils }) {
  const headings = lessons.flatMap((lesson) => {
    const values = { date: dayOf(lesson), size: lesson.tournament.rule.size };
    return [t("series.accuracy_on", values), t("series.points_on", values)];
  });
  const rows = pupils.map(({ name, change, points, entries, accuracies }) => {
    const days = entries.flatMap((entry, at) => [
      wholePercent(accuracies[at]),
      hasPlayed(entry) ? entry?.points : undefined,
    ]);
    return [name, change, points, ...days];
  });
  return [[t("standings.name"), t("series.change"), t("standings.points"), ...headings], ...rows];
}

/** @param {Term} term */
function drawHeadlines({ lessons, pupils, size }) {
  const all = onBoard(lessons, size, lessons).map(({ accuracies }) => pooled(Object.values(accuracies)));
  const trend = trendOf(all);
  const overall = shareOf(pooled(all));
  const figure = overall === undefined ? "–" : percent(overall);
  write(
    "class-accuracy",
    trend ? t("series.trend", { before: percent(trend.before), after: percent(trend.after) }) : figure,
  );
  write("class-detail", t(trend ? "series.class_trend" : "series.class", { size }));
  write(
    "most-improved",
    leaders(pupils, (pupil) => pupil.change ?? 0),
  );
  write("improved-detail", t(trend ? "series.improved" : "series.too_soon"));
  write(
    "most-points",
    leaders(pupils, (pupil) => pupil.points),
  );
}

/**
 * Those with the highest score, if that is above zero.
 * @param {Pupil[]} pupils
 * @param {(pupil: Pupil) => number} score
 */
function leaders(pupils, score) {
  const best = Math.max(1, ...pupils.map(score));
  const names = pupils.filter((pupil) => score(pupil) === best).map(({ name }) => isolated(name));
  const shown = names.length > NAMES_IN_A_HEADLINE ? [...names.slice(0, NAMES_IN_A_HEADLINE), "…"] : names;
  return listOf(shown) || "–";
}

/** @param {Lesson} lesson */
const dayOf = ({ tournament }) => isoDay(new Date(timeOf(tournament)));

/** @type {(lesson: Lesson, term: Term) => string} With the time if another was on that day, and an unusual board. */
function dayWords(lesson, { lessons, size: usualSize }) {
  const sharesDay = lessons.some((other) => other !== lesson && dayOf(other) === dayOf(lesson));
  const time = sharesDay ? /** @type {const} */ ({ hour: "numeric", minute: "2-digit" }) : {};
  const day = dateOf(timeOf(lesson.tournament), { day: "numeric", month: "short", ...time });
  const { size } = lesson.tournament.rule;
  return size === usualSize ? day : `${day} (${size}×${size})`;
}

/** @param {Pupil} pupil */
function changeOf({ change }) {
  if (change === undefined) return "–";
  const words = change > 0 ? `+${change}` : String(change).replace("-", "−");
  return element("b", { class: change > 0 ? "better" : "", dir: "ltr" }, words);
}

/** @param {number | undefined} share */
function shaded(share) {
  if (share === undefined) return "–";
  const cell = element("span", { class: "shaded" }, percent(share));
  cell.style.setProperty("--share", String(share));
  return cell;
}

/** @param {(number | undefined)[]} shares From 0 to 1. The same figures are in the row as text. */
function plot(shares) {
  const step = PLOT.width / Math.max(shares.length - 1, 1);
  const points = shares.flatMap((share, at) =>
    share === undefined ? [] : `${at * step} ${(1 - share) * PLOT.height}`,
  );
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", `0 0 ${PLOT.width} ${PLOT.height}`);
  // The second path has no length, so it is a dot on the last point.
  for (const outline of points.length > 0 ? [`M${points.join("L")}`, `M${points.at(-1)}h0`] : []) {
    svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", outline);
  }
  return element("span", { class: "plot pen ink-x", "aria-hidden": "true" }, svg);
}
