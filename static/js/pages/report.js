import "../components/shell.js";
import { ask } from "../components/question.js";
import { api } from "../lib/api.js";
import { codeInAddress } from "../lib/code.js";
import { base, byId, onClick, show, write } from "../lib/dom.js";
import { announce, notifyProblem } from "../lib/feedback.js";
import { dateOf, t } from "../lib/i18n.js";
import { lookUp } from "../lib/look-up.js";
import { followMember } from "../lib/member.js";
import { goTo, mount, showScreen } from "../lib/page.js";
import { Problem } from "../lib/problem.js";
import { newQueue } from "../lib/queue.js";
import { boardAndClockWords, facts, titleOf } from "../lib/words.js";
import { hasPlayed, pupilsOf, timeOf, usualSize } from "../report/figures.js";
import { drawGames } from "../report/games.js";
import { JoinRows } from "../report/join-rows.js";
import { pitfallCard } from "../report/lesson.js";
import { worstPositions } from "../report/pitfalls.js";
import { drawPlayers, playerCells } from "../report/players.js";
import { keptAccuracies, review } from "../report/review.js";
import { drawSeries, seriesCells } from "../report/series.js";
import { downloadTable } from "../report/spreadsheet.js";
import { runAgain } from "../tournament/run-again.js";
import { gameCount } from "../tournament/standings.js";

/**
 * @import { Account, Series, Tournament } from "../lib/api.js"
 * @import { Report } from "../report/players.js"
 * @import { Term } from "../report/series.js"
 * @typedef {object} State
 * @property {Account} [account]
 * @property {string} [owner] The address of the account that the rest was fetched for.
 * @property {Series} [series]
 * @property {Report} [report] On this tournament.
 * @property {Term} [term] On the whole series.
 * @property {Problem} [refusal]
 */

const PITFALLS = 3;
const SERIES_TAB = "#series";

const code = codeInAddress((code) => `/t/${code}/report`);
const path = `/tournaments/${code || "-"}/series`;
const enqueue = newQueue();
const joinRows = new JoinRows(load);
/** @type {WeakSet<Report | Term>} The tables are too long to draw twice, and would lose their order. */
const drawn = new WeakSet();
const page = mount(/** @type {State} */ ({}), draw);

followMember((account) => {
  const isNew = account && account.email !== page.state.owner;
  const blank = { owner: account?.email, series: undefined, report: undefined, term: undefined, refusal: undefined };
  page.update(isNew ? { account, ...blank } : { account });
  if (isNew) void load();
});
addEventListener("hashchange", () => {
  page.update({});
  void enqueue(solve);
});
onClick("csv", () => {
  const { report, term } = page.state;
  if (term && showsSeries(page.state)) downloadTable(`series-${code}`, seriesCells(term));
  else if (report) downloadTable(`standings-${code}`, playerCells(report));
});
onClick("again", () => runAgain(tournamentsIn(page.state).at(-1)?.code ?? code).catch(notifyProblem));
onClick("delete-series", async () => {
  if (!(await ask("delete_series"))) return;
  await api("DELETE", path).then(() => goTo("/organise", "replace"), notifyProblem);
});

/** @param {State} state */
function tournamentsIn({ series }) {
  return series?.tournaments.map(({ tournament }) => tournament) ?? [];
}

/** @param {State} state */
function showsSeries(state) {
  return location.hash === SERIES_TAB && tournamentsIn(state).length > 1;
}

async function load() {
  const { owner } = page.state;
  const series = await lookUp(path, "tournament_not_found", "not_allowed");
  if (owner !== page.state.owner) return;
  if (series instanceof Problem) {
    return page.update({ refusal: series.code === "not_allowed" ? new Problem("not_organiser") : series });
  }
  page.update({ series, report: undefined, term: undefined });
  await enqueue(solve);
}

/** Works out what the chosen tab shows, unless that is known. */
async function solve() {
  const { series, report, term } = page.state;
  const all = tournamentsIn(page.state);
  const tournament = all.find((each) => each.code === code);
  const isSeries = showsSeries(page.state);
  if (!series || !tournament || (isSeries ? term : report)) return;
  const found = isSeries
    ? { term: await solveSeries(series, all) }
    : { report: { tournament, ...(await review(tournament, startProgress([tournament]))) } };
  if (series !== page.state.series) return;
  page.update(found);
  announce(t("report.done"));
}

/** @type {(series: Series, all: Tournament[]) => Promise<Term>} */
async function solveSeries({ players }, all) {
  const played = all.filter((tournament) => tournament.players.some(hasPlayed));
  const kept = played.map(keptAccuracies);
  const onGame = startProgress(played.filter((_, at) => !kept[at]));
  const lessons = [];
  for (const [at, tournament] of played.entries()) {
    lessons.push({ tournament, accuracies: kept[at] ?? (await review(tournament, onGame)).accuracies });
  }
  const size = usualSize(played.length > 0 ? played : all);
  return { lessons, size, pupils: pupilsOf(players, lessons, size) };
}

/**
 * @param {Tournament[]} tournaments
 * @returns {() => void} Counts one more of their games as done.
 */
function startProgress(tournaments) {
  const bar = byId("progress", HTMLProgressElement);
  const sides = tournaments.flatMap(({ players }) => players).reduce((sum, player) => sum + gameCount(player), 0);
  let done = 0;
  bar.removeAttribute("value");
  write("progress-count", "");
  return () => {
    done += 1;
    // A removed player's side of a game is not in the standings.
    bar.max = Math.max(Math.ceil(sides / 2), done);
    bar.value = done;
    write("progress-count", t("report.progress", { done, count: bar.max }));
  };
}

/** @param {State} state */
function draw(state) {
  const { account, report, term, refusal } = state;
  const all = tournamentsIn(state);
  const tournament = all.find((each) => each.code === code);
  showScreen(!account ? "loading" : refusal ? "refused" : tournament ? "report" : "loading");
  write("refusal", refusal?.message ?? "");
  if (!tournament) return;
  const isSeries = showsSeries(state);
  const last = all[all.length - 1];
  const isReady = isSeries ? term : report;
  const hasGames = isSeries ? term?.pupils.length : report?.reviewed.length;
  write("title", titleOf(isSeries ? last : tournament));
  write("facts", facts(dateOf(timeOf(tournament)), boardAndClockWords(tournament.rule)));
  write("series-tab", t("series.all", { count: all.filter(({ players }) => players.some(hasPlayed)).length }));
  byId("one-tab").setAttribute("aria-current", String(!isSeries));
  byId("series-tab").setAttribute("aria-current", String(isSeries));
  byId("back", HTMLAnchorElement).href = `${base}/t/${code}`;
  byId("later", HTMLAnchorElement).href = `${base}/t/${last.code}`;
  show({
    tabs: all.length > 1,
    about: !isSeries,
    again: last.status === "finished",
    later: last.status !== "finished" && last !== tournament,
    csv: isReady,
    unfinished: !isSeries && tournament.status !== "finished",
    working: !isReady,
    "no-games": isReady && !hasGames,
    one: !isSeries && report,
    lessons: hasGames,
    lists: hasGames,
    series: isSeries && term,
  });
  if (report && !drawn.has(report)) drawReport(report);
  if (term && !drawn.has(term)) {
    drawn.add(term);
    drawSeries(term);
    joinRows.show(term);
  }
}

/** @param {Report} report */
function drawReport(report) {
  const { reviewed } = report;
  const slips = reviewed.flatMap((game) => game.slips);
  drawn.add(report);
  write("summary", facts(t("report.games", { count: reviewed.length }), t("report.slips", { count: slips.length })));
  byId("pitfalls").replaceChildren(...worstPositions(slips, PITFALLS).map(pitfallCard));
  show({ "no-pitfalls": slips.length === 0 });
  drawPlayers(report);
  drawGames(reviewed);
}
