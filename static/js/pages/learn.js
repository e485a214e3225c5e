import "../components/shell.js";
import { Board } from "../components/board.js";
import { drawHeadline } from "../components/panel.js";
import { Timer } from "../components/timer.js";
import { engine, sceneOfView } from "../engine/client.js";
import { byId, onClick, write } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { letter, other } from "../lib/notation.js";
import { mount } from "../lib/page.js";
import { ALDEN } from "../local/alden.js";
import { Match } from "../local/match.js";

for (const article of document.querySelectorAll("article")) void setUp(article);

/** @param {HTMLElement} article */
async function setUp({ id, dataset: { line = "", against = "" } }) {
  const diagram = await engine.view(line);
  const mark = other(diagram.turn);
  const button = byId(`${id}-play`);
  const computer = against === "alden" ? ALDEN : { mark, level: against, name: letter(mark) };
  const match = new Match({ changed: (game) => study.update({ game }) });
  const timer = new Timer(byId(`${id}-timer`));
  const playOut = () => {
    timer.restart();
    return match.start(line, computer, t("say.you_play", { mark: letter(diagram.turn) }));
  };
  /** @param {string} square A tap on the diagram begins the game with that move. */
  const choose = (square) => Promise.all([study.state.game ?? playOut(), match.choose(square)]);
  const board = new Board(byId(`${id}-board`), choose, {
    study: byId(`${id}-title`).textContent ?? "",
    lettered: true,
  });

  const study = mount(/** @type {{ game?: import("../local/match.js").Game }} */ ({}), ({ game }) => {
    const toMove = { text: t("turn.mark", { mark: letter(diagram.turn) }), mark: diagram.turn };
    board.show(game?.board ?? { ...sceneOfView(diagram), playable: true, mover: diagram.turn });
    timer.setRunning(Boolean(game && !game.standing.result));
    drawHeadline(game?.headline ?? toMove, byId(`${id}-turn`));
    write(button, t(game ? "learn.restart" : "learn.play"));
  });
  onClick(button.id, () => {
    board.offerFocus(button);
    void playOut();
  });
}
