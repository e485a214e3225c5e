import "../components/shell.js";
import { Board } from "../components/board.js";
import { Stepper } from "../components/stepper.js";
import { api, isProblem } from "../lib/api.js";
import { base, byId } from "../lib/dom.js";
import { tell } from "../lib/status.js";
import { boardWords, isolated, letter, marksOf, moverOf, notation } from "../lib/words.js";

api("GET", `/games/${location.pathname.split("/").at(-1)}`).then(showGame, (error) => {
  if (!isProblem(error)) throw error;
  tell(byId("loading"), error.message);
});

/** @param {import("../lib/api.js").Game} game */
function showGame(game) {
  const { rule, first, moves, result } = game;
  const board = new Board(byId("board"), () => {});
  const stepper = new Stepper(go);
  const [host, guest] = [game.host, game.guest].map(({ name }) =>
    name === null ? "A deleted account" : isolated(name),
  );
  const manner = result.reason === "resigned" ? " by resignation" : "";
  const ending = result.winner ? `${letter(result.winner)} wins${manner}.` : "It is a draw.";

  /** @param {number} at */
  function go(at) {
    const [played, isEnd] = [moves.slice(0, at), at === moves.length];
    const marks = marksOf(first, played);
    board.show({
      size: rule.size,
      winLength: rule.win_length,
      marks,
      last: played.at(-1),
      line: isEnd ? result.line : [],
    });
    stepper.show(at, moves.length);
    const move =
      at === 0 ? `${letter(first)} opens.` : `Move ${at}: ${letter(moverOf(first, at - 1))} ${played.at(-1)}.`;
    tell(byId("turn"), isEnd ? `${move} ${ending}` : move);
  }

  byId("title").textContent = `${host} (X) and ${guest} (O)`;
  byId("facts").textContent =
    `${boardWords(rule.size, rule.win_length)} · ${new Date(game.finished_at).toLocaleString()}`;
  byId("review", HTMLAnchorElement).href = `${base}/analysis#${notation(game)}`;
  byId("loading").hidden = true;
  byId("replay").hidden = false;
  go(moves.length);
}
