import "../components/shell.js";
import { Board } from "../components/board.js";
import { drawHeadline } from "../components/panel.js";
import { share } from "../components/share.js";
import { Stepper } from "../components/stepper.js";
import { base, byId, onClick, siteUrl, write } from "../lib/dom.js";
import { announce } from "../lib/feedback.js";
import { dateOf, t } from "../lib/i18n.js";
import { lookUp } from "../lib/look-up.js";
import { MARKS, moverOf, notation, reviewPath, sceneOf } from "../lib/notation.js";
import { mount, showScreen } from "../lib/page.js";
import { Problem } from "../lib/problem.js";
import { boardAndClockWords, endingWords, facts, headline, namesOf, spokenMove, spokenStanding } from "../lib/words.js";

/**
 * @import { Game } from "../lib/api.js"
 * @typedef {{ game?: Game, at: number, missing?: string }} State
 */

// Chat apps add to a link's end.
const id = location.pathname.slice(base.length).match(/^\/games\/([a-z\d]+)/i)?.[1] ?? "-";
/** A player's own links here say which side was theirs. */
const own = MARKS.find((mark) => location.hash === `#as=${mark}`);
const board = new Board(byId("board"), () => {});
const stepper = new Stepper(go);
const page = mount(/** @type {State} */ ({ at: 0 }), draw);

onClick("share", () => share("game", `${siteUrl}/games/${id}`, t("replay.message")));
void lookUp(`/games/${id}`, "game_not_found").then((found) => {
  if (found instanceof Problem) return page.update({ missing: found.message });
  page.update({ game: found });
  go(found.moves.length);
});

/** @param {State} state */
function draw({ game, at, missing = "" }) {
  showScreen(game ? "replay" : missing ? "missing" : "loading");
  write("missing", missing);
  if (!game) return;
  const standing = standingAt(game, at);
  const { x: host, o: guest } = standing.names;
  board.show(sceneOf(game, at));
  stepper.show(at, game.moves.length);
  drawHeadline(headline(standing));
  write("title", t("replay.players", { host, guest }));
  write("detail", endingWords(standing, game.rule.win_length) || t("replay.step", { at, moves: game.moves.length }));
  write("facts", facts(boardAndClockWords(game.rule), dateOf(game.finished_at)));
  const reader = own && { as: own, vs: (own === "x" ? game.guest : game.host).name ?? t("game.deleted_player") };
  byId("review", HTMLAnchorElement).href = base + reviewPath(notation(game), reader);
}

/** @param {number} at */
function go(at) {
  page.update({ at });
  const { game } = page.state;
  if (!game) return;
  const standing = standingAt(game, at);
  const move = at > 0 ? spokenMove(standing, moverOf(game.first, at - 1), game.moves[at - 1]) : "";
  announce(`${move} ${spokenStanding(standing)}`.trim());
}

/** @type {(game: Game, at: number) => import("../lib/words.js").Standing} */
function standingAt(game, at) {
  return { names: namesOf(game), turn: moverOf(game.first, at), result: at === game.moves.length ? game.result : null };
}
