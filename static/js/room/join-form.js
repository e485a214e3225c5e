// Taking a seat: with a name, or with a seat link.

import { drawNotYou } from "../components/not-you.js";
import { picture, sampleScene } from "../components/pen.js";
import { byId, show, write } from "../lib/dom.js";
import { isolated, t } from "../lib/i18n.js";
import { Problem, replacing } from "../lib/problem.js";
import { takeSeat } from "../lib/session.js";
import { save } from "../lib/storage.js";
import { ruleWords } from "../lib/words.js";

/** @import { Room, SeatedRoom } from "../lib/api.js" */

/**
 * @param {Room} room
 * @param {import("../lib/session.js").Who} who
 */
export function drawJoinForm(room, who) {
  const { host, rule } = room;
  write("join-title", t("join.title", { name: isolated(host.name) }));
  write("join-rule", ruleWords(room, "o"));
  drawNotYou(who);
  show({ "join-sign-in": who === null });
  byId("join-picture").replaceChildren(picture(sampleScene(rule.size)));
}

/**
 * @param {string} code
 * @param {string} name
 * @returns {Promise<SeatedRoom>}
 */
export async function join(code, name) {
  const seated = await takeSeat(`/rooms/${code}`, name ? { name } : {});
  if (seated.held_by_cookie) save("guest", { name: seated.room.guest?.name });
  return seated;
}

/**
 * @param {string} code
 * @param {string | undefined} token
 * @returns {Promise<SeatedRoom>}
 */
export const claimSeat = (code, token) =>
  takeSeat(`/rooms/${code}`, { seat_token: token }).catch(replacing("bad_token", new Problem("bad_seat_link")));
