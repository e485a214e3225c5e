import "../components/shell.js";
import { onSubmit } from "../components/form.js";
import { api, isProblem } from "../lib/api.js";
import { arrive, cameByLink, tokenIn } from "../lib/arrival.js";
import { byId } from "../lib/dom.js";

function readLink() {
  const hasToken = cameByLink();
  byId("link", HTMLInputElement).value = hasToken ? location.href : "";
  byId("paste").hidden = hasToken;
}

readLink();
addEventListener("hashchange", readLink);

// Mail scanners open links and run their scripts, so nothing happens until a person gives the password.
onSubmit("confirm", async ({ token, password }) => {
  try {
    await api("POST", "/accounts/confirm", { token: tokenIn(token), password });
  } catch (error) {
    if (isProblem(error, "bad_token")) byId("paste").hidden = false;
    throw error;
  }
  arrive("create");
});
