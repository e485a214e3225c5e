import "../components/shell.js";
import { onSubmit } from "../components/form.js";
import { Problem, api, isProblem } from "../lib/api.js";
import { byId, onClick, showSection } from "../lib/dom.js";
import { playCue } from "../lib/sound.js";
import { announce, showTrouble, tell } from "../lib/status.js";
import { ruleWords } from "../lib/words.js";
import { Connection } from "../room/connection.js";
import { showInvitation } from "../room/invite.js";
import { join, suggestName } from "../room/join.js";
import { markOf, news, standing } from "../room/news.js";
import { Table } from "../room/table.js";

/** @import { SeatedRoom } from "../lib/api.js" */

const SECTIONS = ["invitation", "claim", "waiting", "table", "ended"];
const code = location.pathname.split("/").at(-1) ?? "";
const seatToken = () => location.hash.match(/^#seat=(\w+)/)?.[1];

/** @type {SeatedRoom | undefined} */
let seated;
/** @type {Connection | undefined} Opened only to play or to watch, so that a visitor at the door is not counted. */
let connection;
let wantsToWatch = false;

const table = new Table(async (command) => connection?.send(command));

onSubmit("join", async ({ name }) => show(await join(code, name).catch(offerWatching)));
onSubmit("take-seat", async () => {
  const taken = await api("POST", `/rooms/${code}/join`, { seat_token: seatToken() });
  history.replaceState(null, "", location.pathname);
  show(taken);
});
onClick("skip-seat", () => (location.hash = ""));
onClick("watch", () => setWatching(true));
onClick("sit", () => setWatching(false));
addEventListener("hashchange", () => seated && show(seated));

void suggestName(byId("name", HTMLInputElement)).then((hasAccount) => {
  table.hasAccount = hasAccount;
  if (seated && !byId("table").hidden) table.show(seated);
});
void load(1_000);

/** @param {number} wait How long to wait before trying again. */
async function load(wait) {
  try {
    const first = await api("GET", `/rooms/${code}`);
    showTrouble("");
    byId("connection").hidden = true;
    show(first);
  } catch (error) {
    if (isProblem(error, "room_closed", "room_not_found")) return end(error);
    if (!isProblem(error)) throw error;
    showLink(false, error.message);
    setTimeout(load, wait, Math.min(2 * wait, 10_000));
  }
}

/** @param {SeatedRoom} now */
function show(now) {
  const [before, { you, room }] = [seated, now];
  if (before && room.version < before.room.version) return;
  if (room.status === "closed") return end(new Problem("room_closed", ""));
  seated = now;

  const section = sectionFor(now);
  // Someone who has been watching stays at the table when the seat is freed.
  wantsToWatch = section === "table" && you === "spectator";

  const isNewSection = showSection(section, SECTIONS);
  const isAtTheDoor = section === "invitation" || section === "claim";
  document.title = `${isAtTheDoor ? "Join the game" : standing(now)} · Noughts`;
  if (before && before.you !== you) changeSeat(before, now);
  if (isAtTheDoor) {
    byId("inviter").textContent = room.host.name;
    byId("invitation-rule").textContent = `${ruleWords(room.rule)} You play O.`;
    return table.clear();
  }

  if (section === "waiting") showInvitation(room);
  table.show(now);
  const startsRound = section === "table" && (isNewSection || room.round !== before?.room.round || you !== before.you);
  if (startsRound && markOf(now) && !document.querySelector("dialog[open]")) table.board.focus();
  const { lines, cue } = news(before, now);
  if (lines.length > 0) announce(lines.join(" "));
  if (cue) playCue(cue);
  byId("connection").hidden = false;
  connection ??= new Connection(room.code, { state: show, link: showLink, ended: end });
}

/**
 * @param {SeatedRoom} before
 * @param {SeatedRoom} now
 */
function changeSeat(before, now) {
  byId("seat-dialog", HTMLDialogElement).close();
  const isSignedOut = before.you === "host" || (table.hasAccount && now.room.round === before.room.round);
  const loss = isSignedOut ? "You are signed out. Sign in to play on." : "You no longer have the seat.";
  byId("unseated").hidden = now.you !== "spectator";
  byId("sign-in").hidden = !isSignedOut;
  if (now.you === "spectator") tell(byId("unseated-why"), loss);
}

/** @param {SeatedRoom} now */
function sectionFor({ you, room }) {
  if (you !== "spectator") return room.guest ? "table" : "waiting";
  if (seatToken()) return "claim";
  return room.guest || wantsToWatch ? "table" : "invitation";
}

/** @param {boolean} watching */
function setWatching(watching) {
  wantsToWatch = watching;
  if (seated) show(seated);
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function offerWatching(error) {
  if (isProblem(error, "room_closed")) end(error);
  if (isProblem(error, "room_full", "removed")) byId("watch").classList.add("primary");
  throw error;
}

/**
 * @param {boolean} online
 * @param {string} trouble
 */
function showLink(online, trouble) {
  const line = byId("connection");
  const [was, state] = [line.dataset.state, online ? "online" : "offline"];
  line.dataset.state = state;
  line.textContent = online ? "Connected" : "Not connected. Trying again…";
  if (state !== was && (!online || was === "offline"))
    announce(online ? "Connected again." : "Not connected. Trying again.");
  showTrouble(trouble);
}

/** @param {Problem} problem */
function end({ code: cause, message }) {
  const isClosed = cause === "room_closed";
  byId("ended-title").textContent = isClosed ? "This room has ended" : "No such room";
  byId("ended-detail").textContent = isClosed
    ? "It was closed, or left alone for a week. Finished games are kept."
    : message;
  document.title = `${byId("ended-title").textContent} · Noughts`;
  byId("connection").hidden = byId("unseated").hidden = true;
  showTrouble("");
  table.clear();
  document.querySelector("dialog[open]")?.closest("dialog")?.close();
  showSection("ended", SECTIONS);
}
