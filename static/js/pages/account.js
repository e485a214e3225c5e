import "../components/shell.js";
import { onSubmit } from "../components/form.js";
import { listLink } from "../components/list-link.js";
import { ask } from "../components/question.js";
import { api, currentAccount, isProblem } from "../lib/api.js";
import { signInFirst } from "../lib/arrival.js";
import { base, byId } from "../lib/dom.js";
import { tell } from "../lib/status.js";
import { boardWords, isolated } from "../lib/words.js";

/** @import { Game } from "../lib/api.js" */

const nameField = byId("name", HTMLInputElement);
let before = "";

onSubmit("older", async () => (await showGames())?.querySelector("a")?.focus());

onSubmit("sign-out", async () => {
  await api("DELETE", "/session");
  location.assign(`${base}/`);
});

onSubmit("rename", async ({ name }) => {
  nameField.value = (await api("PATCH", "/me", { name })).name;
  return "Your name is saved.";
});

onSubmit("change-password", async (passwords) => {
  await api("PATCH", "/me", passwords);
  byId("change-password", HTMLFormElement).reset();
  return "Your password is changed.";
});

onSubmit("delete", async ({ password }) => {
  const detail =
    "Your rooms close, and your data is removed for good. Opponents keep their games, without your name: guests for 90 days.";
  if (!(await ask("Delete your account?", detail, "Delete account"))) return;
  await api("DELETE", "/me", { password });
  location.assign(`${base}/`);
});

load().catch((error) => {
  if (!isProblem(error)) throw error;
  tell(byId("loading"), error.message);
});

async function load() {
  const account = await currentAccount();
  if (!account) return signInFirst("account");
  byId("address").textContent = account.email;
  nameField.value = account.name;
  await showGames();
  byId("loading").hidden = true;
  byId("account").hidden = false;
}

/** Adds the next page of games, and gives the first of them. */
async function showGames() {
  /** @type {{ games: Game[], next: string | null }} */
  const { games, next } = await api("GET", `/games?before=${encodeURIComponent(before)}`);
  const items = games.map(gameItem);
  before = next ?? "";
  byId("games").append(...items);
  byId("older").hidden = next === null;
  byId("no-games").hidden = byId("games").childElementCount > 0;
  return items.at(0);
}

/** @param {Game} game */
function gameItem({ id, rule, host, guest, result, finished_at, your_mark }) {
  const { name } = your_mark === "x" ? guest : host;
  const outcome = !result.winner ? "Drew with" : result.winner === your_mark ? "Won against" : "Lost to";
  const when = new Date(finished_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const title = `${outcome} ${name === null ? "a deleted account" : isolated(name)}`;
  return listLink(`/games/${id}`, title, `${boardWords(rule.size, rule.win_length)} · ${when}`);
}
