// The projector's boards: the leaders' games, each from when it is picked until a little after its result.

import { picture } from "../components/pen.js";
import { byId, element } from "../lib/dom.js";
import { sceneOf } from "../lib/notation.js";
import { namesOf, positionWords } from "../lib/words.js";
import { Connection } from "../room/connection.js";

/**
 * @import { Room, Tournament } from "../lib/api.js"
 * @typedef {{ figure: HTMLElement, code?: string, connection?: Connection, room?: Room }} Slot
 */

const MOST_BOARDS = 4;
const RESULT_MS = 4_000;

export class LeaderBoards {
  /** @type {Slot[]} */
  #slots = Array.from({ length: MOST_BOARDS }, () => ({ figure: element("figure", { class: "box" }) }));
  /** @type {Tournament | undefined} */
  #tournament;

  constructor() {
    byId("boards").append(...this.#slots.map(({ figure }) => figure));
  }

  /** @param {Tournament | undefined} tournament Nothing, while another screen is on show. */
  show(tournament) {
    this.#tournament = tournament;
    const count = Math.min(Math.floor((tournament?.player_count ?? 0) / 2), MOST_BOARDS);
    const rooms = tournament?.players.flatMap(({ details }) => details?.room ?? []) ?? [];
    /** @type {Set<string | undefined>} */
    const names = new Set(tournament?.players.map(({ name }) => name));
    byId("boards").dataset.count = String(count);
    this.#slots.forEach((slot, place) => {
      slot.figure.hidden = place >= count;
      if (place >= count) return release(slot);
      if (slot.connection) return;
      // A board that is no longer followed would not hear of a new name.
      if (![slot.room?.host, slot.room?.guest].every((side) => names.has(side?.name))) slot.room = undefined;
      const code = rooms.find((room) => this.#slots.every((other) => other.code !== room));
      if (code) this.#watch(slot, code);
      else if (!slot.room) slot.figure.replaceChildren(picture({ size: tournament?.rule.size ?? 3, marks: {} }));
    });
  }

  /**
   * @param {Slot} slot
   * @param {string} code
   */
  #watch(slot, code) {
    const moveOn = () => {
      if (slot.connection !== connection) return;
      release(slot);
      this.show(this.#tournament);
    };
    const connection = new Connection(code, {
      state: ({ room }) => {
        if (room.result && !(slot.room?.code === code && slot.room.result)) setTimeout(moveOn, RESULT_MS);
        slot.room = room;
        drawGame(slot.figure, room);
      },
      ended: moveOn,
    });
    Object.assign(slot, { code, connection });
    connection.channel.mayHoldConnection = false;
    connection.channel.setWanted(true);
  }
}

/** @param {Slot} slot Its last board stays until there is another. */
function release(slot) {
  slot.connection?.channel.setWanted(false);
  slot.connection = undefined;
}

/**
 * @param {HTMLElement} figure
 * @param {Room} room
 */
function drawGame(figure, room) {
  const scene = sceneOf(room);
  const names = namesOf({ host: room.host, guest: room.guest ?? { name: null } });
  const caption = [element("b", { class: "ink-x" }, names.x), " · ", element("b", { class: "ink-o" }, names.o)];
  const words = element("p", { class: "unseen" }, positionWords(scene.size, scene.marks));
  figure.replaceChildren(picture(scene), words, element("figcaption", { dir: "ltr" }, ...caption));
}
