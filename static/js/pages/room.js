import "../components/shell.js";
import { Board } from "../components/board.js";
import { clearMessages, onSubmit } from "../components/form.js";
import { suggestName } from "../components/not-you.js";
import { Timer } from "../components/timer.js";
import { api } from "../lib/api.js";
import { codeInAddress, seatTokenInAddress } from "../lib/code.js";
import { byId, onClick } from "../lib/dom.js";
import { announce, notify, showTrouble } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { lookUp } from "../lib/look-up.js";
import { goTo, mount, onReturn, setTitle, showScreen } from "../lib/page.js";
import { Problem, isProblem, replacing } from "../lib/problem.js";
import { followSession, onAccountChange, recheckSession, tellOtherTabs } from "../lib/session.js";
import { save } from "../lib/storage.js";
import { keepAwake } from "../lib/wake-lock.js";
import { listenToActions } from "../room/actions.js";
import { changesFor, tellNews } from "../room/changes.js";
import { MoveClock } from "../room/clock.js";
import { Connection } from "../room/connection.js";
import { claimSeat, drawJoinForm, join } from "../room/join-form.js";
import { drawEnded, drawGone } from "../room/endings.js";
import { drawInvitation } from "../room/invite.js";
import { moveOn, showSending } from "../room/moves.js";
import { listenToOffers } from "../room/offer.js";
import { listenToReactions, showReactions } from "../room/reactions.js";
import { markOf } from "../room/seats.js";
import { screenOf } from "../room/state.js";
import { drawRoomView, headlineOf } from "../room/room-view.js";
import { claimUnsent, keepUnsent } from "../room/unsent.js";

/**
 * @import { SeatedRoom } from "../lib/api.js"
 * @import { RoomState } from "../room/state.js"
 */

const code = codeInAddress((code) => `/r/${code}`);
/** @type {Promise<void> | undefined} */
let askingWhy;
const timer = new Timer();
const clock = new MoveClock();
const board = new Board(byId("board"), (square) => {
  const move = moveOn(page.state, square);
  if (move) connection.send(move);
});
const connection = new Connection(code, {
  state: receive,
  link: (trouble) => {
    if (page.state.trouble && !trouble) announce(t("say.connected"));
    page.update({ trouble });
  },
  waiting: (waiting) => page.update({ waiting }),
  refused: ({ message }) => notify(message),
  ended: end,
});
const page = mount(/** @type {RoomState} */ ({ waiting: [], seatToken: seatTokenInAddress() }), draw);

listenToActions(page, (command) => connection.send(command));
listenToReactions((command) => connection.send(command));
listenToOffers(page);
suggestName();
onSubmit("join", async ({ name }) => {
  const isKept = page.state.seated?.room.follows;
  const explain = replacing("room_full", new Problem(isKept ? "seat_kept" : "room_full"));
  receive(await join(code, name).catch(endIfClosed).catch(explain));
});
onSubmit("take-seat", async () => receive(await claimSeat(code, page.state.seatToken).catch(endIfClosed)));
onSubmit("adopt", async () => {
  receive(await api("POST", `/rooms/${code}/adopt`));
  connection.channel.restart();
  tellOtherTabs();
  notify(t("room.adopted"));
});
onClick("skip-seat", forgetSeatLink);
for (const id of ["watch", "gone-watch"]) onClick(id, () => page.update({ watching: true }));
for (const id of ["sit", "rejoin"]) onClick(id, () => page.update({ watching: false, loss: undefined }));
addEventListener("hashchange", () => {
  clearMessages(byId("take-seat", HTMLFormElement));
  if (page.state.seated && markOf(page.state.seated)) forgetSeatLink();
  else page.update({ seatToken: seatTokenInAddress() });
});
onReturn(() => page.state.ended ?? recheckSession());

followSession((who) => page.update({ who }));
onAccountChange(() => look().then(() => connection.channel.restart()));
addEventListener("pageshow", (event) => event.persisted && look());
for (const command of claimUnsent(code)) connection.send(command);
void look();

/** @param {RoomState} state */
function draw(state) {
  const { seated, ended, trouble, waiting } = state;
  const screen = screenOf(state);
  const isInside = screen === "room-view" || screen === "waiting";
  showScreen(screen);
  showSending(waiting[0]);
  if (seated || ended) showTrouble((isInside && trouble?.message) || "");
  connection.channel.setWanted(isInside || (waiting.length > 0 && !ended));

  clock.show(screen === "room-view" ? seated : undefined, trouble);
  keepAwake(Boolean(isInside && seated?.room.rule.move_seconds && markOf(seated)));
  if (ended) drawEnded(ended);
  else if (seated && screen === "gone") drawGone(seated);
  else if (seated && screen === "join-form") drawJoinForm(seated.room, state.who);
  else if (seated && screen === "waiting") drawInvitation(seated.room, state.lastGuest);
  else if (seated && screen === "room-view") drawRoomView(board, seated, state);

  const heading = document.querySelector(`[data-screen="${screen}"] h1`)?.textContent;
  if (seated && isInside) setTitle(headlineOf(seated).text);
  else setTitle(screen === "ended" || screen === "gone" ? (heading ?? "") : t("room.title"));
}

/** @param {SeatedRoom} now */
function receive(now) {
  const old = page.state;
  const { room } = now;
  const before = old.seated;
  if (before && room.version < before.room.version) return;
  if (room.tournament && markOf(now)) return void goTo(`/t/${room.tournament}`, "replace");
  if (room.status === "closed") return end(new Problem("room_closed"));
  if (before && markOf(before) && (!markOf(now) || (before.room.guest && !room.guest))) closeDialogs();
  if (before && markOf(before) && !markOf(now)) recheckSession();
  // A question such as "Resign this round?" is about one round in play.
  if (before?.room.turn && (!room.turn || room.round !== before.room.round))
    byId("question", HTMLDialogElement).close();
  if (markOf(now) && old.seatToken) forgetSeatLink();
  if (markOf(now) && before?.you !== now.you) save("home", { hasRooms: true });
  page.update(changesFor(old, now));
  const reaction = showReactions(before, now, (reaction) => page.update({ reaction }));

  if (room.round !== before?.room.round || !before.room.guest) timer.restart();
  timer.setRunning(room.status === "playing");
  const screen = screenOf(page.state);
  const isNewRound = screenOf(old) !== "room-view" || room.round !== before?.room.round;
  if (screen === "room-view" && markOf(now) && isNewRound) board.offerFocus();
  if (screen === "room-view" || screen === "waiting") tellNews(old, page.state, reaction);
}

async function look() {
  if (!code) return end(new Problem("no_code"));
  const found = await lookUp(`/rooms/${code}`, "room_closed", "room_not_found", "tournament_ended");
  if (found instanceof Problem) showEnd(found);
  else receive(found);
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function endIfClosed(error) {
  if (isProblem(error, "room_closed")) end(error);
  throw error;
}

/** @param {Problem} ended */
function end(ended) {
  // The socket says twice that the room has closed, but only the API's refusal says why.
  if (ended.code === "room_closed" && !ended.closed) askingWhy ??= look();
  else showEnd(ended);
}

/** @param {Problem} ended */
function showEnd(ended) {
  closeDialogs();
  keepUnsent(code, []);
  // The guest has accepted another board. The players go there, and anyone else is offered the way.
  const { next } = ended.values;
  if (next && ended.closed && markOf(ended.closed)) void goTo(`/r/${next}`, "replace");
  page.update({ ended, waiting: [] });
}

function closeDialogs() {
  for (const id of ["more", "question", "link-dialog", "offer-dialog"]) byId(id, HTMLDialogElement).close();
}

function forgetSeatLink() {
  history.replaceState(null, "", location.pathname);
  page.update({ seatToken: undefined });
}
