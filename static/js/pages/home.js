import "../components/shell.js";
import { Board } from "../components/board.js";
import { onSubmit } from "../components/form.js";
import { drawNotYou, guestName } from "../components/not-you.js";
import { drawHeadline } from "../components/panel.js";
import { Timer } from "../components/timer.js";
import { lineOf } from "../engine/client.js";
import { api } from "../lib/api.js";
import { codeIn } from "../lib/code.js";
import { base, byId, hasChildren, onClick, show, write } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { reviewPath } from "../lib/notation.js";
import { goTo, mount, onReturn } from "../lib/page.js";
import { Problem, asProblem, isProblem, replacing } from "../lib/problem.js";
import { followSession } from "../lib/session.js";
import { load, save } from "../lib/storage.js";
import { ALDEN, addToCount } from "../local/alden.js";
import { Match } from "../local/match.js";
import { keepForOffline } from "../local/offline.js";
import { gameCard, keptGames } from "../progress/games.js";
import { drawNextStep } from "../progress/next-step.js";
import { hasProgress } from "../progress/store.js";
import { isYourTurn, roomCard } from "../room/room-card.js";
import { tournamentCard } from "../tournament/tournament-card.js";
import { fetchUpcoming, invitationTo } from "../tournament/upcoming.js";

/**
 * @import { SeatedRoom, YourTournament } from "../lib/api.js"
 * @typedef {object} State
 * @property {import("../local/match.js").Game} [game] Not until the first move, which is what loads the engine.
 * @property {import("../lib/session.js").Who} [who]
 * @property {SeatedRoom[]} rooms
 * @property {YourTournament[]} tournaments Those that are not over, or only just.
 * @property {YourTournament} [upcoming] The next of a series that the visitor has played in, and has not joined.
 * @property {string} now The server's time when it listed them.
 * @property {boolean} [hasFailed] To list the rooms.
 */

/**
 * The first game is under way, in a position that can be won. It is drawn without the engine.
 * @type {{ line: string, board: import("../components/board.js").BoardView }}
 */
const OPENING = {
  line: "3x-a1-b2",
  board: { size: 3, marks: { a1: "x", b2: "o" }, last: "b2", playable: true, mover: "x" },
};

const REFRESH_MS = 10_000;
/** How long a finished tournament is listed, so that whoever had closed its page finds the result. */
const RESULT_MS = 12 * 3_600_000;
const LATEST_GAMES = 2;

const timer = new Timer();
const match = new Match({ changed: (game) => page.update({ game }), ended: addToCount });
let hasStarted = false;
let lastAsked = 0;
const board = new Board(byId("board"), (square) => {
  if (!hasStarted) void match.start(OPENING.line, ALDEN, "");
  hasStarted = true;
  void match.choose(square);
});
const page = mount(/** @type {State} */ ({ rooms: [], tournaments: [], now: "" }), draw);

drawWelcome();
addEventListener("pageshow", (event) => event.persisted && drawWelcome());
onClick("again", () => {
  timer.restart();
  board.offerFocus(byId("again"));
  void match.start("3x", ALDEN, t("say.new_game"));
});
onSubmit("join", async (fields) => {
  try {
    const code = codeIn(fields.code);
    const { kind } = await api("GET", `/codes/${code}`).catch(replacing("room_not_found", new Problem("wrong_code")));
    // A room that has closed is refused here, where the code can be changed.
    if (kind === "room") await api("GET", `/rooms/${code}`);
    await goTo(`/${kind === "room" ? "r" : "t"}/${code}${fields.code.match(/#seat=\w+/)?.[0] ?? ""}`);
  } catch (error) {
    if (isProblem(error, "room_closed") && error.values.next) return goTo(`/r/${error.values.next}`);
    throw isProblem(error, "no_code", "several_codes", "wrong_code", "room_closed") ? error.at("code") : error;
  }
});
followSession((who) => {
  page.update({ who, rooms: [], tournaments: [], upcoming: undefined });
  if (who !== undefined) void listRooms();
});
onReturn(listRooms);
addEventListener("leftovers-sent", listRooms);
setInterval(() => document.hidden || byId("rooms").childElementCount === 0 || listRooms(), REFRESH_MS);
onClick("retry", listRooms);
// A guest passes through this page with a code, so in a tab it waits for a move. Whoever installed the site wants it.
if (matchMedia("(display-mode: standalone)").matches) keepForOffline();

/** @param {State} state */
function draw({ game, who, rooms, tournaments, upcoming, now, hasFailed }) {
  const cards = [...tournaments.map(tournamentCard), ...rooms.map((seated) => roomCard(seated, now))];
  const result = game?.standing.result;
  board.show(game?.board ?? OPENING.board);
  drawHeadline(game?.headline ?? { text: t("turn.yours"), mark: "x", showsMark: true });
  const due = rooms.filter(isYourTurn);
  write("due", t("home.your_turn", { count: due.length }));
  byId("due", HTMLAnchorElement).href = due.length === 1 ? `${base}/r/${due[0].room.code}` : "#yours";
  const invitation = upcoming && invitationTo(upcoming);
  write("join-next", invitation?.words ?? "");
  byId("join-next", HTMLAnchorElement).href = base + (invitation?.path ?? "/");
  show({ "join-next": invitation });
  timer.setRunning(Boolean(game && !result));
  if (game) byId("review", HTMLAnchorElement).href = base + reviewPath(lineOf(game.view), { as: "x" });
  show({ review: result && result.winner !== "x" });
  show({ due: due.length > 0, against: !result, again: result, stronger: result?.winner === "x" });
  show({
    yours: who || cards.length > 0 || hasFailed || (who === null && guestName()),
    "no-rooms": !cards.length && !hasFailed,
    failed: hasFailed,
  });
  byId("friend", HTMLAnchorElement).href = base + (who === null ? "/signup?next=create" : "/create");
  drawNotYou(who, cards.length > 0);
  drawCards(cards);
}

/**
 * Puts what is a returning player's own ahead of the slogan. That is decided as the page opens, from what the device
 * remembers, so that a first game does not move the board.
 */
function drawWelcome() {
  const latest = keptGames().slice(-LATEST_GAMES).reverse();
  if (load("home", { hasRooms: false }).hasRooms) byId("welcome").before(byId("yours"));
  if (hasProgress()) drawNextStep();
  byId("latest-games").replaceChildren(...latest.map(gameCard));
  show({ welcome: hasProgress(), latest: latest.length > 0 });
}

/** @param {HTMLElement[]} cards A card that is replaced hands the focus to its successor. */
function drawCards(cards) {
  const list = byId("rooms");
  if (hasChildren(list, cards)) return;
  const focused = list.querySelector(":focus")?.getAttribute("href");
  list.replaceChildren(...cards);
  [...list.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

async function listRooms() {
  const { who } = page.state;
  const asked = ++lastAsked;
  /** @type {(path: string) => Promise<Partial<State>>} */
  const list = (path) => api("GET", path).catch((error) => asProblem(error) && {});
  const { rooms, now = page.state.now } = await list("/rooms");
  // One after the other, or each answer would give a newcomer a different guest cookie.
  const { tournaments = page.state.tournaments } = await list("/tournaments");
  const codes = tournaments.map(({ tournament }) => tournament.code);
  const next = tournaments
    .flatMap(({ tournament }) => tournament.upcoming?.code ?? [])
    .find((code) => !codes.includes(code));
  const upcoming = next ? await fetchUpcoming(next) : undefined;
  if (who !== page.state.who || asked !== lastAsked) return;
  const own = (rooms ?? page.state.rooms).filter(({ room }) => !room.tournament && !room.follows);
  page.update({
    rooms: own.sort((a, b) => Number(isYourTurn(b)) - Number(isYourTurn(a))),
    tournaments: tournaments.filter(
      ({ tournament: { status, ends_at } }) =>
        status !== "finished" || Date.parse(now) - Date.parse(ends_at ?? "") < RESULT_MS,
    ),
    upcoming,
    now,
    hasFailed: !rooms && own.length === 0,
  });
  if (rooms) save("home", { hasRooms: own.length + page.state.tournaments.length > 0 });
}
