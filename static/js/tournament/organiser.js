// The organiser's screen: the invitation, the controls, and every player, who can still be edited after the end.

import { address, drawCode } from "../components/invitation.js";
import { ask } from "../components/question.js";
import { showLink } from "../components/share.js";
import { api } from "../lib/api.js";
import { base, byId, element, onClick, setUsable, show, siteUrl, write } from "../lib/dom.js";
import { announce, notifyProblem } from "../lib/feedback.js";
import { isolated, t } from "../lib/i18n.js";
import { goTo } from "../lib/page.js";
import { facts, nameOf, titleOf } from "../lib/words.js";
import { PlayerDialog } from "./player-dialog.js";
import { RemovedDialog } from "./removed-dialog.js";
import { runAgain } from "./run-again.js";
import { ruleWords } from "./screens.js";
import { drawRows, gameCount, ownRow } from "./standings.js";
import { waitWords } from "./words.js";

/** @import { Entrant, Tournament, YourTournament } from "../lib/api.js" */

const MAX_MINUTES = 120;
const EXTRA_MINUTES = [1, 5];

/** @param {Entrant} player */
const isAbsent = (player) => player.state === "away" && gameCount(player) === 0;

export class OrganiserView {
  /** @type {YourTournament | undefined} */
  #current;
  #dialog;
  #removed;

  /**
   * @param {import("./feed.js").Feed} feed
   * @param {{ join(name: string): Promise<void>, pause(paused: boolean): Promise<void> }} player For an organiser who plays.
   */
  constructor(feed, player) {
    /** @type {(id: string, act: (tournament: Tournament, current: YourTournament) => unknown) => void} */
    const on = (id, act) =>
      onClick(id, () => attempt(() => this.#current && act(this.#current.tournament, this.#current)));
    this.#dialog = new PlayerDialog(feed);
    this.#removed = new RemovedDialog(feed);

    on("start", () => feed.send({ type: "start" }));
    on("end", async () => (await ask("end_tournament")) && feed.send({ type: "end" }));
    on("pause-all", ({ paused_at }) => feed.send({ type: "pause_all", paused: !paused_at }));
    on("lock", async ({ locked }) => {
      await feed.send({ type: "lock", locked: !locked });
      announce(t(locked ? "organiser.unlocked" : "organiser.locked"));
    });
    for (const extra of EXTRA_MINUTES) {
      on(`add-${extra}`, async ({ rule }) => {
        const minutes = Math.min(rule.minutes + extra, MAX_MINUTES);
        await feed.send({ type: "set_minutes", minutes });
        announce(t("organiser.length", { count: minutes }));
      });
    }
    on("clear", ({ players }) => this.#dialog.remove(players.filter(isAbsent), isAbsent));
    on("again", ({ code }) => runAgain(code));
    on("invite", ({ code }) => showLink("tournament", { url: `${siteUrl}/t/${code}` }));
    on("play-too", () => player.join(""));
    on("organiser-pause", (_, current) => player.pause(ownRow(current)?.state !== "paused"));
    for (const id of ["delete", "end-delete"]) onClick(id, () => attempt(() => deleteTournament(feed.path)));
    for (const id of ["organiser-players", "end-players"]) {
      byId(id).addEventListener("click", ({ target }) => {
        const row = target instanceof Element ? target.closest("button")?.closest("tr") : undefined;
        if (row) this.#dialog.open(row.dataset.player ?? "");
      });
    }
  }

  /**
   * @param {YourTournament | undefined} current Nothing, while another screen is on show.
   * @param {boolean} [wantsBreak]
   */
  show(current, wantsBreak) {
    this.#current = current;
    this.#dialog.show(current?.tournament);
    this.#removed.show(current?.tournament);
    if (!current) return;
    const { you, tournament } = current;
    const own = ownRow(current);
    const { code, status, locked, paused_at, rule, players, player_count } = tournament;
    if (status === "finished")
      return drawRows("end-players", players, you.player, (row) => [row.points, row.losses, editButton(row)]);
    const isOpen = status !== "finishing";
    const absentees = players.filter(isAbsent).length;

    write("organiser-title", titleOf(tournament));
    write("organiser-rule", ruleWords(tournament));
    write("where", locked ? t("organiser.locked") : t("organiser.where", { address: isolated(address) }));
    drawCode(code, `/t/${code}`);
    byId("projector", HTMLAnchorElement).href = `${base}/t/${code}/screen`;
    write("organiser-status", statusWords(tournament));
    write("pause-all", t(paused_at ? "organiser.resume" : "organiser.pause"));
    byId("pause-all").classList.toggle("primary", Boolean(paused_at));
    write("lock", t(locked ? "organiser.unlock" : "organiser.lock"));
    write("organiser-count", t("tournament.players", { count: player_count }));
    write("clear", t("organiser.clear", { count: absentees }));
    write("organiser-own", own ? waitWords(current, wantsBreak) : "");
    write("organiser-pause", t(own?.state === "paused" ? "tournament.back" : "tournament.break"));
    for (const extra of EXTRA_MINUTES) setUsable(byId(`add-${extra}`), rule.minutes < MAX_MINUTES);
    setUsable(byId("start"), player_count >= 2);
    const hadFocus = document.activeElement?.matches("#start, #pause-all, #end, #clear, #play-too");
    show({
      "start-row": status === "waiting",
      "pause-all": status === "playing",
      end: status === "playing",
      "site-full": isOpen && you.site_full,
      "organiser-controls": isOpen,
      "organiser-invitation": isOpen,
      "play-too": isOpen && !own && !you.removed,
      "organiser-playing": isOpen && own,
      "organiser-standings": player_count > 0,
      "organiser-empty": player_count === 0,
      clear: absentees > 1,
    });
    if (hadFocus && document.activeElement?.closest("[hidden]")) byId("organiser-status").focus();
    drawRows("organiser-players", players, you.player, (row) => [stateOf(row), row.points, editButton(row)]);
  }
}

/** @param {Tournament} tournament */
function statusWords({ status, paused_at, player_count, playing_count }) {
  if (status === "waiting") return t(player_count < 2 ? "organiser.needs_players" : "organiser.ready");
  const count = Math.ceil(playing_count / 2);
  const games = t(status === "playing" ? "organiser.games" : "organiser.finishing", { count });
  return paused_at ? facts(t("screen.paused"), games) : games;
}

/** @param {Entrant} player */
function stateOf({ state }) {
  return element("span", { class: `state ${state}` }, t(`organiser.state.${state}`));
}

/** @param {Entrant} player */
function editButton(player) {
  const label = t("organiser.edit_player", { name: nameOf(player) });
  return element("button", { type: "button", class: "quiet", "aria-label": label }, t("organiser.edit"));
}

/** @param {string} path */
async function deleteTournament(path) {
  if (!(await ask("delete_tournament"))) return;
  await api("DELETE", path);
  await goTo("/organise", "replace");
}

/** @param {() => unknown} act */
async function attempt(act) {
  try {
    await act();
  } catch (error) {
    notifyProblem(error);
  }
}
