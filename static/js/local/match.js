// A game on this device: a person against the computer, or two people.

import { Board } from "../components/board.js";
import { boardOf, engine, lineOf, winnerOf } from "../engine/client.js";
import { newQueue } from "../lib/queue.js";
import { playCue } from "../lib/sound.js";
import { announce } from "../lib/status.js";
import { letter, moverOf } from "../lib/words.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @import { View } from "../engine/client.js"
 * @typedef {{ mark: Mark, level: string, name: string }} Computer
 * @typedef {object} Hooks
 * @property {(view: View) => void} [changed]
 * @property {(result: Mark | "draw") => void} [ended] Called once, at the move that ends the game.
 * @property {(view: View, square: string) => Promise<void>} [played] Awaited after a person's move, before any reply.
 * @property {(square: string) => void} [idle] Called for a square that is chosen before the start, or after a halt.
 * @property {string} [study] As for the board.
 * @property {boolean} [lettered]
 */

const PAUSE = 450;

export class Match {
  /** @type {View | undefined} */
  view;
  /** @type {Computer | undefined} */
  computer;
  #turn;
  #hooks;
  #opening = 0;
  #halted = false;
  #enqueue = newQueue();
  /** Cancels the move that the computer is about to make. */
  #thought = new AbortController();

  /**
   * @param {HTMLElement} parent Where the board goes.
   * @param {HTMLElement} turn Says whose turn it is.
   * @param {Hooks} hooks
   */
  constructor(parent, turn, hooks) {
    this.board = new Board(parent, (square) => this.choose(square), hooks);
    this.#turn = turn;
    this.#hooks = hooks;
  }

  /**
   * @param {string} line
   * @param {Computer | undefined} computer
   * @param {string} news What to announce before the turn.
   */
  start(line, computer, news) {
    this.#thought.abort();
    return this.#enqueue(async () => {
      const view = await engine.view(line);
      [this.computer, this.#opening, this.#halted] = [computer, view.moves.length, false];
      this.#show(view, news);
    });
  }

  /** @param {string} square Played for the person whose turn it is. */
  choose(square) {
    return this.#enqueue(() => this.#personPlays(square));
  }

  /** Takes no more moves from anyone. */
  halt() {
    this.#halted = true;
    this.#thought.abort();
    if (this.view) this.#hooks.changed?.(this.view);
  }

  get canUndo() {
    return this.#lastOwnPly() >= this.#opening;
  }

  get isPersonsTurn() {
    return !this.#halted && this.view?.status === "playing" && this.view.turn !== this.computer?.mark;
  }

  /** Goes back to before the last move that a person made. */
  undo() {
    return this.#enqueue(async () => {
      if (this.view && this.canUndo)
        this.#show(await engine.view(lineOf(this.view, this.#lastOwnPly())), "Move undone.");
    });
  }

  hint() {
    return this.#enqueue(async () => {
      const square = this.view && this.isPersonsTurn && (await engine.choose(lineOf(this.view), "perfect"));
      if (!this.view || !square) return;
      const notes = { [square]: { text: "Hint", label: "hint", tone: "best win" } };
      this.board.show({ ...boardOf(this.view), notes, playable: true });
      announce(`Hint: ${square}.`);
    });
  }

  #lastOwnPly() {
    const [first, last] = [this.view?.first ?? "x", (this.view?.moves.length ?? 0) - 1];
    return moverOf(first, last) === this.computer?.mark ? last - 1 : last;
  }

  /** @param {string} square */
  async #personPlays(square) {
    // Not waited for, because it may start a game, which joins this queue.
    if (!this.view || this.#halted) return void this.#hooks.idle?.(square);
    if (this.view.status !== "playing") return announce("The game is over.");
    if (!this.isPersonsTurn) return announce("It is not your turn.");
    if (this.view.marks[square]) return announce(`${square} is taken.`);
    const before = this.view;
    await this.#play(before, square);
    await this.#hooks.played?.(before, square);
  }

  /**
   * @param {View} from
   * @param {string} square
   */
  async #play(from, square) {
    const view = await engine.view(`${lineOf(from)}-${square}`);
    const [winner, byComputer] = [winnerOf(view), from.turn === this.computer?.mark];
    this.#show(view, `${this.#nameOf(from.turn)} played ${square}.`);
    if (view.status === "playing") return playCue(byComputer ? "theirMove" : "yourMove");
    playCue(!winner ? "draw" : byComputer ? "loss" : "win");
    this.#hooks.ended?.(winner ?? "draw");
  }

  /**
   * @param {View} view
   * @param {string} news
   */
  #show(view, news) {
    this.view = view;
    this.#thought.abort();
    this.#thought = new AbortController();
    const computer = view.status === "playing" && view.turn === this.computer?.mark ? this.computer : undefined;
    this.board.show({ ...boardOf(view), playable: this.isPersonsTurn });
    this.#turn.textContent = computer ? `${computer.name} is thinking…` : this.#state(view);
    announce(
      computer ? news : `${news} ${this.#state(view)}${view.line.length ? ` with ${view.line.join(", ")}` : ""}.`,
    );
    this.#hooks.changed?.(view);
    if (computer && !this.#halted) this.#think(view, computer, this.#thought.signal).catch(reportError);
  }

  /**
   * @param {View} view
   * @param {Computer} computer
   * @param {AbortSignal} cancelled
   */
  async #think(view, { level }, cancelled) {
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE));
    const [square] = await Promise.all([engine.choose(lineOf(view), level), pause]);
    while (document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    }
    await this.#enqueue(async () => (square && !cancelled.aborted ? this.#play(view, square) : undefined));
  }

  /** @param {Mark} mark */
  #nameOf(mark) {
    if (!this.computer) return letter(mark);
    return mark === this.computer.mark ? this.computer.name : "You";
  }

  /** @param {View} view */
  #state(view) {
    const winner = winnerOf(view);
    if (winner) return this.#nameOf(winner) === "You" ? "You win" : `${this.#nameOf(winner)} wins`;
    if (view.status === "draw") return "It is a draw";
    return this.computer ? "Your turn" : `${letter(view.turn)} to move`;
  }
}
