// A tournament's game on the page: the board, the opponent, the result and the new rank.

import { Board } from "../components/board.js";
import { drawHeadline, drawSides } from "../components/panel.js";
import { ask } from "../components/question.js";
import { Timer } from "../components/timer.js";
import { byId, onClick, show, write } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { boardWords, endingWords, headline } from "../lib/words.js";
import { MoveClock } from "../room/clock.js";
import { boardViewOf, moveOn } from "../room/moves.js";
import { listenToReactions } from "../room/reactions.js";
import { markOf, playerOf, standingOf } from "../room/seats.js";
import { drawLeaders } from "./standings.js";
import { placeWords } from "./words.js";

/**
 * @import { Command, Mark, SeatedRoom, YourTournament } from "../lib/api.js"
 * @import { GameState } from "./game.js"
 */

export class RoomView {
  /** @type {GameState | undefined} */
  #game;
  #clock = new MoveClock();
  #timer = new Timer();
  #board;

  /** @param {(command: Command) => void} send */
  constructor(send) {
    this.#board = new Board(byId("board"), (square) => {
      const move = this.#game && moveOn(this.#game, square);
      if (move) send(move);
    });
    listenToReactions(send);
    onClick("resign", async () => {
      const room = this.#game?.seated?.room;
      byId("more", HTMLDialogElement).close();
      if (room && (await ask("resign"))) send({ type: "resign", round: room.round });
    });
  }

  hide() {
    if (this.#game) byId("more", HTMLDialogElement).close();
    this.#game = undefined;
    this.#clock.show(undefined);
  }

  /**
   * @param {GameState & { seated: SeatedRoom }} game
   * @param {YourTournament} current
   * @param {boolean} [wantsBreak]
   */
  show(game, current, wantsBreak) {
    const { seated, waiting, reaction, trouble } = game;
    const { room } = seated;
    const standing = standingOf(seated);
    const isNew = room.code !== this.#game?.seated?.room.code;
    this.#game = game;
    this.#board.show(boardViewOf(seated, waiting));
    this.#clock.show(seated, trouble);
    drawSides({ x: sideOf(seated, "x"), o: sideOf(seated, "o") });
    drawHeadline(headline(standing));

    const outage = room.deadline_extended ? t("clock.extended") : "";
    const isLast = current.tournament.status !== "playing";
    const next = nextWords(current.tournament, wantsBreak);
    // A latecomer has had no wait in which to read the rule.
    const rule = placeWords(current) ? "" : boardWords(room.rule.size, room.rule.win_length);
    write("detail", reaction || endingWords(standing, room.rule.win_length) || outage || next || rule);
    byId("detail").classList.toggle("offer", Boolean(reaction));
    write("room-place", placeWords(current) || t("podium.points", { count: 0 }));
    // The result is the room's, and the rank follows it a moment later.
    byId("room-place").classList.toggle("new", Boolean(room.result) && current.you.room !== room.code);
    write("break", t(wantsBreak ? "tournament.no_break" : "tournament.break_after"));
    show({ resign: room.turn, break: !isLast });
    drawLeaders("room-leaders", current);

    if (room.result) byId("question", HTMLDialogElement).close();
    this.#timer.setRunning(!room.result);
    if (!isNew) return;
    this.#timer.restart();
    // The clock is running, so nothing may stand in front of the board.
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    this.#board.offerFocus(document.activeElement);
    scrollTo(0, 0);
  }
}

/**
 * What comes after this game, if it is not another.
 * @param {YourTournament["tournament"]} tournament
 * @param {boolean} [wantsBreak]
 */
function nextWords({ status, paused_at }, wantsBreak) {
  if (status !== "playing") return t("tournament.last_game");
  if (paused_at) return t("tournament.all_paused_next");
  return wantsBreak ? t("tournament.break_next") : "";
}

/**
 * @param {SeatedRoom} seated
 * @param {Mark} mark
 */
function sideOf(seated, mark) {
  const isAway = !playerOf(seated.room, mark)?.online && !seated.room.result;
  const note = mark === markOf(seated) ? t("score.you") : isAway ? t("score.away") : "";
  return { name: standingOf(seated).names[mark], note };
}
