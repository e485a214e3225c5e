import "../components/shell.js";
import { onSubmit } from "../components/form.js";
import { api } from "../lib/api.js";
import { arrive, cameByLink, tokenIn } from "../lib/arrival.js";
import { showSection } from "../lib/dom.js";

const readLink = () => showSection(cameByLink() ? "choose" : "ask", ["ask", "choose"]);

readLink();
addEventListener("hashchange", readLink);

onSubmit("forgot", async ({ email }) => {
  await api("POST", "/accounts/forgot", { email });
  return "You have asked for a link. It works for an hour.";
});

onSubmit("reset", async ({ password }) => {
  await api("POST", "/accounts/reset", { token: tokenIn(location.hash), password });
  arrive();
});
