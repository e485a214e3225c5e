import "../components/shell.js";
import { arrive } from "../components/arrive.js";
import { clearMessages, onSubmit, showProblem } from "../components/form.js";
import { api } from "../lib/api.js";
import { byId, show } from "../lib/dom.js";
import { leave } from "../lib/handover.js";
import { t } from "../lib/i18n.js";
import { addressOf, tokenIn, tokenInAddress } from "../lib/mailed-link.js";
import { goTo, mount } from "../lib/page.js";
import { Problem, asProblem, isProblem, replacing } from "../lib/problem.js";
import { checkSession } from "../lib/session.js";

const form = byId("confirm", HTMLFormElement);

const page = mount({ token: "", email: "" }, ({ token, email }) => {
  show({ paste: !token, user: token });
  byId("email", HTMLInputElement).value = email;
});

// Mail scanners open links and run their scripts, so nothing changes until a person gives the password.
onSubmit("confirm", async (fields) => {
  const token = page.state.token || tokenIn(fields.token);
  page.update({ email: await addressOf(token).catch(askForLink) });
  const wrongPassword = new Problem("not_chosen_password").at("password");
  await api("POST", "/accounts/confirm", { token, password: fields.password }).catch(
    replacing("bad_credentials", wrongPassword),
  );
  await arrive("create", { byMail: true });
});
addEventListener("hashchange", readLink);
void readLink();

async function readLink() {
  const token = tokenInAddress();
  clearMessages(form);
  page.update({ token, email: "" });
  try {
    if (token) page.update({ email: await addressOf(token).catch(askForLink) });
  } catch (error) {
    const isDone = isProblem(error, "already_confirmed") && (await checkSession().catch(() => undefined))?.account;
    if (!isDone) return showProblem(form, asProblem(error));
    leave("notice", t("confirm.done"));
    await goTo("/create", "replace");
  }
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function askForLink(error) {
  if (isProblem(error, "bad_token")) page.update({ token: "" });
  throw error;
}
