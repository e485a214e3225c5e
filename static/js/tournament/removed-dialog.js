// Where the organiser lets a removed player back in.

import { clearMessages, onSubmit } from "../components/form.js";
import { byId, element, hasChildren, onClick, show } from "../lib/dom.js";
import { notify } from "../lib/feedback.js";
import { isolated, t } from "../lib/i18n.js";
import { isProblem } from "../lib/problem.js";
import { facts } from "../lib/words.js";

export class RemovedDialog {
  #dialog = byId("removed", HTMLDialogElement);
  #list = byId("removed-player", HTMLSelectElement);
  /** @type {Map<string, string>} By id. A removal erases the name on the server, so only this page may still know it. */
  #names = new Map();

  /** @param {import("./feed.js").Feed} feed */
  constructor(feed) {
    for (const id of ["open-removed", "end-removed"]) onClick(id, () => this.#open());
    onClick("close-removed", () => this.#dialog.close());
    this.#list.addEventListener("change", () => this.#suggestName());
    onSubmit("restore", async ({ player, name }) => {
      await feed.send({ type: "restore", player, name }).catch((error) => {
        throw isProblem(error, "name_taken") ? error.at("name") : error;
      });
      this.#dialog.close();
      notify(t("organiser.restored", { name: isolated(name) }));
    });
  }

  /** @param {import("../lib/api.js").Tournament | undefined} tournament */
  show(tournament) {
    const { players = [], removed = [] } = tournament ?? {};
    for (const { id, name } of players) this.#names.set(id, name);
    const options = removed.map(({ id, points, games }) => {
      const name = this.#names.get(id);
      const words = facts(
        name && isolated(name),
        t("podium.points", { count: points }),
        t("organiser.played", { games }),
      );
      return element("option", { value: id }, words);
    });
    if (!hasChildren(this.#list, options)) {
      this.#list.replaceChildren(...options);
      this.#dialog.close();
    }
    show({ "open-removed": removed.length > 0, "end-removed": removed.length > 0 });
  }

  #open() {
    clearMessages(byId("restore", HTMLFormElement));
    this.#suggestName();
    this.#dialog.showModal();
  }

  #suggestName() {
    byId("restored-name", HTMLInputElement).value = this.#names.get(this.#list.value) ?? "";
  }
}
