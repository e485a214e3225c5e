import "../components/shell.js";
import { card } from "../components/card.js";
import { onSubmit } from "../components/form.js";
import { drawNotYou } from "../components/not-you.js";
import { share } from "../components/share.js";
import { api } from "../lib/api.js";
import { byId, element, show, siteUrl, write } from "../lib/dom.js";
import { keepTrying } from "../lib/feedback.js";
import { dateOf, t } from "../lib/i18n.js";
import { other, sceneOf } from "../lib/notation.js";
import { mount, onReturn, showScreen } from "../lib/page.js";
import { checkSession, followSession, recheckSession } from "../lib/session.js";
import { loadAny } from "../lib/storage.js";
import { namesOf } from "../lib/words.js";

/**
 * @import { Game } from "../lib/api.js"
 * @import { Who } from "../lib/session.js"
 * @typedef {{ who?: Who, totals?: Record<string, number>, games: Game[], next?: string | null }} State
 */

const list = byId("games");
const page = mount(/** @type {State} */ ({ games: [] }), draw);

/** @param {Who} who */
const gamesPath = (who) => (who ? "/games" : "/guest/games");

addEventListener("pageshow", () => void keepTrying(checkSession));
onReturn(recheckSession);
followSession(async (who) => {
  page.update({ who, totals: undefined, games: [] });
  if (who === undefined) return;
  const paths = [who ? "/me/totals" : "/guest/totals", gamesPath(who)];
  const [totals, first] = await keepTrying(() => Promise.all(paths.map((path) => api("GET", path))));
  if (who === page.state.who) page.update({ totals, ...first });
});

onSubmit("older", async () => {
  const { who, games, next } = page.state;
  await checkSession();
  const older = await api("GET", `${gamesPath(who)}?before=${encodeURIComponent(next ?? "")}`);
  if (games !== page.state.games) return;
  page.update({ games: [...games, ...older.games], next: older.next });
  list.children[games.length]?.querySelector("a")?.focus();
});

/** @param {State} state */
function draw({ who, totals, games, next }) {
  showScreen(totals ? "history" : "loading");
  const hasPlayedHere = Object.keys(loadAny("games")).length > 0;
  show({
    "no-games": games.length === 0 && !hasPlayedHere,
    "on-device": hasPlayedHere,
    older: next,
    "as-guest": who === null,
  });
  drawNotYou(who, games.length > 0);
  for (const result of ["won", "drawn", "lost"]) write(result, String(totals?.[result] ?? ""));
  if (games.length === 0) list.replaceChildren();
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
