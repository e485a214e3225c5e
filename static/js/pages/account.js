import "../components/shell.js";
import { clearMessages, onSubmit } from "../components/form.js";
import { ask } from "../components/question.js";
import { api, download } from "../lib/api.js";
import { base, byId, element, write } from "../lib/dom.js";
import { leave, take } from "../lib/handover.js";
import { isolated, t } from "../lib/i18n.js";
import { confirmMember, followMember } from "../lib/member.js";
import { goTo, mount, showScreen } from "../lib/page.js";
import { Problem, isProblem, replacing } from "../lib/problem.js";
import { checkSession, tellOtherTabs } from "../lib/session.js";

/** @typedef {{ account?: import("../lib/api.js").Account }} State */

const wrongPassword = replacing("bad_credentials", new Problem("not_current_password").at("password"));
const page = mount(/** @type {State} */ ({}), draw);

followMember((account) => {
  // What was typed for one account is not for another.
  if (account?.email !== page.state.account?.email) {
    for (const form of byId("account").querySelectorAll("form")) {
      form.reset();
      clearMessages(form);
    }
  }
  if (account && account.name !== page.state.account?.name) byId("name", HTMLInputElement).value = account.name;
  page.update({ account });
});

onSubmit("sign-out", async () => {
  await api("DELETE", "/session");
  await goHome();
});

onSubmit("rename", async ({ name }) => {
  await confirmMember();
  byId("name", HTMLInputElement).value = (await api("PATCH", "/me", { name })).name;
  tellOtherTabs();
  await checkSession();
  return t("account.name_saved");
});

onSubmit("change-password", async ({ password, new_password }) => {
  await confirmMember();
  take("passwordInDoubt");
  await api("PATCH", "/me", { password, new_password }).catch((error) => {
    if (!isProblem(error, "offline", "bad_answer")) return wrongPassword(error);
    // If the change was made, this session has ended, and the next page is Sign in.
    leave("passwordInDoubt", "yes");
    throw new Problem("password_in_doubt");
  });
  byId("change-password", HTMLFormElement).reset();
  return t("account.password_changed");
});

onSubmit("change-email", async ({ email, password }) => {
  await confirmMember();
  const otherDomain = replacing("domain_not_allowed", new Problem("domain_not_allowed").at("email"));
  await api("POST", "/me/email", { email, password }).catch(wrongPassword).catch(otherDomain);
  byId("change-email", HTMLFormElement).reset();
  return t("account.email_asked", { email: isolated(email) });
});

onSubmit("export", async () => {
  await confirmMember();
  const href = URL.createObjectURL(await download("/me/export"));
  element("a", { href, download: "noughts-export.json" }).click();
  return t("account.downloaded");
});

onSubmit("delete", async ({ password }) => {
  const asked = page.state.account?.email;
  if (!(await ask("delete_account", {}, await tournamentsNotice()))) return;
  await confirmMember(asked);
  await api("DELETE", "/me", { password }).catch(wrongPassword);
  leave("notice", t("account.deleted"));
  await goHome();
});

/** What becomes of the account's tournaments, and the way to delete them. Nothing if it runs none. */
async function tournamentsNotice() {
  /** @type {{ tournaments: import("../lib/api.js").YourTournament[] }} */
  const { tournaments } = await api("GET", "/tournaments");
  if (!tournaments.some(({ you }) => you.organiser)) return [];
  const link = element("a", { href: `${base}/organise#earlier` }, t("ask.delete_account.tournaments_first"));
  return [element("p", {}, t("ask.delete_account.tournaments"), " ", link)];
}

/** @param {State} state */
function draw({ account }) {
  showScreen(account ? "account" : "loading");
  write("address", account ? t("nav.signed_in", { name: isolated(account.email) }) : "");
  byId("name", HTMLInputElement).defaultValue = account?.name ?? "";
  for (const id of ["password-user", "email-user", "proof-user"])
    byId(id, HTMLInputElement).defaultValue = account?.email ?? "";
}

function goHome() {
  tellOtherTabs();
  return goTo("/");
}
