import "../components/shell.js";
import { clearMessages, onSubmit } from "../components/form.js";
import { onForgetting, suggestName } from "../components/not-you.js";
import { ask } from "../components/question.js";
import { codeInAddress, seatTokenInAddress } from "../lib/code.js";
import { byId, onClick } from "../lib/dom.js";
import { announce, notifyProblem, showTrouble } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { mount, onReturn, setTitle, showScreen } from "../lib/page.js";
import { Problem, isProblem, replacing } from "../lib/problem.js";
import { followSession, recheckSession, takeSeat } from "../lib/session.js";
import { save } from "../lib/storage.js";
import { headline, nameOf, titleOf } from "../lib/words.js";
import { showSending } from "../room/moves.js";
import { standingOf } from "../room/seats.js";
import { showCountdown } from "../tournament/countdown.js";
import { Feed } from "../tournament/feed.js";
import { Games } from "../tournament/game.js";
import { drawJoinForm, drawEnd, drawGone, drawLobby } from "../tournament/screens.js";
import { gameCount, ownRow } from "../tournament/standings.js";
import { screenOf } from "../tournament/state.js";
import { RoomView } from "../tournament/room-view.js";
import { JOIN_AT_ONCE, fetchUpcoming } from "../tournament/upcoming.js";
import { newsOf, waitWords } from "../tournament/words.js";

/**
 * @import { YourTournament } from "../lib/api.js"
 * @import { TournamentState } from "../tournament/state.js"
 */

/** Someone who is kept out has no connection, so they ask this often whether that has changed. */
const RECHECK_MS = 4_000;

const games = new Games((game) => update({ game }));
const roomView = new RoomView((command) => games.send(command));
const feed = new Feed(
  codeInAddress((code) => `/t/${code}`),
  {
    state: receive,
    link: (trouble) => update({ trouble }),
    ended: (ended) => {
      update({ ended });
      games.reset();
    },
  },
);
/** @type {import("../tournament/organiser.js").OrganiserView | undefined} Only the organiser downloads it. */
let organiserView;
let isLeaving = false;
const page = mount(/** @type {TournamentState} */ ({ seatToken: seatTokenInAddress() }), draw);

const preferName = suggestName();
onSubmit("join", ({ name, animal }) => join(page.state.current?.tournament.rule.names === "own" ? name : animal));
onSubmit("take-seat", async () => {
  const own = page.state.current && ownRow(page.state.current);
  const hasGames = own && (gameCount(own) > 0 || own.state === "playing");
  if (hasGames && !(await ask("replace_place", { name: nameOf(own) }))) return;
  const refusal = replacing("bad_token", new Problem("bad_place_link"));
  feed.receive(await takeSeat(feed.path, { seat_token: page.state.seatToken }).catch(refusal));
  forgetSeatLink();
});
onClick("change-name", () => {
  clearMessages(byId("rename-self", HTMLFormElement));
  byId("changed-name", HTMLInputElement).value = (page.state.current && ownRow(page.state.current)?.name) ?? "";
  byId("own-name-dialog", HTMLDialogElement).showModal();
});
onSubmit("rename-self", async ({ name }) => {
  await join(name);
  if (page.state.current?.you.name_withheld) throw new Problem("tournament.name_withheld").at("name");
  byId("own-name-dialog", HTMLDialogElement).close();
});
onClick("close-own-name", () => byId("own-name-dialog", HTMLDialogElement).close());
onClick("leave", () => leave().catch(notifyProblem));
onForgetting(async () => page.state.current?.tournament.status === "waiting" && leave());
byId("practise").addEventListener("click", () => page.state.ownReview?.keepMistakes());
onClick("skip-seat", forgetSeatLink);
onClick("pause", () => pause(page.state.current && ownRow(page.state.current)?.state !== "paused"));
onClick("break", () => {
  byId("more", HTMLDialogElement).close();
  void pause(!page.state.wantsBreak);
});
addEventListener("hashchange", () => {
  clearMessages(byId("take-seat", HTMLFormElement));
  update({ seatToken: seatTokenInAddress() });
});
for (const use of ["click", "keydown"]) addEventListener(use, () => update({ hasBeenUsed: true }), { once: true });
onReturn(recheckSession);
followSession((who) => update({ who }));
void feed.look().then(joinIfAsked).then(recheck);

/** @param {TournamentState} state */
function draw(state) {
  const { current, game, wantsBreak } = state;
  const screen = current?.you.organiser && !organiserView ? "loading" : screenOf(state);
  const isLive = ["lobby", "room-view", "organiser"].includes(screen);
  showScreen(screen);
  document.body.toggleAttribute("data-competing", Boolean(current?.you.player) && screen !== "podium");
  showSending(game?.waiting[0]);
  if (screen !== "loading") showTrouble((isLive && troubleOf(state)?.message) || "");
  // After the end, a name can still change and the tournament can be deleted.
  feed.setWanted(isLive || (screen === "podium" && Boolean(current?.you.player || current?.you.organiser)));

  if (current && game?.seated && screen === "room-view")
    roomView.show({ ...game, seated: game.seated }, current, wantsBreak);
  else roomView.hide();
  if (screen === "gone") drawGone(state);
  else if (current && screen === "join-form") drawJoinForm(current, state);
  else if (current && screen === "lobby") drawLobby(current, state);
  else if (current && screen === "podium") drawEnd(current, state);
  organiserView?.show(screen === "organiser" || screen === "podium" ? current : undefined, wantsBreak);
  if (current) showCountdown(current.tournament);

  if (screen === "gone") setTitle(byId("gone-title").textContent ?? "");
  else if (game?.seated) setTitle(headline(standingOf(game.seated)).text);
  else if (current) setTitle(titleOf(current.tournament));
}

/** @param {TournamentState} state */
function troubleOf({ game, trouble }) {
  return game?.trouble ?? trouble;
}

/**
 * Changes the state, and says aloud what the new screen does not.
 * @param {Partial<TournamentState>} changes
 */
function update(changes) {
  const old = page.state;
  page.update(changes);
  const wait = waitIn(page.state);
  if (wait && wait !== waitIn(old)) announce(wait);
  if (troubleOf(old) && !troubleOf(page.state)) announce(t("say.connected"));
  const name = guestNameIn(page.state);
  if (name && name !== guestNameIn(old)) save("guest", { name });
}

/**
 * The name to suggest next time. It follows the organiser's changes, so that a rude one does not come back.
 * @param {TournamentState} state
 */
function guestNameIn({ current, who }) {
  const isOwn = current?.tournament.rule.names === "own" && !current.you.name_withheld;
  return who === null && isOwn ? ownRow(current)?.name : undefined;
}

/** @param {TournamentState} state */
function waitIn(state) {
  const { current, wantsBreak } = state;
  return current && !current.you.room && screenOf(state) === "lobby" ? waitWords(current, wantsBreak) : "";
}

/** @param {YourTournament} current */
function receive(current) {
  const { you } = current;
  const old = page.state;
  const words = newsOf(old.current, current);
  if (words) announce(words);
  if (you.organiser && !organiserView) void loadOrganiserView();
  const isBack = ownRow(current)?.state === "ready" && old.current && ownRow(old.current)?.state === "paused";
  update({
    current,
    ended: undefined,
    hasLostPlace: !you.player && !you.removed && !isLeaving && (old.hasLostPlace || Boolean(old.current?.you.player)),
    wantsBreak: old.wantsBreak && !isBack,
  });
  if (you.player !== old.current?.you.player) games.reset();
  if (you.room) games.follow(you.room);
  preferName(you.known_as);
  if (current.tournament.status === "finished") void loadEnd(current, old.current);
}

async function loadOrganiserView() {
  const { OrganiserView } = await import("../tournament/organiser.js");
  organiserView ??= new OrganiserView(feed, { join, pause });
  update({});
}

/**
 * Fetches what a player sees below the podium, if that may have changed.
 * @param {YourTournament} current
 * @param {YourTournament} [before]
 */
async function loadEnd({ you, tournament }, before) {
  const isNew = before?.tournament.status !== "finished" || you.player !== before.you.player;
  const code = you.organiser ? undefined : tournament.upcoming?.code;
  if (isNew) update({ ownReview: undefined });
  if (isNew || code !== page.state.upcoming?.tournament.code) {
    update({ upcoming: code ? await fetchUpcoming(code) : undefined });
  }
  if (!isNew || !you.player) return;
  const { reviewOwnGames } = await import("../tournament/own-games.js");
  const ownReview = await reviewOwnGames(tournament.code, you.player);
  if (you.player === page.state.current?.you.player) update({ ownReview });
}

function joinIfAsked() {
  if (location.hash !== JOIN_AT_ONCE) return;
  history.replaceState(null, "", location.pathname);
  if (page.state.current?.you.known_as) byId("join", HTMLFormElement).requestSubmit();
}

async function recheck() {
  const { current, ended } = page.state;
  const isKeptOut = current?.you.removed || (current?.tournament.locked && screenOf(page.state) === "join-form");
  if (isKeptOut && !ended && !document.hidden) await feed.look();
  setTimeout(recheck, RECHECK_MS);
}

async function leave() {
  byId("name", HTMLInputElement).value = guestNameIn(page.state) ?? "";
  isLeaving = true;
  await feed.send({ type: "leave" }).finally(() => (isLeaving = false));
}

/** @param {string} name With none, the player has their last one in the series, or their account's. */
async function join(name) {
  try {
    feed.receive(await takeSeat(feed.path, name ? { name } : {}));
  } catch (error) {
    // The page then says so itself, for as long as it is true.
    if (isProblem(error, "tournament_locked")) announce(error.message);
    if (isProblem(error, "removed", "tournament_locked", "tournament_ended", "tournament_not_found"))
      return feed.look();
    throw isProblem(error, "name_taken") ? new Problem("name_in_use").at("name") : error;
  }
}

/** @param {boolean} [paused] */
async function pause(paused = false) {
  const { wantsBreak } = page.state;
  try {
    if (paused) update({ wantsBreak: true });
    await feed.send({ type: "pause", paused });
    update({ wantsBreak: paused });
  } catch (error) {
    update({ wantsBreak });
    notifyProblem(error);
  }
}

function forgetSeatLink() {
  history.replaceState(null, "", location.pathname);
  update({ seatToken: undefined });
}
