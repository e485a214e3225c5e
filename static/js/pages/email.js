import "../components/shell.js";
import { onSubmit } from "../components/form.js";
import { api } from "../lib/api.js";
import { write } from "../lib/dom.js";
import { leave, take } from "../lib/handover.js";
import { isolated, t } from "../lib/i18n.js";
import { tokenInAddress } from "../lib/mailed-link.js";
import { followMember } from "../lib/member.js";
import { goTo, mount, showScreen } from "../lib/page.js";
import { Problem, replacing } from "../lib/problem.js";
import { followSession, tellOtherTabs } from "../lib/session.js";

/** @typedef {{ account?: import("../lib/api.js").Account }} State */

const keptToken = take("emailToken");
const token = () => tokenInAddress() || keptToken;

const page = mount(/** @type {State} */ ({}), ({ account }) => {
  showScreen(account ? "email" : "loading");
  write("present", account ? t("email.detail", { email: isolated(account.email) }) : "");
});

// The link often opens in a browser that has to sign in first.
followSession((who) => who === null && leave("emailToken", token()));
followMember((account) => page.update({ account }));

onSubmit("confirm", async () => {
  const refusal = replacing("bad_token", new Problem("bad_email_link"));
  const { email } = await api("POST", "/me/email/confirm", { token: token() }).catch(refusal);
  tellOtherTabs();
  leave("notice", t("email.changed", { email: isolated(email) }));
  await goTo("/account", "replace");
});
