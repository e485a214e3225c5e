import "../components/shell.js";
import { fieldsOf, onSubmit } from "../components/form.js";
import { picture, sampleScene } from "../components/pen.js";
import { byId } from "../lib/dom.js";
import { confirmMember, followMember } from "../lib/member.js";
import { goTo, mount, showScreen } from "../lib/page.js";
import { createRoom } from "../room/create.js";

const form = byId("create", HTMLFormElement);
const chosenSize = () => Number(fieldsOf(form).size);

const page = mount({ isMember: false, size: chosenSize() }, ({ isMember, size }) => {
  showScreen(isMember ? "create" : "loading");
  byId("preview").replaceChildren(picture(sampleScene(size)));
});

followMember((account) => page.update({ isMember: Boolean(account) }), "signup");
form.addEventListener("change", () => page.update({ size: chosenSize() }));

onSubmit("create", async (choices) => {
  await confirmMember();
  const { room } = await createRoom(choices);
  await goTo(`/r/${room.code}`);
});
