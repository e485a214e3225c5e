import "../components/shell.js";
import { Board } from "../components/board.js";
import { card } from "../components/card.js";
import { onSubmit } from "../components/form.js";
import { drawHeadline } from "../components/panel.js";
import { api } from "../lib/api.js";
import { codeIn } from "../lib/code.js";
import { base, byId, onClick, show, write } from "../lib/dom.js";
import { isolated, t } from "../lib/i18n.js";
import { other, sceneOf } from "../lib/notation.js";
import { goTo, mount, onReturn } from "../lib/page.js";
import { asProblem, isProblem } from "../lib/problem.js";
import { followSession } from "../lib/session.js";
import { boardWords, headline } from "../lib/words.js";
import { ALDEN, addToCount } from "../local/alden.js";
import { Match } from "../local/match.js";
import { markOf, playerOf, standingOf } from "../room/seats.js";

/**
 * @import { SeatedRoom } from "../lib/api.js"
 * @typedef {object} State
 * @property {import("../local/match.js").Game} [game] Not until the first move, which is what loads the engine.
 * @property {import("../lib/session.js").Who} [who]
 * @property {SeatedRoom[]} rooms
 * @property {boolean} [hasFailed] To list the rooms.
 */

/**
 * The first game is under way, in a position that can be won. It is drawn without the engine.
 * @type {{ line: string, board: import("../components/board.js").BoardView }}
 */
const OPENING = { line: "3x-a1-b2", board: { size: 3, marks: { a1: "x", b2: "o" }, last: "b2", playable: true } };

const match = new Match({ changed: (game) => page.update({ game }), ended: addToCount });
let hasStarted = false;
const board = new Board(byId("board"), (square) => {
  if (!hasStarted) void match.start(OPENING.line, ALDEN, "");
  hasStarted = true;
  void match.choose(square);
});
/** @type {SeatedRoom[] | undefined} Left in place while they are the same, so that a card keeps the focus. */
let listed;
const page = mount(/** @type {State} */ ({ rooms: [] }), draw);

onClick("again", () => {
  board.offerFocus(byId("again"));
  void match.start("3x", ALDEN, t("say.new_game"));
});
onSubmit("join", async (fields) => {
  try {
    const { room } = await api("GET", `/rooms/${codeIn(fields.code)}`);
    await goTo(`/r/${room.code}${fields.code.match(/#seat=\w+/)?.[0] ?? ""}`);
  } catch (error) {
    throw isProblem(error, "no_code", "several_codes", "room_not_found", "room_closed") ? error.at("code") : error;
  }
});
followSession((who) => {
  page.update({ who, rooms: [] });
  if (who !== undefined) void listRooms();
});
onReturn(listRooms);
onClick("retry", listRooms);

/** @param {State} state */
function draw({ game, who, rooms, hasFailed }) {
  const result = game?.standing.result;
  board.show(game?.board ?? OPENING.board);
  drawHeadline(game?.headline ?? { text: t("turn.yours"), mark: "x", showsMark: true });
  const due = rooms.filter(isYourTurn);
  write("due", t("home.your_turn", { count: due.length }));
  byId("due", HTMLAnchorElement).href = due.length === 1 ? `${base}/r/${due[0].room.code}` : "#yours";
  show({ due: due.length > 0, against: !result, again: result, stronger: result?.winner === "x" });
  show({ yours: who || rooms.length > 0 || hasFailed, "no-rooms": !rooms.length && !hasFailed, failed: hasFailed });
  byId("friend", HTMLAnchorElement).href = base + (who === null ? "/signup?next=create" : "/create");
  if (JSON.stringify(rooms) !== JSON.stringify(listed)) byId("rooms").replaceChildren(...rooms.map(roomCard));
  listed = rooms;
}

async function listRooms() {
  const { who } = page.state;
  /** @type {{ rooms?: SeatedRoom[] }} */
  const { rooms } = await api("GET", "/rooms").catch((error) => asProblem(error) && {});
  if (who !== page.state.who) return;
  const inOrder = (rooms ?? page.state.rooms).sort((a, b) => Number(isYourTurn(b)) - Number(isYourTurn(a)));
  page.update({ rooms: inOrder, hasFailed: !rooms });
}

/** @param {SeatedRoom} seated */
function isYourTurn(seated) {
  return seated.room.turn === markOf(seated);
}

/** @param {SeatedRoom} seated */
function roomCard(seated) {
  const [{ room }, own = "x"] = [seated, markOf(seated)];
  const [you, opponent] = [playerOf(room, own), playerOf(room, other(own))];
  const common = { path: `/r/${room.code}`, scene: sceneOf(room) };
  if (!you || !opponent) {
    return card({ ...common, title: t("room.named", { code: isolated(room.code) }), lines: [t("turn.no_guest")] });
  }
  const { text } = headline(standingOf(seated));
  const lead = you.wins > opponent.wins ? "ahead" : you.wins < opponent.wins ? "behind" : "level";
  const score =
    you.wins + opponent.wins > 0 ? t(`home.${lead}`, { score: isolated(`${you.wins}–${opponent.wins}`) }) : "";
  const badge = isYourTurn(seated) ? text : opponent.rematch ? t("home.asks_again") : "";
  return card({
    ...common,
    title: isolated(opponent.name),
    badge,
    lines: [badge ? "" : text, score || boardWords(room.rule.size, room.rule.win_length)],
  });
}
