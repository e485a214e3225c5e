import "../components/shell.js";
import { Board } from "../components/board.js";
import { onSubmit } from "../components/form.js";
import { drawNotYou, guestName } from "../components/not-you.js";
import { drawHeadline } from "../components/panel.js";
import { api } from "../lib/api.js";
import { codeIn } from "../lib/code.js";
import { base, byId, onClick, show, write } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { goTo, mount, onReturn } from "../lib/page.js";
import { asProblem, isProblem } from "../lib/problem.js";
import { followSession } from "../lib/session.js";
import { ALDEN, addToCount } from "../local/alden.js";
import { Match } from "../local/match.js";
import { isYourTurn, roomCard } from "../room/room-card.js";

/**
 * @import { SeatedRoom } from "../lib/api.js"
 * @typedef {object} State
 * @property {import("../local/match.js").Game} [game] Not until the first move, which is what loads the engine.
 * @property {import("../lib/session.js").Who} [who]
 * @property {SeatedRoom[]} rooms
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

const match = new Match({ changed: (game) => page.update({ game }), ended: addToCount });
let hasStarted = false;
const board = new Board(byId("board"), (square) => {
  if (!hasStarted) void match.start(OPENING.line, ALDEN, "");
  hasStarted = true;
  void match.choose(square);
});
const page = mount(/** @type {State} */ ({ rooms: [], now: "" }), draw);

onClick("again", () => {
  board.offerFocus(byId("again"));
  void match.start("3x", ALDEN, t("say.new_game"));
});
onSubmit("join", async (fields) => {
  try {
    const { room } = await api("GET", `/rooms/${codeIn(fields.code)}`);
    await goTo(`/r/${room.code}${fields.code.match(/#seat=\w+/)?.[0] ?? ""}`);
  } catch (error) {
    if (isProblem(error, "room_closed") && error.values.next) return goTo(`/r/${error.values.next}`);
    throw isProblem(error, "no_code", "several_codes", "room_not_found", "room_closed") ? error.at("code") : error;
  }
});
followSession((who) => {
  page.update({ who, rooms: [] });
  if (who !== undefined) void listRooms();
});
onReturn(listRooms);
setInterval(() => document.hidden || page.state.rooms.length === 0 || listRooms(), REFRESH_MS);
onClick("retry", listRooms);

/** @param {State} state */
function draw({ game, who, rooms, now, hasFailed }) {
  const result = game?.standing.result;
  board.show(game?.board ?? OPENING.board);
  drawHeadline(game?.headline ?? { text: t("turn.yours"), mark: "x", showsMark: true });
  const due = rooms.filter(isYourTurn);
  write("due", t("home.your_turn", { count: due.length }));
  byId("due", HTMLAnchorElement).href = due.length === 1 ? `${base}/r/${due[0].room.code}` : "#yours";
  show({ due: due.length > 0, against: !result, again: result, stronger: result?.winner === "x" });
  show({
    yours: who || rooms.length > 0 || hasFailed || (who === null && guestName()),
    "no-rooms": !rooms.length && !hasFailed,
    failed: hasFailed,
  });
  byId("friend", HTMLAnchorElement).href = base + (who === null ? "/signup?next=create" : "/create");
  drawNotYou(who, rooms.length > 0);
  drawCards(rooms.map((seated) => roomCard(seated, now)));
}

/** @param {HTMLElement[]} cards A card that is replaced hands the focus to its successor. */
function drawCards(cards) {
  const list = byId("rooms");
  if (cards.length === list.childElementCount && cards.every((card, at) => card.isEqualNode(list.children[at]))) return;
  const focused = list.querySelector(":focus")?.getAttribute("href");
  list.replaceChildren(...cards);
  [...list.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

async function listRooms() {
  const { who } = page.state;
  /** @type {{ rooms?: SeatedRoom[], now?: string }} */
  const { rooms, now = page.state.now } = await api("GET", "/rooms").catch((error) => asProblem(error) && {});
  if (who !== page.state.who) return;
  const inOrder = (rooms ?? page.state.rooms).sort((a, b) => Number(isYourTurn(b)) - Number(isYourTurn(a)));
  page.update({ rooms: inOrder, now, hasFailed: !rooms && inOrder.length === 0 });
}
