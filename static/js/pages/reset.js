import "../components/shell.js";
import { arrive } from "../components/arrive.js";
import { onSubmit } from "../components/form.js";
import { api } from "../lib/api.js";
import { rememberDestination } from "../lib/arrival.js";
import { byId, show, write } from "../lib/dom.js";
import { take } from "../lib/handover.js";
import { isolated, t } from "../lib/i18n.js";
import { addressOf, tokenInAddress } from "../lib/mailed-link.js";
import { mount, showScreen } from "../lib/page.js";
import { asProblem } from "../lib/problem.js";

const page = mount(
  { token: tokenInAddress(), email: "", hasAsked: false, dead: "" },
  ({ token, email, hasAsked, dead }) => {
    showScreen(token ? "choose" : "ask");
    show({ asked: hasAsked, dead, reset: !dead });
    write("dead", dead);
    byId("user", HTMLInputElement).value = email;
  },
);

byId("email", HTMLInputElement).value ||= take("email");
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
  page.update({ token, email: "", dead: "" });
  try {
    if (token) page.update({ email: await addressOf(token) });
  } catch (error) {
    // After any other failure the form may still work.
    const { code, message } = asProblem(error);
    if (code === "bad_token") page.update({ dead: message });
  }
}
