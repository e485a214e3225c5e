import "../components/shell.js";
import { clearMessages, onSubmit } from "../components/form.js";
import { suggestName } from "../components/not-you.js";
import { codeInAddress, seatTokenInAddress } from "../lib/code.js";
import { byId, onClick } from "../lib/dom.js";
import { announce, notifyProblem, showTrouble } from "../lib/feedback.js";
import { isolated, t } from "../lib/i18n.js";
import { mount, onReturn, setTitle, showScreen } from "../lib/page.js";
import { Problem, isProblem, replacing } from "../lib/problem.js";
import { followSession, recheckSession, takeSeat } from "../lib/session.js";
import { save } from "../lib/storage.js";
import { headline } from "../lib/words.js";
import { showSending } from "../room/moves.js";
import { standingOf } from "../room/seats.js";
import { showCountdown } from "../tournament/countdown.js";
import { OrganiserView } from "../tournament/organiser.js";
import { Feed } from "../tournament/feed.js";
import { Games } from "../tournament/game.js";
import { drawJoinForm, drawEnd, drawGone, drawLobby } from "../tournament/screens.js";
import { ownRow } from "../tournament/standings.js";
import { screenOf } from "../tournament/state.js";
import { RoomView } from "../tournament/room-view.js";
import { newsOf, waitWords } from "../tournament/words.js";

/**
 * @import { YourTournament } from "../lib/api.js"
 * @import { TournamentState } from "../tournament/state.js"
 */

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
/** @type {OrganiserView | undefined} The organiser's alone. */
let organiserView;
const page = mount(/** @type {TournamentState} */ ({ seatToken: seatTokenInAddress() }), draw);

suggestName();
onSubmit("join", ({ name }) => join(name));
onSubmit("take-seat", async () => {
  const refusal = replacing("bad_token", new Problem("bad_place_link"));
  feed.receive(await takeSeat(feed.path, { seat_token: page.state.seatToken }).catch(refusal));
});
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
void feed.look();

/** @param {TournamentState} state */
function draw(state) {
  const { current, game, wantsBreak } = state;
  const screen = screenOf(state);
  const isLive = ["lobby", "room-view", "organiser"].includes(screen);
  showScreen(screen);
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
  else if (current && screen === "podium") drawEnd(current);
  organiserView?.show(screen === "organiser" || screen === "podium" ? current : undefined, wantsBreak);
  if (current) showCountdown(current.tournament);

  if (screen === "gone") setTitle(byId("gone-title").textContent ?? "");
  else if (game?.seated) setTitle(headline(standingOf(game.seated)).text);
  else if (current) setTitle(isolated(current.tournament.title));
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
  return who === null && current?.tournament.rule.names === "own" ? ownRow(current)?.name : undefined;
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
  if (you.organiser) organiserView ??= new OrganiserView(feed, { join, pause });
  const isBack = ownRow(current)?.state === "ready" && old.current && ownRow(old.current)?.state === "paused";
  update({
    current,
    ended: undefined,
    hasLostPlace: !you.player && (old.hasLostPlace || Boolean(old.current?.you.player)),
    wantsBreak: old.wantsBreak && !isBack,
  });
  if (you.player !== old.current?.you.player) games.reset();
  if (you.room) games.follow(you.room);
  if (you.player && old.seatToken) forgetSeatLink();
}

/** @param {string} name With none, a member plays under their account's. */
async function join(name) {
  const isNamed = name && page.state.current?.tournament.rule.names === "own";
  try {
    feed.receive(await takeSeat(feed.path, isNamed ? { name } : {}));
  } catch (error) {
    if (isProblem(error, "removed", "tournament_ended", "tournament_not_found")) return feed.look();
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
