import "../components/shell.js";
import { codeInAddress } from "../lib/code.js";
import { base, byId, onClick, show, write } from "../lib/dom.js";
import { announce } from "../lib/feedback.js";
import { dateOf, isolated, t } from "../lib/i18n.js";
import { lookUp } from "../lib/look-up.js";
import { followMember } from "../lib/member.js";
import { mount, showScreen } from "../lib/page.js";
import { Problem } from "../lib/problem.js";
import { boardAndClockWords, facts } from "../lib/words.js";
import { pitfallCard } from "../report/lesson.js";
import { gameCard, playerDetails } from "../report/lists.js";
import { worstPositions } from "../report/pitfalls.js";
import { fetchGames, review } from "../report/review.js";
import { drawRows } from "../tournament/standings.js";

/**
 * @import { Account, Tournament } from "../lib/api.js"
 * @import { Reviewed } from "../report/review.js"
 * @typedef {object} State
 * @property {Account} [account]
 * @property {string} [owner] The address of the account that the rest was fetched for.
 * @property {Tournament} [tournament]
 * @property {Reviewed[]} [reviewed]
 * @property {Problem} [refusal]
 */

const PITFALLS = 3;
const GAMES_AT_A_TIME = 24;

const code = codeInAddress((code) => `/t/${code}/report`);
const path = `/tournaments/${code || "-"}`;
/** @type {Reviewed[] | undefined} What the lists hold. They are too long to draw twice, and would lose their places. */
let listed;
const page = mount(/** @type {State} */ ({}), draw);

followMember((account) => {
  const isNew = account && account.email !== page.state.owner;
  const blank = { owner: account?.email, tournament: undefined, reviewed: undefined, refusal: undefined };
  page.update(isNew ? { account, ...blank } : { account });
  if (isNew) void load(account.email);
});
onClick("more-games", () => addGames()?.querySelector("a")?.focus());

/** @param {string} owner */
async function load(owner) {
  /** @param {Partial<State>} changes */
  const update = (changes) => owner === page.state.owner && page.update(changes);
  const current = await lookUp(path, "tournament_not_found", "tournament_ended");
  if (current instanceof Problem && current.code !== "tournament_ended") return update({ refusal: current });
  if (!current.you?.organiser) return update({ refusal: new Problem("not_organiser") });
  update({ tournament: current.tournament });

  const games = await fetchGames(path);
  const bar = byId("progress", HTMLProgressElement);
  bar.max = games.length;
  const reviewed = await review(games, (done) => {
    bar.value = done;
    write("progress-count", t("report.progress", { done, count: games.length }));
  });
  update({ reviewed });
  announce(t("report.done"));
}

/** @param {State} state */
function draw({ account, tournament, reviewed, refusal }) {
  showScreen(!account ? "loading" : refusal ? "refused" : tournament ? "report" : "loading");
  write("refusal", refusal?.message ?? "");
  if (!tournament) return;
  const { title, status, rule, players, ends_at, created_at } = tournament;
  write("title", t("report.heading", { title: isolated(title) }));
  write("facts", facts(dateOf(ends_at ?? created_at), boardAndClockWords(rule)));
  byId("back", HTMLAnchorElement).href = `${base}/t/${code}`;
  byId("csv", HTMLAnchorElement).href = `${base}/api/v1${path}/standings.csv`;
  drawRows("standings", players, null, ({ points, wins, draws, losses }) => [points, wins, draws, losses]);
  show({
    unfinished: status !== "finished",
    working: !reviewed,
    "no-games": reviewed?.length === 0,
    lessons: reviewed?.length,
    lists: reviewed?.length,
  });
  if (reviewed && reviewed !== listed) drawLists(tournament, (listed = reviewed));
}

/**
 * @param {Tournament} tournament
 * @param {Reviewed[]} reviewed
 */
function drawLists({ players }, reviewed) {
  const slips = reviewed.flatMap((game) => game.slips);
  const byPlayer = new Map(players.map(({ id }) => [id, /** @type {typeof slips} */ ([])]));
  for (const slip of slips) byPlayer.get(slip.player ?? "")?.push(slip);

  write("summary", facts(t("report.games", { count: reviewed.length }), t("report.slips", { count: slips.length })));
  byId("pitfalls").replaceChildren(...worstPositions(slips, PITFALLS).map(pitfallCard));
  show({ "no-pitfalls": slips.length === 0 });
  byId("players").replaceChildren(...players.map((player) => playerDetails(player, byPlayer.get(player.id) ?? [])));
  byId("report-games").replaceChildren();
  addGames();
}

/** Lists some more games, and gives the first of them. */
function addGames() {
  const list = byId("report-games");
  const games = listed ?? [];
  const cards = games.slice(list.childElementCount, list.childElementCount + GAMES_AT_A_TIME).map(gameCard);
  list.append(...cards);
  show({ "more-games": list.childElementCount < games.length });
  return cards.at(0);
}
