import "../components/shell.js";
import { card } from "../components/card.js";
import { onSubmit } from "../components/form.js";
import { share } from "../components/share.js";
import { api } from "../lib/api.js";
import { byId, element, show, siteUrl, write } from "../lib/dom.js";
import { keepTrying } from "../lib/feedback.js";
import { dateOf, t } from "../lib/i18n.js";
import { confirmMember, followMember } from "../lib/member.js";
import { other, sceneOf } from "../lib/notation.js";
import { mount, showScreen } from "../lib/page.js";
import { namesOf } from "../lib/words.js";

/**
 * @import { Account, Game } from "../lib/api.js"
 * @typedef {{ account?: Account, totals?: Record<string, number>, games: Game[], next?: string | null }} State
 */

const list = byId("games");
const page = mount(/** @type {State} */ ({ games: [] }), draw);

followMember(async (account) => {
  page.update({ account, totals: undefined, games: [] });
  if (!account) return;
  const [totals, first] = await keepTrying(() => Promise.all([api("GET", "/me/totals"), api("GET", "/games")]));
  if (account === page.state.account) page.update({ totals, ...first });
});

onSubmit("older", async () => {
  await confirmMember();
  const { games, next } = page.state;
  const older = await api("GET", `/games?before=${encodeURIComponent(next ?? "")}`);
  if (games !== page.state.games) return;
  page.update({ games: [...games, ...older.games], next: older.next });
  list.children[games.length]?.querySelector("a")?.focus();
});

/** @param {State} state */
function draw({ totals, games, next }) {
  showScreen(totals ? "history" : "loading");
  show({ "no-games": games.length === 0, older: next });
  for (const result of ["won", "drawn", "lost"]) write(result, String(totals?.[result] ?? ""));
  if (games.length === 0) list.replaceChildren();
  list.append(...games.slice(list.childElementCount).map(gameCard));
}

/** @param {Game} game */
function gameCard(game) {
  const { id, result, finished_at, your_mark = "x" } = game;
  const outcome = !result.winner ? "drew" : result.winner === your_mark ? "won" : "lost";
  const title = t(`history.${outcome}`, { name: namesOf(game)[other(your_mark)] });
  const item = card({ path: `/games/${id}`, scene: sceneOf(game), title, lines: [dateOf(finished_at)] });
  item.firstElementChild?.setAttribute("id", `game-${id}`);
  const button = element(
    "button",
    { type: "button", class: "quiet", "aria-describedby": `game-${id}` },
    t("link.share"),
  );
  button.addEventListener("click", () => share("game", `${siteUrl}/games/${id}`, t("replay.message")));
  item.append(button);
  return item;
}
