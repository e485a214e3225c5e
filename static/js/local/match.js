// A game on this device: a person against the computer, or two people. It draws nothing itself.

import { engine, lineOf, resultOf, sceneOfView, winnerOf } from "../engine/client.js";
import { announce, clearNotice, notify } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { moverOf, other } from "../lib/notation.js";
import { newQueue } from "../lib/queue.js";
import { playCue } from "../lib/sound.js";
import { headline, spokenMove, spokenStanding } from "../lib/words.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @import { View } from "../engine/client.js"
 * @import { Headline, Standing } from "../lib/words.js"
 * @typedef {{ mark: Mark, level: string, name: string }} Computer
 * @typedef {object} Game All that a page needs to draw the match.
 * @property {View} view
 * @property {Standing} standing
 * @property {Headline} headline
 * @property {import("../components/board.js").BoardView} board
 * @property {boolean} canUndo
 * @property {boolean} canClaimDraw
 * @typedef {object} Hooks
 * @property {(game: Game) => void} changed
 * @property {(result: Mark | "draw", view: View) => void} [ended] Called at the move or the claim that ends the game.
 * @property {(view: View, square: string) => Promise<void>} [played] Awaited after a person's move, before any reply.
 */

const PAUSE = 450;

export class Match {
  /** @type {View | undefined} */
  #view;
  /** @type {Computer | undefined} */
  #computer;
  #hooks;
  #opening = 0;
  #halted = false;
  /** Whether a draw has been claimed in the position on show. */
  #isDrawn = false;
  #enqueue = newQueue();
  /** Cancels the move that the computer is about to make. */
  #thought = new AbortController();

  /** @param {Hooks} hooks */
  constructor(hooks) {
    this.#hooks = hooks;
  }

  /**
   * @param {string} line
   * @param {Computer | undefined} computer
   * @param {string} news What to announce before the turn.
   * @param {number} [opening] How many of the line's moves cannot be undone. By default, all.
   */
  start(line, computer, news, opening) {
    this.#thought.abort();
    return this.#enqueue(async () => {
      const view = await engine.view(line);
      this.#computer = computer;
      this.#opening = opening ?? view.moves.length;
      this.#halted = false;
      this.#advance(view, news);
    });
  }

  /** @param {string} square Played for the person whose turn it is, once the engine has caught up. */
  choose(square) {
    return this.#enqueue(async () => {
      const before = this.#view;
      if (!before) return;
      if (this.#halted || this.#isDrawn || before.status !== "playing") return notify(t("refusal.over"));
      if (!this.#isPersonsTurn()) return notify(t("error.not_your_turn"));
      if (before.marks[square]) return notify(t("error.square_taken"));
      await this.#play(before, square);
      await this.#hooks.played?.(before, square);
    });
  }

  /** Takes no more moves from anyone. */
  halt() {
    this.#halted = true;
    this.#thought.abort();
    if (this.#view) this.#hooks.changed(this.#game(this.#view));
  }

  claimDraw() {
    return this.#enqueue(async () => {
      if (!this.#view || !this.#game(this.#view).canClaimDraw) return;
      this.#advance(this.#view, "", true);
      playCue("draw");
      this.#hooks.ended?.("draw", this.#view);
    });
  }

  /** Goes back to before the last move that a person made. */
  undo() {
    return this.#enqueue(async () => {
      if (!this.#view || this.#lastOwnPly() < this.#opening) return;
      this.#advance(await engine.view(lineOf(this.#view, this.#lastOwnPly())), t("say.undone"));
    });
  }

  hint() {
    return this.#enqueue(async () => {
      const square = this.#view && this.#isPersonsTurn() && (await engine.choose(lineOf(this.#view), "perfect"));
      if (!this.#view || !square) return;
      const game = this.#game(this.#view);
      const notes = { [square]: { ghost: game.view.turn, label: t("square.hint"), tone: "hint" } };
      this.#hooks.changed({ ...game, board: { ...game.board, notes } });
      announce(t("say.hint", { square }));
    });
  }

  #isPersonsTurn() {
    return (
      !this.#halted && !this.#isDrawn && this.#view?.status === "playing" && this.#view.turn !== this.#computer?.mark
    );
  }

  #lastOwnPly() {
    const last = (this.#view?.moves.length ?? 0) - 1;
    return moverOf(this.#view?.first ?? "x", last) === this.#computer?.mark ? last - 1 : last;
  }

  /**
   * @param {View} from
   * @param {string} square
   */
  async #play(from, square) {
    const view = await engine.view(`${lineOf(from)}-${square}`);
    const winner = winnerOf(view);
    const byComputer = from.turn === this.#computer?.mark;
    if (!byComputer) clearNotice();
    this.#advance(view, spokenMove(this.#game(view).standing, from.turn, square));
    if (view.status === "playing") return playCue(byComputer ? "theirMove" : "yourMove");
    playCue(!winner ? "draw" : byComputer ? "loss" : "win");
    this.#hooks.ended?.(winner ?? "draw", view);
  }

  /**
   * @param {View} view
   * @param {string} news
   */
  #advance(view, news, isDrawn = false) {
    this.#view = view;
    this.#isDrawn = isDrawn;
    this.#thought.abort();
    this.#thought = new AbortController();
    const game = this.#game(view);
    const thinker = this.#thinker(view);
    this.#hooks.changed(game);
    announce(thinker ? news : `${news} ${spokenStanding(game.standing)}`.trim());
    if (thinker && !this.#halted) this.#think(view, thinker, this.#thought.signal).catch(reportError);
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

  /** @param {View} view */
  #thinker(view) {
    return view.status === "playing" && !this.#isDrawn && view.turn === this.#computer?.mark
      ? this.#computer
      : undefined;
  }

  /**
   * @param {View} view
   * @returns {Game}
   */
  #game(view) {
    const computer = this.#computer;
    const thinker = this.#thinker(view);
    const names = { x: "X", o: "O", ...(computer && { [computer.mark]: computer.name }) };
    const result = this.#isDrawn ? { cause: "no_lines", line: [] } : resultOf(view);
    const standing = { names, own: computer && other(computer.mark), turn: view.turn, result };
    return {
      view,
      standing,
      headline: thinker
        ? { text: t("turn.thinking", { name: thinker.name }), mark: view.turn, tone: "waiting" }
        : headline(standing),
      board: { ...sceneOfView(view), playable: this.#isPersonsTurn(), mover: view.turn },
      canClaimDraw: view.isDead && !result,
      canUndo: this.#lastOwnPly() >= this.#opening,
    };
  }
}
