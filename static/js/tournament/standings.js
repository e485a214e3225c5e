// The players, as a table that can change under someone who is reading it.

import { byId, element, write } from "../lib/dom.js";
import { isolated } from "../lib/i18n.js";
import { nameOf } from "../lib/words.js";

/**
 * @import { Entrant, YourTournament } from "../lib/api.js"
 * @typedef {string | number | Element} Cell
 */

const LEADERS = 10;

/** @param {YourTournament} current */
export const ownRow = ({ you, tournament }) => tournament.players.find(({ id }) => id === you.player);

/** @param {Entrant} player */
export const gameCount = ({ wins, draws, losses }) => wins + draws + losses;

/**
 * The first ten and your own, which is all that a player's socket brings.
 * @param {YourTournament} current
 */
export const leadersOf = ({ you, tournament }) =>
  tournament.players.filter(({ id }, place) => place < LEADERS || id === you.player);

/**
 * @param {string} id Of the body of a `standings` macro.
 * @param {YourTournament} current
 */
export function drawLeaders(id, current) {
  drawRows(id, leadersOf(current), current.you.player, ({ points, losses }) => [points, losses]);
}

/**
 * A row for each player: their rank, their name and some more cells. A player keeps their row, and the focus in it.
 * @param {string} id Of a table's body.
 * @param {Entrant[]} players
 * @param {string | null} own
 * @param {(player: Entrant) => Cell[]} cellsOf
 */
export function drawRows(id, players, own, cellsOf) {
  const body = byId(id, HTMLTableSectionElement);
  const focused = document.activeElement;
  const old = new Map([...body.rows].map((row) => [row.dataset.player, row]));
  players.forEach((player, place) => {
    const row = old.get(player.id) ?? element("tr", { "data-player": player.id });
    old.delete(player.id);
    row.setAttribute("aria-current", String(player.id === own));
    [gameCount(player) > 0 ? player.rank : "–", nameOf(player), ...cellsOf(player)].forEach((content, column) => {
      const cell = row.cells[column] ?? row.appendChild(column === 1 ? element("th", { scope: "row" }) : element("td"));
      if (!(content instanceof Element)) write(cell, String(content));
      else if (!content.isEqualNode(cell.firstChild)) cell.replaceChildren(content);
    });
    if (body.rows[place] !== row) body.insertBefore(row, body.rows[place] ?? null);
  });
  for (const row of old.values()) row.remove();
  if (focused instanceof HTMLElement && body.contains(focused)) focused.focus({ preventScroll: true });
}

/**
 * The names of those who have come. Only a newcomer's is drawn afresh.
 * @param {string} id Of a list.
 * @param {Entrant[]} players
 * @param {string | null} own
 */
export function drawNames(id, players, own) {
  const list = byId(id);
  const ids = new Set(players.map((player) => player.id));
  for (const item of list.querySelectorAll("li")) if (!ids.has(item.dataset.player ?? "")) item.remove();
  players.forEach((player, place) => {
    const next = list.children[place];
    const isThere = next?.getAttribute("data-player") === player.id;
    const item = isThere ? next : list.insertBefore(element("li", { "data-player": player.id }), next ?? null);
    item.setAttribute("aria-current", String(player.id === own));
    write(item, isolated(player.name));
  });
  while (list.childElementCount > players.length) list.lastElementChild?.remove();
}
