// The one board. It knows no rules: it shows a view, and reports the square that was chosen.

import { element, offerFocus, write } from "../lib/dom.js";
import { announce } from "../lib/feedback.js";
import { t } from "../lib/i18n.js";
import { letter, squareName } from "../lib/notation.js";
import { followPreferences, preferences } from "../lib/preferences.js";
import { positionWords } from "../lib/words.js";
import { highlighter, markDrawing, ruling, threatStrokes } from "./pen.js";

/**
 * @import { Mark } from "../lib/api.js"
 * @typedef {{ text?: string, ghost?: Mark, label?: string, tone: string }} Note
 *   Words, a pale mark or both to show on a square, and a label to say after its name.
 * @typedef {object} Extras
 * @property {{ square: string, mark: Mark }} [pending] A move that the server has not answered yet.
 * @property {Record<string, Note>} [notes]
 * @property {import("./pen.js").Threat[]} [threats]
 * @property {boolean} [playable]
 * @property {Mark} [mover] Given where a move counts, so that it can be confirmed if the player prefers.
 * @typedef {import("./pen.js").Scene & Extras} BoardView
 */

export class Board {
  #frame = element("div", { class: "board", dir: "ltr" });
  #grid = element("div", { class: "squares", role: "grid" });
  #words = element("p");
  #highlighter = highlighter({ size: 3, marks: {} });
  #threats = threatStrokes(3, []);
  /** @type {HTMLElement[]} In reading order. */
  #cells = [];
  #size = 0;
  #line = "";
  /** @type {BoardView | undefined} */
  #view;
  /** The square that waits for its second tap, or "". */
  #chosen = "";
  #choose;

  /**
   * @param {HTMLElement} parent
   * @param {(square: string) => void} choose
   * @param {{ study?: string, lettered?: boolean }} [options] A study's board is described, and shares its page.
   */
  constructor(parent, choose, { study, lettered = false } = {}) {
    this.#choose = choose;
    this.#grid.setAttribute("aria-label", study ? t("board.study", { title: study }) : t("board.label"));
    this.#words.className = study ? "in-words" : "unseen";
    parent.append(this.#frame, this.#words);
    followPreferences(() => this.#frame.classList.toggle("lettered", lettered || preferences().coordinates));
    this.#grid.addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("keydown", (event) => this.#onDigit(event, !study));
  }

  /** @param {BoardView} view */
  show(view) {
    const { size, marks, line = [], playable = false } = view;
    if (!playable || view.last !== this.#view?.last || size !== this.#size) this.#chosen = "";
    this.#view = view;
    if (size !== this.#size) this.#build(size);
    const chosen = this.#chosen && {
      [this.#chosen]: { ghost: view.mover, label: t("square.chosen"), tone: "hint chosen" },
    };
    this.#frame.classList.toggle("playable", playable);
    this.#frame.classList.toggle("won", line.length > 0);
    write(this.#words, positionWords(size, marks));
    for (const cell of this.#cells) showSquare(cell, { ...view, notes: { ...view.notes, ...(chosen || {}) } });
    this.#threats.replaceChildren(...threatStrokes(size, view.threats ?? []).children);
    if (this.#line !== line.join()) {
      this.#line = line.join();
      const stroke = highlighter(view);
      this.#highlighter.replaceWith(stroke);
      this.#highlighter = stroke;
    }
  }

  /** @param {Element | null} [pressed] As for `offerFocus`. */
  offerFocus(pressed) {
    offerFocus(
      this.#cells.find((cell) => cell.tabIndex === 0),
      pressed,
    );
  }

  /** Takes the focus from a control that has just been hidden, where it would be lost. */
  rescueFocus() {
    if (document.activeElement?.closest("[hidden]")) this.offerFocus();
  }

  scrollIntoView() {
    this.#frame.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} size */
  #build(size) {
    const hadFocus = this.#grid.contains(document.activeElement);
    const places = Array.from({ length: size }, (_, place) => place);
    const rows = places.map((row) => places.map((column) => this.#cell(squareName(column, row))));
    /** @type {(name: string, label: (place: number) => string) => HTMLElement} */
    const labels = (name, label) =>
      element("div", { class: name, "aria-hidden": "true" }, ...places.map((at) => element("span", {}, label(at))));

    this.#size = size;
    this.#cells = rows.flat();
    this.#cells[0].tabIndex = 0;
    this.#grid.replaceChildren(...rows.map((cells) => element("div", { role: "row" }, ...cells)));
    const letters = labels("letters", (column) => squareName(column, 0)[0]);
    const numbers = labels("numbers", (row) => String(row + 1));
    this.#frame.replaceChildren(this.#highlighter, ruling(size), this.#threats, letters, numbers, this.#grid);
    if (hadFocus) this.offerFocus();
  }

  /** @param {string} square */
  #cell(square) {
    const attributes = { class: "square", role: "gridcell", tabindex: "-1", "data-square": square };
    const cell = element("div", attributes, markDrawing(undefined), element("span", { "aria-hidden": "true" }));
    // The second half of a double click may confirm a move, and is otherwise no request for another.
    cell.addEventListener("click", ({ detail }) => (detail < 2 || square === this.#chosen) && this.#onTap(square));
    cell.addEventListener("focus", () => this.#cells.forEach((each) => (each.tabIndex = each === cell ? 0 : -1)));
    return cell;
  }

  /** @param {string} square */
  #onTap(square) {
    const view = this.#view;
    const needsConfirming = preferences().confirmMoves && view?.mover && view.playable && !view.marks[square];
    this.#chosen = needsConfirming && square !== this.#chosen ? square : "";
    if (view) this.show(view);
    if (this.#chosen) announce(t("say.chosen", { square }));
    else this.#choose(square);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.altKey || event.metaKey) return;
    const size = this.#size;
    const at = this.#cells.findIndex((cell) => cell === event.target);
    const column = at % size;
    /** @type {Record<string, number | undefined>} */
    const { [event.key]: next } = {
      ArrowLeft: column > 0 ? at - 1 : at,
      ArrowRight: column < size - 1 ? at + 1 : at,
      ArrowUp: at - size,
      ArrowDown: at + size,
      Home: event.ctrlKey ? 0 : at - column,
      End: event.ctrlKey ? size * size - 1 : at - column + size - 1,
    };
    const plays = event.key === "Enter" || event.key === " ";
    if (next !== undefined || plays) event.preventDefault();
    if (next !== undefined) this.#cells[next]?.focus();
    else if (plays && !event.repeat) this.#cells[at].click();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {boolean} ownsPage Whether digits play when no control has the focus.
   */
  #onDigit(event, ownsPage) {
    const { key, code, target, ctrlKey, altKey, metaKey, repeat } = event;
    // On AZERTY and other layouts, the keys of the digit row type something else without Shift.
    const digit = key?.match(/^[1-9]$/)?.[0] ?? code?.match(/^Digit([1-9])$/)?.[1];
    if (this.#size !== 3 || !digit || ctrlKey || altKey || metaKey || repeat || !(target instanceof Element)) return;
    if (this.#frame.closest("[hidden]") || document.querySelector("dialog[open], #menu[open]")) return;
    if (this.#grid.contains(target) || (ownsPage && target.matches("html, body, h1"))) {
      event.preventDefault();
      this.#cells[Number(digit) - 1].click();
    }
  }
}

/**
 * @param {HTMLElement} cell
 * @param {BoardView} view
 */
function showSquare(cell, { marks, last, line = [], pending, notes = {} }) {
  const { square = "" } = cell.dataset;
  const isPending = pending?.square === square && !marks[square];
  const mark = isPending ? pending.mark : marks[square];
  const note = notes[square];
  if (cell.dataset.mark !== mark) cell.firstElementChild?.replaceWith(markDrawing(mark, square));
  if (mark) cell.dataset.mark = mark;
  else delete cell.dataset.mark;
  // A mark that was on show while it waited is not drawn a second time.
  if (cell.matches(".pending") || !mark) cell.classList.toggle("settled", Boolean(mark));
  cell.classList.toggle("pending", isPending);
  cell.classList.toggle("last", square === last);
  cell.classList.toggle("winning", line.includes(square));
  cell.lastElementChild?.setAttribute("class", `note ${note?.tone ?? ""}`);
  cell.lastElementChild?.replaceChildren(
    ...[note?.ghost && markDrawing(note.ghost, square), note?.text].flatMap((part) => part || []),
  );

  const name = [
    square,
    marks[square] ? letter(marks[square]) : t("square.empty"),
    isPending && t("square.sending"),
    square === last && t("square.last"),
    line.includes(square) && t("square.winning"),
    note?.label,
  ];
  cell.setAttribute("aria-label", name.filter(Boolean).join(", "));
}
