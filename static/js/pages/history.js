import "../components/shell.js";
import { card } from "../components/card.js";
import { onSubmit } from "../components/form.js";
import { drawNotYou } from "../components/not-you.js";
import { share } from "../components/share.js";
import { adoptAll, findMovable } from "../lib/adoption.js";
import { api } from "../lib/api.js";
import { byId, element, show, siteUrl, write } from "../lib/dom.js";
import { keepTrying, notify } from "../lib/feedback.js";
import { dateOf, t } from "../lib/i18n.js";
import { other, sceneOf } from "../lib/notation.js";
import { confirmMember } from "../lib/member.js";
import { mount, onReturn, showScreen } from "../lib/page.js";
import { checkSession, followSession, recheckSession } from "../lib/session.js";
import { loadAny } from "../lib/storage.js";
import { namesOf } from "../lib/words.js";

/**
 * @import { Game } from "../lib/api.js"
 * @import { Who } from "../lib/session.js"
 * @typedef {{ who?: Who, totals?: Record<string, number>, games: Game[], next?: string | null,
 *   movable?: { games: number } }} State
 */

const list = byId("games");
const page = mount(/** @type {State} */ ({ games: [] }), draw);

/** @param {Who} who */
const gamesPath = (who) => (who ? "/games" : "/guest/games");

addEventListener("pageshow", () => void keepTrying(checkSession));
onReturn(() => {
  recheckSession();
  void load(page.state.games.length);
});
followSession(async (who) => {
  page.update({ who, totals: undefined, games: [], movable: undefined });
  const { listed = 0, top = 0 } = history.state ?? {};
  await load(listed);
  if (page.state.totals) scrollTo(0, top);
});
// The list is emptied before the browser puts the page away, so Back needs to be told the place in it.
list.addEventListener("click", () => history.replaceState({ listed: page.state.games.length, top: scrollY }, ""));

onSubmit("adopt", async () => {
  await confirmMember(page.state.who?.email);
  await adoptAll();
  await load(0);
  notify(t("history.adopted"));
});

onSubmit("older", async () => {
  const { who, games, next } = page.state;
  await checkSession();
  const older = await api("GET", `${gamesPath(who)}?before=${encodeURIComponent(next ?? "")}`);
  if (games !== page.state.games) return;
  page.update({ games: [...games, ...older.games], next: older.next });
  list.children[games.length]?.querySelector("a")?.focus();
});

/** @param {number} count Fetches at least this many games, if there are as many. */
async function load(count) {
  const { who } = page.state;
  if (who === undefined) return;
  const found = await keepTrying(async () => {
    const paths = [who ? "/me/totals" : "/guest/totals", gamesPath(who)];
    const [totals, listed] = await Promise.all(paths.map((path) => api("GET", path)));
    while (listed.next && listed.games.length < count) {
      const older = await api("GET", `${gamesPath(who)}?before=${encodeURIComponent(listed.next)}`);
      listed.games.push(...older.games);
      listed.next = older.next;
    }
    return { totals, ...listed, movable: who ? await findMovable() : undefined };
  });
  if (who === page.state.who) page.update(found);
}

/** @param {State} state */
function draw({ who, totals, games, next, movable }) {
  showScreen(totals ? "history" : "loading");
  const hasPlayedHere = Object.keys(loadAny("games")).length > 0;
  show({
    "no-games": games.length === 0 && !hasPlayedHere && !movable,
    "on-device": hasPlayedHere,
    older: next,
    "as-guest": who === null,
    adopt: movable,
  });
  write("adopt-detail", movable ? t("ask.adopt.detail", movable) : "");
  drawNotYou(who, games.length > 0);
  for (const result of ["won", "drawn", "lost"]) write(result, String(totals?.[result] ?? ""));
  const isCurrent = [...list.children].every((item, at) => item.firstElementChild?.id === `game-${games[at]?.id}`);
  if (!isCurrent) list.replaceChildren();
  list.append(...games.slice(list.childElementCount).map(gameCard));
}

/** @param {Game} game */
function gameCard(game) {
  const { id, result, finished_at, your_mark = "x" } = game;
  const outcome = !result.winner ? "drew" : result.winner === your_mark ? "won" : "lost";
  const title = t(`history.${outcome}`, { name: namesOf(game)[other(your_mark)] });
  const item = card({
    path: `/games/${id}#as=${your_mark}`,
    scene: sceneOf(game),
    title,
    lines: [dateOf(finished_at)],
  });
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
