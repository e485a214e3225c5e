import { address, drawCode } from "../components/invitation.js";
import { codeInAddress } from "../lib/code.js";
import { element, show, write } from "../lib/dom.js";
import { showTrouble } from "../lib/feedback.js";
import { isolated, t } from "../lib/i18n.js";
import { mount, setTitle, showScreen } from "../lib/page.js";
import { facts, titleOf } from "../lib/words.js";
import { showCountdown } from "../tournament/countdown.js";
import { Feed } from "../tournament/feed.js";
import { LeaderBoards } from "../tournament/leader-boards.js";
import { belowPodium, drawPodium, winnerWords } from "../tournament/podium.js";
import { drawNames, drawRows } from "../tournament/standings.js";
import { goneWords } from "../tournament/words.js";

/**
 * @import { Entrant, Tournament } from "../lib/api.js"
 * @import { Problem } from "../lib/problem.js"
 * @typedef {{ tournament?: Tournament, trouble?: Problem, ended?: Problem }} State
 */

const LEADERS = 8;
/** More could not be read from the back of a room, so the earliest make way. */
const MOST_NAMES = 60;
const SCREENS = { waiting: "arrivals", playing: "play", finishing: "play", finished: "podium" };

const boards = new LeaderBoards();
const feed = new Feed(
  codeInAddress((code) => `/t/${code}/screen`),
  {
    state: ({ tournament }) => page.update({ tournament, ended: undefined }),
    link: (trouble) => page.update({ trouble }),
    ended: (ended) => page.update({ ended, tournament: undefined, trouble: undefined }),
  },
);
const page = mount(/** @type {State} */ ({}), draw);

feed.watchOnly();
void feed.look();

/** @param {State} state */
function draw({ tournament, trouble, ended }) {
  const screen = ended ? "gone" : tournament ? SCREENS[tournament.status] : "loading";
  showScreen(screen);
  document.body.dataset.shows = screen;
  show({ top: tournament });
  if (screen !== "loading") showTrouble(trouble?.message ?? "");
  write("gone-title", ended ? goneWords(ended) : "");
  write("gone-detail", ended?.message ?? "");
  feed.setWanted(Boolean(tournament));
  boards.show(screen === "play" ? tournament : undefined);
  if (ended) setTitle(goneWords(ended));
  if (!tournament) return;

  const { players } = tournament;
  drawTop(tournament);
  if (screen === "arrivals") {
    document.body.style.setProperty("--count", String(Math.min(players.length, MOST_NAMES)));
    drawNames("names", players.slice(-MOST_NAMES), null);
    show({ nobody: players.length === 0 });
  } else if (screen === "play") {
    drawRows("leaders", players.slice(0, LEADERS), null, (player) => [formOf(player), player.points]);
  } else {
    const others = belowPodium(tournament).slice(0, LEADERS - 1);
    write("winner", winnerWords(tournament));
    drawPodium(tournament);
    drawRows("others", others, null, ({ points }) => [points]);
    show({ "others-table": others.length > 0 });
  }
}

/** @param {Tournament} tournament */
function drawTop(tournament) {
  const { code, status, locked, paused_at, player_count } = tournament;
  const isOpen = !locked && (status === "waiting" || status === "playing");
  setTitle(titleOf(tournament));
  drawCode(code, `/t/${code}`);
  write("where", t("screen.where", { address: isolated(address) }));
  write("shut", status === "finishing" ? t("screen.last_games") : status === "finished" ? "" : t("screen.locked"));
  write("about", facts(titleOf(tournament), t("screen.players", { count: player_count })));
  show({ invitation: isOpen, shut: !isOpen, paused: paused_at, countdown: status !== "finished" });
  showCountdown(tournament);
}

/** @param {Entrant} player */
function formOf({ details }) {
  const results = (details?.form ?? []).map((result) => element("i", { class: result }, t(`screen.form.${result}`)));
  return element("span", { class: "form" }, ...results.flatMap((result) => [result, " "]));
}
