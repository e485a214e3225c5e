import "../components/shell.js";
import { onSubmit } from "../components/form.js";
import { listLink } from "../components/list-link.js";
import { Problem, api, isProblem } from "../lib/api.js";
import { base, byId } from "../lib/dom.js";
import { showTrouble } from "../lib/status.js";
import { boardWords, isolated } from "../lib/words.js";
import { join, suggestName } from "../room/join.js";
import { standing } from "../room/news.js";

/** @import { SeatedRoom } from "../lib/api.js" */

const watch = byId("watch", HTMLAnchorElement);
byId("code").setAttribute("autocapitalize", "characters");
void suggestName(byId("name", HTMLInputElement));
addEventListener("pageshow", showRooms);

onSubmit("join", async (fields) => {
  const code = (fields.code.match(/\/r\/([\w-]+)/i)?.[1] ?? fields.code).replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();
  const advice = "Enter the six-character code, or paste the invitation.";
  watch.hidden = true;
  if (code.length !== 6) throw new Problem("invalid", advice, { code: advice });
  try {
    // Looking sets the guest cookie, so a join whose reply is lost can be repeated.
    await api("GET", `/rooms/${code}`);
    await join(code, fields.name);
    location.assign(`${base}/r/${code}`);
  } catch (error) {
    watch.href = `${base}/r/${code}`;
    watch.hidden = !isProblem(error, "room_full", "removed");
    throw error;
  }
});

async function showRooms() {
  try {
    /** @type {{ rooms: SeatedRoom[] }} */
    const { rooms } = await api("GET", "/rooms");
    byId("rooms").replaceChildren(...rooms.map(roomItem));
    byId("yours").hidden = rooms.length === 0;
    showTrouble("");
  } catch (error) {
    if (!isProblem(error)) throw error;
    showTrouble(`Your open rooms could not be listed. ${error.message}`);
  }
}

/** @param {SeatedRoom} seated */
function roomItem(seated) {
  const { code, rule, host, guest } = seated.room;
  const opponent = seated.you === "host" ? guest : host;
  const title = opponent ? `${code}, with ${isolated(opponent.name)}` : code;
  return listLink(`/r/${code}`, title, `${standing(seated)} · ${boardWords(rule.size, rule.win_length)}`);
}
