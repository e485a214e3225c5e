import "../components/shell.js";
import { arrive } from "../components/arrive.js";
import { onSubmit } from "../components/form.js";
import { api } from "../lib/api.js";
import { destination, rememberDestination } from "../lib/arrival.js";
import { byId, onClick, show, write } from "../lib/dom.js";
import { isolated, t } from "../lib/i18n.js";
import { tokenIn } from "../lib/mailed-link.js";
import { goTo, mount, showScreen } from "../lib/page.js";
import { Problem, replacing } from "../lib/problem.js";
import { followSession } from "../lib/session.js";

/** @typedef {{ sent?: { email: string, password?: string } }} State */

/** @type {Record<string, import("../lib/i18n.js").Key | undefined>} By where the visitor is going. */
const REASONS = { create: "signup.why", organise: "signup.why_tournament" };

const page = mount(/** @type {State} */ ({ sent: history.state?.sent }), ({ sent }) => {
  // A reload comes back to this screen, without the password.
  history.replaceState({ sent: sent && { email: sent.email } }, "");
  showScreen(sent ? "sent" : "start");
  show({ resend: sent?.password });
  write("why", t(REASONS[destination()] ?? "signup.benefit"));
  write("sent-to", sent ? t("signup.sent_to", { email: isolated(sent.email) }) : "");
});

onSubmit("sign-up", async ({ email, name, password }) => {
  const otherDomain = new Problem("domain_not_allowed").at("email");
  await api("POST", "/accounts", { email, name, password }).catch(replacing("domain_not_allowed", otherDomain));
  rememberDestination();
  page.update({ sent: { email, password } });
});

onSubmit("paste", async ({ token }) => {
  if (!page.state.sent?.password) return goTo(`/confirm#token=${tokenIn(token)}`);
  const confirmation = { token: tokenIn(token), password: page.state.sent?.password };
  const otherLink = new Problem("other_sign_up").at("token");
  await api("POST", "/accounts/confirm", confirmation).catch(replacing("bad_credentials", otherLink));
  await arrive("create");
});

onSubmit("resend", async () => {
  await api("POST", "/accounts/resend", page.state.sent);
  return t("mailed.asked_again");
});

onClick("change-address", () => {
  page.update({ sent: undefined });
  byId("email").focus();
});
// The password is not kept for whoever presses Back.
addEventListener("pagehide", () => page.update({ sent: page.state.sent && { email: page.state.sent.email } }));

// The link is often opened in another tab, which signs this one in too.
followSession((who) => {
  if (who && (page.state.sent || destination())) void goTo(`/${destination() || "create"}`, "replace");
});
