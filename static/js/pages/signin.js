import "../components/shell.js";
import { arrive } from "../components/arrive.js";
import { fieldsOf, onSubmit } from "../components/form.js";
import { api } from "../lib/api.js";
import { destination, rememberDestination } from "../lib/arrival.js";
import { byId, show } from "../lib/dom.js";
import { leave, take } from "../lib/handover.js";
import { t } from "../lib/i18n.js";
import { goTo, mount } from "../lib/page.js";
import { isProblem } from "../lib/problem.js";
import { followSession } from "../lib/session.js";

const page = mount({ isUnconfirmed: false }, ({ isUnconfirmed }) =>
  show({ why: destination() === "create", resend: isUnconfirmed }),
);

show({ "in-doubt": take("passwordInDoubt") });
byId("forgot").addEventListener("click", () => leave("email", byId("email", HTMLInputElement).value));
followSession((who) => who && destination() && void goTo(`/${destination()}`, "replace"));

onSubmit("sign-in", async (credentials) => {
  try {
    await api("POST", "/session", credentials);
  } catch (error) {
    page.update({ isUnconfirmed: isProblem(error, "unconfirmed") });
    throw error;
  }
  await arrive("");
});

onSubmit("resend", async () => {
  rememberDestination();
  await api("POST", "/accounts/resend", fieldsOf(byId("sign-in", HTMLFormElement)));
  return t("mailed.asked_again");
});
