import "../components/shell.js";
import { fieldsOf, onSubmit } from "../components/form.js";
import { api, isProblem } from "../lib/api.js";
import { arrive, destination } from "../lib/arrival.js";
import { byId } from "../lib/dom.js";

byId("why").hidden = destination() !== "create";

onSubmit("sign-in", async (credentials) => {
  try {
    await api("POST", "/session", credentials);
  } catch (error) {
    byId("resend").hidden = !isProblem(error, "unconfirmed");
    throw error;
  }
  arrive();
});

onSubmit("resend", async () => {
  await api("POST", "/accounts/resend", fieldsOf(byId("sign-in", HTMLFormElement)));
  return "You have asked for a new link. Earlier ones still work.";
});
