import "../components/shell.js";
import { boardOf, engine } from "../engine/client.js";
import { byId, element } from "../lib/dom.js";
import { letter, other } from "../lib/words.js";
import { Match } from "../local/match.js";

/** @typedef {{ id: string, title: string, line: string, against?: string, idea: string, claims: { says: string }[] }} Study */

try {
  /** @type {Study[]} */
  const studies = await (await fetch(new URL("../../studies.json", import.meta.url))).json();
  byId("studies").append(...(await Promise.all(studies.map(article))));
  byId("loading").hidden = true;
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
} catch {
  byId("loading").textContent = "The studies could not load. Check your connection, and reload the page.";
}

/** @param {Study} study */
async function article({ id, title, line, against = "perfect", idea, claims }) {
  const view = await engine.view(line);
  const diagram = element("div");
  const turn = element("p", { class: "turn" }, `${letter(view.turn)} to move`);
  const button = element("button", { type: "button", "aria-describedby": `${id}-title` }, "Play it out");
  const match = new Match(diagram, turn, { study: title, lettered: true, idle: playOut });
  match.board.show(boardOf(view));
  button.addEventListener("click", () => playOut());

  /** @param {string} [square] A tap on the diagram begins the game with that move. */
  async function playOut(square) {
    const name = against === "alden" ? "Alden" : letter(other(view.turn));
    await match.start(line, { mark: other(view.turn), level: against, name }, `You are ${letter(view.turn)}.`);
    button.textContent = "Start again";
    if (square) await match.choose(square);
    else match.board.focus();
  }

  const heading = element("h3", { id: `${id}-title` }, title);
  const lesson = element("p", {}, claims.map(({ says }) => says).join(" "));
  return element("article", { id, class: "study" }, heading, element("p", {}, idea), turn, diagram, lesson, button);
}
