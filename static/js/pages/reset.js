import "../components/shell.js";
import { onSubmit, showProblem } from "../components/form.js";
import { api } from "../lib/api.js";
import { arrive, rememberDestination } from "../lib/arrival.js";
import { byId, show } from "../lib/dom.js";
import { isolated, t } from "../lib/i18n.js";
import { addressOf, tokenInAddress } from "../lib/mailed-link.js";
import { mount, showScreen } from "../lib/page.js";
import { asProblem } from "../lib/problem.js";

const page = mount({ token: tokenInAddress(), email: "", hasAsked: false }, ({ token, email, hasAsked }) => {
  showScreen(token ? "choose" : "ask");
  show({ asked: hasAsked });
  byId("user", HTMLInputElement).value = email;
});

onSubmit("forgot", async ({ email }) => {
  await api("POST", "/accounts/forgot", { email });
  rememberDestination();
  page.update({ hasAsked: true });
  return t("reset.asked", { email: isolated(email) });
});

onSubmit("reset", async ({ password }) => {
  await api("POST", "/accounts/reset", { token: page.state.token, password });
  await arrive("", { byMail: true });
});
addEventListener("hashchange", readLink);
void readLink();

async function readLink() {
  const token = tokenInAddress();
  page.update({ token, email: "" });
  try {
    if (token) page.update({ email: await addressOf(token) });
  } catch (error) {
    showProblem(byId("reset", HTMLFormElement), asProblem(error));
  }
}
