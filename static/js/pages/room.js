import "../components/shell.js";
import { Board } from "../components/board.js";
import { onSubmit } from "../components/form.js";
import { Timer } from "../components/timer.js";
import { api } from "../lib/api.js";
import { codeIn } from "../lib/code.js";
import { base, byId, onClick, show, write } from "../lib/dom.js";
import { announce, keepTrying, notify, showTrouble, showWaiting } from "../lib/feedback.js";
import { isKey, isolated, t } from "../lib/i18n.js";
import { mount, onReturn, setTitle, showScreen } from "../lib/page.js";
import { Problem, asProblem, isProblem } from "../lib/problem.js";
import { followSession, recheckSession, tellOtherTabs } from "../lib/session.js";
import { playCue } from "../lib/sound.js";
import { listenToActions, moveOn } from "../room/actions.js";
import { Connection } from "../room/connection.js";
import { claim, drawDoor, join } from "../room/door.js";
import { drawInvitation } from "../room/invite.js";
import { news } from "../room/news.js";
import { causeOfLoss, markOf } from "../room/seats.js";
import { screenOf } from "../room/state.js";
import { drawTable, headlineOf } from "../room/table.js";
import { claimUnsent, keepUnsent } from "../room/unsent.js";

/**
 * @import { SeatedRoom } from "../lib/api.js"
 * @import { RoomState } from "../room/state.js"
 */

const code = codeInAddress();
const seatTokenInAddress = () => location.hash.match(/^#seat=(\w+)/)?.[1];
const timer = new Timer();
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
  waiting: (waiting) => {
    keepUnsent(code, waiting);
    page.update({ waiting });
  },
  refused: ({ message }) => notify(message),
  ended: end,
});
const page = mount(/** @type {RoomState} */ ({ waiting: [], seatToken: seatTokenInAddress() }), draw);

listenToActions(page, (command) => connection.send(command));
onSubmit("join", async ({ name }) => receive(await join(code, name).catch(endIfClosed)));
onSubmit("take-seat", async () => {
  receive(await claim(code, page.state.seatToken).catch(endIfClosed));
});
onSubmit("adopt", async () => {
  receive(await api("POST", `/rooms/${code}/adopt`));
  connection.restart();
  tellOtherTabs();
  notify(t("room.adopted"));
});
onClick("skip-seat", forgetSeatLink);
for (const id of ["watch", "gone-watch"]) onClick(id, () => page.update({ watching: true }));
for (const id of ["sit", "rejoin"]) onClick(id, () => page.update({ watching: false, loss: undefined }));
addEventListener("hashchange", () => {
  if (page.state.seated && markOf(page.state.seated)) forgetSeatLink();
  else page.update({ seatToken: seatTokenInAddress() });
});
onReturn(() => page.state.ended ?? recheckSession());

/** @type {string | undefined} The account whose seat was last asked for, or "" for none. */
let lookedFor;
followSession((who) => {
  page.update({ who });
  if (who === undefined) return;
  if (lookedFor !== undefined && lookedFor !== (who?.email ?? "")) void look().then(() => connection.restart());
  lookedFor = who?.email ?? "";
});
addEventListener("pageshow", (event) => event.persisted && look());
for (const command of claimUnsent(code)) connection.send(command);
void look();

/** @param {RoomState} state */
function draw(state) {
  const [{ seated, ended, trouble, waiting }, screen] = [state, screenOf(state)];
  const isInside = screen === "table" || screen === "waiting";
  const sending = `sending.${waiting[0]?.type}`;
  showScreen(screen);
  showWaiting(isKey(sending) ? t(sending) : "");
  if (seated || ended) showTrouble((isInside && trouble?.message) || "");
  connection.setWanted(isInside || (waiting.length > 0 && !ended));

  if (ended) {
    write("ended-title", t(ended.code === "room_closed" ? "ended.closed" : "ended.missing"));
    write("ended-detail", ended.code === "room_closed" ? t("ended.closed_detail") : ended.message);
  } else if (seated && screen === "gone") {
    write("gone-title", t(seated.removed ? "loss.removed" : "loss.left"));
    write("gone-detail", t(seated.removed ? "loss.removed_detail" : "loss.left_detail"));
    show({ rejoin: !seated.removed && !seated.room.guest });
  } else if (seated && screen === "door") drawDoor(seated.room, state.who);
  else if (seated && screen === "waiting") drawInvitation(seated.room, state.farewell);
  else if (seated && screen === "table") drawTable(board, seated, state);

  const heading = document.querySelector(`[data-screen="${screen}"] h1`)?.textContent;
  if (seated && isInside) setTitle(headlineOf(seated).text);
  else setTitle(screen === "ended" || screen === "gone" ? (heading ?? "") : t("room.title"));
}

/** @param {SeatedRoom} now */
function receive(now) {
  const { seated: before, waiting } = page.state;
  const [screenBefore, { room }] = [screenOf(page.state), now];
  if (before && room.version < before.room.version) return;
  if (room.status === "closed") return end(new Problem("room_closed"));

  const hasLostSeat = before && markOf(before) && !markOf(now);
  const loss = hasLostSeat ? causeOfLoss(before, now) : markOf(now) ? undefined : page.state.loss;
  const departed = now.you === "host" && !room.guest && before?.room.guest;
  const wasRemoved = waiting.some(({ type }) => type === "remove_guest");
  const farewell = departed && t(wasRemoved ? "farewell.removed" : "farewell.left", { name: isolated(departed.name) });
  // Someone who has been watching stays at the table when the seat is freed.
  const watching = screenBefore === "table" && !hasLostSeat && !markOf(now);
  if (hasLostSeat || departed) closeDialogs();
  if (markOf(now) && page.state.seatToken) forgetSeatLink();
  page.update({ seated: now, loss, watching, farewell: farewell || (room.guest ? undefined : page.state.farewell) });

  if (room.round !== before?.room.round || !before.room.guest) timer.restart();
  timer.setRunning(room.status === "playing");
  const screen = screenOf(page.state);
  if (screen !== "table" && screen !== "waiting") return;
  const isNewRound = screenBefore !== "table" || room.round !== before?.room.round;
  if (screen === "table" && markOf(now) && isNewRound) board.offerFocus();
  const { lines, cue } = news(before, now);
  if (hasLostSeat && loss) lines.unshift(t(`loss.${loss}`));
  if (farewell) lines.unshift(farewell);
  if (lines.length > 0) announce(lines.join(" "));
  if (cue) playCue(cue);
}

async function look() {
  if (!code) return end(new Problem("no_code"));
  const seated = await keepTrying(() =>
    api("GET", `/rooms/${code}`).catch((error) => {
      if (!isProblem(error, "room_closed", "room_not_found", "unreadable")) throw error;
      end(error);
    }),
  );
  if (seated) receive(seated);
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
  closeDialogs();
  keepUnsent(code, []);
  page.update({ ended, waiting: [] });
}

function closeDialogs() {
  for (const id of ["more", "question", "link-dialog"]) byId(id, HTMLDialogElement).close();
}

function forgetSeatLink() {
  history.replaceState(null, "", location.pathname);
  page.update({ seatToken: undefined });
}

/** Chat apps add to a link's end, so the address is read as loosely as a typed code, and then tidied. */
function codeInAddress() {
  try {
    const found = codeIn(new URLSearchParams(`path=${location.pathname.slice(base.length)}`).get("path") ?? "");
    history.replaceState(null, "", `${base}/r/${found}${location.hash}`);
    return found;
  } catch (error) {
    asProblem(error);
    return "";
  }
}
