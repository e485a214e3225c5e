// Joining two rows of a series that are one player's. Across a series a player is a name, so this renames.

import { clearMessages, onSubmit } from "../components/form.js";
import { api } from "../lib/api.js";
import { byId, element, onClick, show } from "../lib/dom.js";
import { notify } from "../lib/feedback.js";
import { isolated, t } from "../lib/i18n.js";
import { hasPlayed } from "./figures.js";

/**
 * @import { Pupil } from "./figures.js"
 * @import { Term } from "./series.js"
 */

/** @type {(one: Pupil, other: Pupil) => boolean} */
const neverMet = (one, other) => !one.entries.some((entry, at) => hasPlayed(entry) && hasPlayed(other.entries[at]));

/** @param {Pupil} pupil */
const daysOf = ({ entries }) => entries.filter(hasPlayed).length;

export class JoinRows {
  #dialog = byId("join-rows", HTMLDialogElement);
  #wrong = byId("wrong-name", HTMLSelectElement);
  #right = byId("right-name", HTMLSelectElement);
  /** @type {Term} */
  #term = { lessons: [], pupils: [], size: 0 };

  /** @param {() => Promise<void>} reload */
  constructor(reload) {
    onClick("open-join-rows", () => {
      clearMessages(byId("join-rows-form", HTMLFormElement));
      this.#fill(this.#wrong, (pupil) => this.#hasMatch(pupil));
      this.#fillMatches();
      this.#dialog.showModal();
    });
    onClick("close-join-rows", () => this.#dialog.close());
    this.#wrong.addEventListener("change", () => this.#fillMatches());
    onSubmit("join-rows-form", async ({ wrong, right }) => {
      const kept = this.#term.pupils[Number(right)];
      await this.#rename(this.#term.pupils[Number(wrong)], kept);
      this.#dialog.close();
      notify(t("organiser.renamed", { name: isolated(kept.name) }));
      await reload();
    });
  }

  /** @param {Term} term */
  show(term) {
    this.#term = term;
    show({ "open-join-rows": term.pupils.some((pupil) => this.#hasMatch(pupil)) });
  }

  /** @param {Pupil} pupil */
  #hasMatch(pupil) {
    return this.#term.pupils.some((other) => neverMet(pupil, other));
  }

  #fillMatches() {
    this.#fill(this.#right, (other) => neverMet(this.#term.pupils[Number(this.#wrong.value)], other));
  }

  /**
   * @param {HTMLSelectElement} list
   * @param {(pupil: Pupil) => boolean} isOffered
   */
  #fill(list, isOffered) {
    const { pupils } = this.#term;
    // The name to change is most likely one that was used once, and the name to keep one that was used often.
    const order = list === this.#wrong ? 1 : -1;
    const offered = pupils
      .filter(isOffered)
      .sort((a, b) => order * (daysOf(a) - daysOf(b)) || a.name.localeCompare(b.name));
    const option = (/** @type {Pupil} */ pupil) =>
      element("option", { value: String(pupils.indexOf(pupil)), translate: "no" }, pupil.name);
    list.replaceChildren(...offered.map(option));
  }

  /**
   * Each step is safe to repeat, so after a failure the organiser can just try again.
   * @param {Pupil} wrong
   * @param {Pupil} right
   */
  async #rename(wrong, right) {
    for (const [at, { tournament }] of this.#term.lessons.entries()) {
      const entry = wrong.entries[at];
      const namesake = right.entries[at];
      if (!entry || !hasPlayed(entry)) continue;
      const send = (/** @type {object} */ command) => api("POST", `/tournaments/${tournament.code}/commands`, command);
      // A place with no games may hold the name.
      if (namesake) await send({ type: "remove", player: namesake.id });
      await send({ type: "rename", player: entry.id, name: right.name });
    }
  }
}
