// A room's board and controls, and the commands that they send.

import { Board } from "../components/board.js";
import { ask } from "../components/question.js";
import { Timer } from "../components/timer.js";
import { api, isProblem } from "../lib/api.js";
import { base, byId, element, onClick } from "../lib/dom.js";
import { announce, showTrouble } from "../lib/status.js";
import { counted, letter, marksOf, notation, other, ruleWords } from "../lib/words.js";
import { copy } from "./invite.js";
import { markOf, playerOf, standing } from "./news.js";

/** @import { Mark, Problem, SeatedRoom } from "../lib/api.js" */

/** The commands that ask first: each button's command, question, consequence and answer. */
const GRAVE = {
  resign: ["resign", "Resign this round?", "The other player wins it.", "Resign"],
  leave: ["leave", "Leave this room?", "Your seat is freed, and the score is cleared.", "Leave"],
  remove: ["remove_guest", "Remove the guest?", "They cannot take the seat again, and the score is cleared.", "Remove"],
  close: ["close", "Close this room?", "It ends for everyone. Finished games are kept.", "Close room"],
};

export class Table {
  board = new Board(byId("board"), (square) => this.#play(square));
  /** An account's seat follows its sign-in, and needs no seat link. */
  hasAccount = false;
  #timer = new Timer();
  /** @type {SeatedRoom | undefined} */
  #seated;
  /** @type {{ square: string, mark: Mark, round: number, ply: number } | undefined} */
  #pending;
  #send;

  /** @param {(command: object) => Promise<Problem | undefined>} send */
  constructor(send) {
    this.#send = send;
    onClick("rematch", (click) => this.#rematch(click));
    onClick("move-seat", () => this.#offerSeat());
    onClick("seat-copy", () => copy(byId("seat-link", HTMLInputElement), byId("seat-copied")));
    for (const [id, [type, title, detail, yes]] of Object.entries(GRAVE)) {
      onClick(id, async () => {
        // The round is the one that the question was asked about.
        const round = this.#seated?.room.round;
        const refusal = (await ask(title, detail, yes)) && (await send({ type, round }));
        // The page already shows whatever has overtaken the command.
        if (refusal) announce(refusal.message);
      });
    }
  }

  /** @param {SeatedRoom} seated */
  show(seated) {
    const [old, { room }] = [this.#seated?.room, seated];
    this.#seated = seated;
    if (room.round !== old?.round || !old.guest) this.#timer.restart();
    this.#timer.setRunning(room.status === "playing");
    if (this.#pending?.round !== room.round || this.#pending.ply !== room.moves.length) this.#pending = undefined;

    this.#showBoard(seated);
    this.#showControls(seated);
    byId("turn").textContent = standing(seated);
    byId("players").replaceChildren(playerCard(seated, "x"), playerCard(seated, "o"));
    const watching = room.spectators > 0 ? ` ${room.spectators} watching.` : "";
    byId("facts").textContent =
      `Room ${room.code}, round ${room.round}. ${ruleWords(room.rule)} ${counted(room.draws, "draw")}.${watching}`;
  }

  /** Takes away the controls that stand outside the table's section. */
  clear() {
    for (const id of ["replay", "move-seat", "leave", "remove", "close"]) byId(id).hidden = true;
  }

  /** @param {SeatedRoom} seated */
  #showBoard(seated) {
    const { rule, first, moves, turn, result } = seated.room;
    this.board.show({
      size: rule.size,
      winLength: rule.win_length,
      marks: marksOf(first, moves),
      last: moves.at(-1),
      line: result?.line,
      pending: this.#pending,
      playable: turn === markOf(seated) && !this.#pending,
    });
  }

  /** @param {SeatedRoom} seated */
  #showControls(seated) {
    const [{ you, room }, own] = [seated, markOf(seated)];
    const shown = {
      rematch: own && room.result,
      review: room.result,
      replay: room.result,
      resign: own && room.turn,
      sit: !own && !room.guest,
      watching: !own && room.guest,
      "move-seat": you === "guest" && !this.hasAccount,
      leave: you === "guest",
      remove: you === "host" && room.guest,
      close: you === "host",
    };
    for (const [id, isShown] of Object.entries(shown)) {
      if (!isShown && document.activeElement === byId(id)) this.board.focus();
      byId(id).hidden = !isShown;
    }
    const [asked, offered] = own ? [own, other(own)].map((mark) => playerOf(seated, mark)?.rematch) : [];
    byId("rematch").textContent = asked ? "Cancel rematch" : offered ? "Accept rematch" : "Rematch";
    byId("rematch").classList.toggle("primary", !asked);
    byId("review", HTMLAnchorElement).href = `${base}/analysis#${room.result ? notation(room) : ""}`;
    byId("replay", HTMLAnchorElement).href = `${base}/games/${room.result?.game ?? ""}`;
  }

  /** @param {string} square */
  async #play(square) {
    if (!this.#seated) return;
    const [{ room }, mark] = [this.#seated, markOf(this.#seated)];
    if (!mark) return announce("You are watching.");
    if (!room.turn) return announce("The round is over.");
    if (this.#pending) return announce("Your move is on its way.");
    if (room.turn !== mark) return announce("It is not your turn.");
    if (room.moves.includes(square)) return announce(`${square} is taken.`);

    const move = { square, mark, round: room.round, ply: room.moves.length };
    this.#pending = move;
    this.#showBoard(this.#seated);
    const refusal = await this.#send({ type: "move", square, round: move.round, ply: move.ply });
    if (this.#pending === move) this.#pending = undefined;
    this.#showBoard(this.#seated);
    if (refusal) announce(refusal.message);
  }

  /** @param {MouseEvent} click */
  async #rematch(click) {
    const mark = this.#seated && markOf(this.#seated);
    // The second half of a double click must not withdraw what the first half asked for.
    if (!this.#seated || !mark || click.detail > 1) return;
    const want = !playerOf(this.#seated, mark)?.rematch;
    const refusal = await this.#send({ type: "rematch", round: this.#seated.room.round, want });
    if (refusal && refusal.code !== "stale") announce(refusal.message);
  }

  async #offerSeat() {
    try {
      byId("seat-link", HTMLInputElement).value = (
        await api("POST", `/rooms/${this.#seated?.room.code}/seat-link`)
      ).url;
      byId("seat-copied").textContent = "";
      byId("seat-dialog", HTMLDialogElement).showModal();
    } catch (error) {
      if (!isProblem(error)) throw error;
      showTrouble(error.message);
    }
  }
}

/**
 * @param {SeatedRoom} seated
 * @param {Mark} mark
 */
function playerCard(seated, mark) {
  const player = playerOf(seated, mark);
  const whereabouts = mark === markOf(seated) ? "you" : !player?.online ? "away" : player.rematch ? "ready" : "here";
  return element(
    "li",
    { class: seated.room.turn === mark ? "to-move" : "" },
    element("b", { class: `ink-${mark}` }, letter(mark)),
    element("bdi", {}, player?.name ?? "Free seat"),
    element("small", {}, player ? `${counted(player.wins, "win")}, ${whereabouts}` : "waiting"),
  );
}
