import "../components/shell.js";
import { onSubmit } from "../components/form.js";
import { api, currentAccount, isProblem } from "../lib/api.js";
import { signInFirst } from "../lib/arrival.js";
import { base } from "../lib/dom.js";

// If this cannot be asked, creating the room will say why.
currentAccount().then(
  (account) => account || signInFirst("create"),
  () => {},
);

onSubmit("create", async ({ size, starter }) => {
  try {
    const { room } = await api("POST", "/rooms", { size: Number(size), starter });
    location.assign(`${base}/r/${room.code}`);
  } catch (error) {
    if (!isProblem(error, "signed_out")) throw error;
    signInFirst("create");
  }
});
