import "../components/shell.js";
import { onSubmit } from "../components/form.js";
import { api } from "../lib/api.js";
import { arrive, tokenIn } from "../lib/arrival.js";
import { byId, showSection } from "../lib/dom.js";

let credentials = { email: "", password: "" };

onSubmit("sign-up", async ({ email, name, password }) => {
  await api("POST", "/accounts", { email, name, password });
  credentials = { email, password };
  byId("address").textContent = email;
  showSection("sent", ["start", "sent"]);
});

onSubmit("paste", async ({ token }) => {
  await api("POST", "/accounts/confirm", { token: tokenIn(token), password: credentials.password });
  arrive("create");
});

onSubmit("resend", async () => {
  await api("POST", "/accounts/resend", credentials);
  return "You have asked for a new link. Earlier ones still work.";
});
