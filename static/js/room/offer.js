// Another board: the host's offer of a new room, and the guest's one tap.

import { onSubmit, showChoices } from "../components/form.js";
import { api } from "../lib/api.js";
import { byId, onClick } from "../lib/dom.js";
import { goTo } from "../lib/page.js";
import { createRoom } from "./create.js";

/** @param {import("../lib/api.js").Room} room */
export const isStuckOnDraws = ({ draws_running, rule, result }) =>
  Boolean(result) && draws_running >= 3 && rule.size < 5;

/** @param {{ state: import("./state.js").RoomState }} page */
export function listenToOffers(page) {
  const dialog = byId("offer-dialog", HTMLDialogElement);

  onClick("another", () => {
    const rule = page.state.seated?.room.rule;
    const choices = {
      size: rule?.size === 5 ? "3" : "5",
      starter: rule?.starter,
      move_seconds: `${rule?.move_seconds ?? ""}`,
    };
    showChoices(byId("offer", HTMLFormElement), choices);
    dialog.showModal();
  });
  onClick("cancel-offer", () => dialog.close());
  onSubmit("offer", async (choices) => {
    await createRoom(choices, page.state.seated?.room.code);
    dialog.close();
  });
  onSubmit("accept", async () => {
    const code = page.state.seated?.room.next?.code;
    await api("POST", `/rooms/${code}/join`);
    await goTo(`/r/${code}`, "replace");
  });
}
