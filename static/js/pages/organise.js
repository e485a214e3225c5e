import "../components/shell.js";
import { fieldsOf, onSubmit } from "../components/form.js";
import { picture, sampleScene } from "../components/pen.js";
import { api } from "../lib/api.js";
import { byId, show } from "../lib/dom.js";
import { keepTrying } from "../lib/feedback.js";
import { confirmMember, followMember } from "../lib/member.js";
import { goTo, mount, showScreen } from "../lib/page.js";
import { tournamentCard } from "../tournament/tournament-card.js";

/**
 * @import { Account, YourTournament } from "../lib/api.js"
 * @typedef {{ account?: Account, size: number, tournaments: YourTournament[] }} State
 */

const form = byId("organise", HTMLFormElement);
const chosenSize = () => Number(fieldsOf(form).size);

const page = mount(/** @type {State} */ ({ size: chosenSize(), tournaments: [] }), ({ account, size, tournaments }) => {
  showScreen(account ? "organise" : "loading");
  byId("preview").replaceChildren(picture(sampleScene(size)));
  byId("tournaments").replaceChildren(...tournaments.map(tournamentCard));
  show({ earlier: tournaments.length > 0, "same-group": tournaments.some(({ you }) => you.organiser) });
});

followMember(async (account) => {
  page.update({ account, tournaments: [] });
  if (!account) return;
  const { tournaments } = await keepTrying(() => api("GET", "/tournaments"));
  if (account === page.state.account) page.update({ tournaments });
  // The list was not there yet when the browser looked for it.
  if (location.hash === "#earlier") byId("earlier").scrollIntoView();
}, "signup");
form.addEventListener("change", () => page.update({ size: chosenSize() }));

onSubmit("organise", async ({ title, size, minutes, move_seconds, names }) => {
  await confirmMember();
  const numbers = { size: Number(size), minutes: Number(minutes), move_seconds: Number(move_seconds) };
  const { tournament } = await api("POST", "/tournaments", { title, names, ...numbers });
  await goTo(`/t/${tournament.code}`);
});
