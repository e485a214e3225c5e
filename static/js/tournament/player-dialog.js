// What the organiser can do about one player: rename them, move their place, or remove them.

import { clearMessages, onSubmit } from "../components/form.js";
import { ask } from "../components/question.js";
import { showLink } from "../components/share.js";
import { api } from "../lib/api.js";
import { byId, offerFocus, onClick, show, write } from "../lib/dom.js";
import { notify, notifyProblem } from "../lib/feedback.js";
import { isolated, listOf, t } from "../lib/i18n.js";
import { isProblem } from "../lib/problem.js";
import { nameOf } from "../lib/words.js";

/** @import { Entrant, Tournament } from "../lib/api.js" */

/** How many names a question gives, to show who is meant. */
const NAMES_ASKED = 5;

export class PlayerDialog {
  #dialog = byId("player", HTMLDialogElement);
  /** @type {Entrant[]} */
  #players = [];
  #isOver = false;
  #id = "";
  /** A version of the tournament in which the link on show was not used yet. */
  #unusedAt = Infinity;
  #feed;

  /** @param {import("./feed.js").Feed} feed */
  constructor(feed) {
    this.#feed = feed;
    onSubmit("rename", async ({ name }) => {
      await feed.send({ type: "rename", player: this.#id, name }).catch((error) => {
        throw isProblem(error, "name_taken") ? error.at("name") : error;
      });
      this.#dialog.close();
      notify(t("organiser.renamed", { name: isolated(this.#player?.name ?? name) }));
    });
    /** @type {(id: string, act: (player: Entrant) => Promise<unknown>) => void} */
    const on = (id, act) =>
      onClick(id, () => {
        this.#dialog.close();
        if (this.#player) act(this.#player).catch(notifyProblem);
      });
    on("place-link", async ({ id, name }) => {
      const link = await api("POST", `${feed.path}/seat-link`, { player: id });
      // The feed skips states, so it may never show the link before it is used.
      this.#unusedAt = (await api("GET", feed.path)).tournament.version;
      showLink("place", link, { name: isolated(name) });
    });
    on("remove", (player) => this.remove([player]));
    on("remove-later", (player) => this.remove(this.#fromOn(player)));
    onClick("close-player", () => this.#dialog.close());
  }

  /** @param {string} id */
  open(id) {
    this.#id = id;
    this.#unusedAt = Infinity;
    clearMessages(byId("rename", HTMLFormElement));
    byId("new-name", HTMLInputElement).value = this.#player?.name ?? "";
    this.#dialog.showModal();
    this.#draw();
  }

  /** @param {Tournament | undefined} tournament */
  show(tournament) {
    this.#players = tournament?.players ?? [];
    if (tournament && tournament.version > this.#unusedAt && this.#player && !this.#player.details?.seat_link) {
      this.#unusedAt = Infinity;
      byId("link-dialog", HTMLDialogElement).close();
      notify(t("organiser.moved", { name: nameOf(this.#player) }));
    }
    this.#isOver = tournament?.status === "finished";
    if (this.#dialog.open) this.#draw();
  }

  /**
   * Asks first.
   * @param {Entrant[]} players
   * @param {(player: Entrant) => boolean} [isStillMeant] Checked after the answer, since a player may have come back.
   */
  async remove(players, isStillMeant = () => true) {
    const names = players.slice(0, NAMES_ASKED).map(nameOf);
    const values = { names: listOf(players.length > NAMES_ASKED ? [...names, "…"] : names), count: players.length };
    if (!(await ask(players.length === 1 ? "remove_player" : "remove_players", values))) return;
    const asked = new Set(players.map(({ id }) => id));
    const ids = this.#players.filter((player) => asked.has(player.id) && isStillMeant(player)).map(({ id }) => id);
    await this.#feed.send({ type: "remove_many", players: ids });
    notify(t("organiser.removed", { count: ids.length }));
    offerFocus(byId(this.#isOver ? "winner" : "organiser-count"));
  }

  get #player() {
    return this.#players.find(({ id }) => id === this.#id);
  }

  /**
   * The player and all who joined after them, in that order.
   * @param {Entrant} first
   */
  #fromOn(first) {
    /** @param {Entrant} player */
    const numberOf = ({ details }) => details?.number ?? 0;
    const later = this.#players.filter((player) => numberOf(player) >= numberOf(first));
    return later.sort((a, b) => numberOf(a) - numberOf(b));
  }

  #draw() {
    const player = this.#player;
    if (!player) return this.#dialog.close();
    const later = this.#fromOn(player).length - 1;
    write("player-title", nameOf(player));
    write("remove-later", t("organiser.remove_later", { count: later }));
    show({ "place-link": player.details?.guest && !this.#isOver, "remove-later": later > 1 });
  }
}
