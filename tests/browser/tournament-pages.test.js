// What a tournament's pages say as players come, go and change their names.

import { Bot, enterBots } from "./bots.js";
import {
  PHONE,
  PROJECTOR,
  button,
  createTournament,
  expect,
  field,
  heading,
  joinTournament,
  link,
  press,
  pressAndAgree,
  said,
  test,
} from "./fixtures.js";

const edit = (host, name) => press(button(host, `Edit \u2068${name}\u2069`));
const resign = (bot) => bot.request(`/rooms/${bot.you.room}/commands`, { type: "resign", round: 1 });

/** Starts and ends a tournament, in which every second bot resigns. */
async function playOneRound(host, bots) {
  await press(button(host, "Start"));
  await expect.poll(() => bots.every((bot) => bot.you.room)).toBe(true);
  await pressAndAgree(host, "End now");
  for (const bot of bots.filter((_, at) => at % 2)) await resign(bot);
}

test("a pupil with a rude name gets an animal, and until the start can change it or leave", async ({
  site,
  host,
  visitor,
}) => {
  const [code, pupil] = [await createTournament(host), await visitor(PHONE)];
  await pupil.goto(`${site.url}/t/${code}`);
  await field(pupil, "Your name").fill("shithead");
  await press(button(pupil, "Join"));

  await expect(pupil.locator("#withheld")).toContainText("ask the organiser");
  await expect(host.locator("#organiser-players th")).toHaveText(/^[A-Z][a-z]+$/);
  expect(await said(pupil)).toContain("Waiting for the organiser to start.");

  await press(button(pupil, "Change my name"));
  await pupil.locator("#changed-name").fill("Olivia");
  await press(button(pupil, "Rename"));
  await expect(host.locator("#organiser-players th")).toHaveText("Olivia");
  await expect(pupil.locator("#withheld")).toBeHidden();

  await press(button(pupil, "Leave"));
  await expect(host.locator("#organiser-empty")).toBeVisible();
  await expect(button(pupil, "Join")).toBeVisible();
  await expect(pupil.locator("#join-notice")).toBeHidden();

  await press(button(pupil, "Join"));
  await expect(host.locator("#organiser-players th")).toHaveText("Olivia");
  await pressAndAgree(pupil, "Not you?");
  await expect(host.locator("#organiser-empty")).toBeVisible();
  await expect(field(pupil, "Your name")).toHaveValue("");
});

test("the wrong pupil is removed, and is let back in with no tap of their own", async ({ site, host, visitor }) => {
  const [code, ada] = [await createTournament(host), await visitor()];
  await joinTournament(ada, `${site.url}/t/${code}`, "Ada");
  await expect(link(ada, "Analysis")).toBeHidden();
  const [ben] = await enterBots(site, code, ["Ben"]);
  await press(button(host, "Start"));
  await expect(ada.locator("#room-place")).toHaveText("0 points");
  await press(button(host, "Pause"));
  await resign(ben);
  await expect(ada.locator("#room-place")).toHaveText("Rank 1 of 2, with 3 points.");

  await edit(host, "Ada");
  await pressAndAgree(host, "Remove");
  await expect(heading(ada)).toHaveText("The organiser has removed you");
  await press(button(host, "Let a removed player back in"));
  await expect(host.locator("#removed-player option")).toHaveText("Ada · 3 points · Games: 1");
  await press(button(host, "Let back in"));

  await expect(ada.locator("#lobby-place")).toHaveText("Rank 1 of 2, with 3 points.");
  await expect(button(host, "Let a removed player back in")).toBeHidden();
});

test("of those who were away, only the ones who still are get removed", async ({ site, host }) => {
  const code = await createTournament(host);
  const bots = [];
  for (const name of ["Ada", "Ben", "Cy"]) bots.push(await new Bot(site, code).join(name));
  await press(button(host, "Remove the 3 away with no games"));

  await bots[1].attend();
  await expect(host.locator(".state.ready")).toHaveCount(1);
  await press(host.locator("#question-yes"));

  await expect(host.locator("#organiser-players th")).toHaveText(["Ben"]);
});

test("a seat link on a device that has games asks first, and the organiser sees that it was used", async ({
  site,
  host,
  visitor,
}) => {
  const [code, phone] = [await createTournament(host), await visitor(PHONE)];
  await joinTournament(phone, `${site.url}/t/${code}`, "Ada");
  const [ben] = await enterBots(site, code, ["Ben"]);
  await new Bot(site, code).join("Cy");
  await press(button(host, "Start"));
  await press(button(host, "Pause"));
  await resign(ben);
  await expect(phone.locator("#room-place")).toContainText("3 points");
  await edit(host, "Cy");
  await press(button(host, "Move to another device"));
  await expect(field(host, "Link")).toHaveValue(/#seat=/);

  await phone.goto(await field(host, "Link").inputValue());
  await press(button(phone, "Take my seat"));
  await expect(phone.locator("#question-title")).toHaveText("Stop playing as Ada?");
  await press(phone.locator("#question-yes"));

  await expect(heading(phone)).toHaveText("You’re Cy");
  await expect(host.locator("#link-dialog")).toBeHidden();
  expect(await said(host)).toContain("Cy is on the new device.");
  await expect(host.locator("#organiser-players th")).toHaveText(["Ada", "Ben", "Cy"]);
});

test("the podium names six winners and nobody with no points, and its confetti obeys reduced motion", async ({
  site,
  host,
  visitor,
}) => {
  const code = await createTournament(host);
  const names = "Ada Ben Cy Di Eli Flo Gus Hal Ivy Jo Kim Lev".split(" ");
  const [lively, calm] = [await visitor(PROJECTOR), await visitor({ ...PROJECTOR, reducedMotion: "reduce" })];
  await playOneRound(host, await enterBots(site, code, names));

  for (const [page, animation] of [
    [lively, "fall"],
    [calm, "none"],
  ]) {
    await page.goto(`${site.url}/t/${code}/screen`);
    await expect(page.locator("#podium strong")).toHaveText(["Ada, Cy, Eli, Gus, Ivy, Kim"]);
    await expect(page.locator("#confetti i").first()).toHaveCSS("animation-name", animation);
  }

  const pair = await createTournament(host);
  await playOneRound(host, await enterBots(site, pair, ["Ada", "Ben"]));
  await expect(host.locator("#podium strong")).toHaveText(["Ada"]);
});

test("a finished board on the projector loses a name that is changed", async ({ site, host, visitor }) => {
  const [code, projector] = [await createTournament(host), await visitor(PROJECTOR)];
  const [, ben] = await enterBots(site, code, ["Stinker", "Ben"]);
  await projector.clock.install();
  await projector.goto(`${site.url}/t/${code}/screen`);
  await press(button(host, "Start"));
  await expect(projector.locator("figcaption")).toHaveText("Stinker · Ben");
  await press(button(host, "Pause"));
  await resign(ben);
  await expect(projector.locator("#leaders .form").first()).toHaveText("W");
  await projector.clock.runFor(4_000);

  await edit(host, "Stinker");
  await field(host, "Name").fill("Sam");
  await press(button(host, "Rename"));

  await expect(projector.locator("#leaders th").first()).toHaveText("Sam");
  await expect(projector.locator("main")).not.toContainText("Stinker", { useInnerText: true });
});

test("an organiser who plays is away while only their projector is open", async ({ site, host, visitor }) => {
  const [code, other] = [await createTournament(host), await visitor()];
  await press(button(host, "Play too"));
  await expect(host.locator(".state")).toHaveText("Ready");
  await host.goto(`${site.url}/t/${code}/screen`);
  await enterBots(site, code, ["Ben"]);
  await expect(host.locator("#names li")).toHaveCount(2);

  await other.goto(site.url);
  const states = (path) =>
    fetch(path).then(async (reply) => (await reply.json()).tournament.players.map(({ state }) => state));
  await expect.poll(() => other.evaluate(states, `/api/v1/tournaments/${code}`)).toEqual(["away", "ready"]);
});

test("31 names fit a small projector under a long title, and an untitled heading is the reader's", async ({
  site,
  host,
  visitor,
}) => {
  const create = async (title) => {
    await host.goto(`${site.url}/organise`);
    await field(host, "Title, if you like").fill(title);
    await press(button(host, "Create tournament"));
    await expect(host.locator("#code")).toHaveText(/^\w{6}$/);
    return host.locator("#code").textContent();
  };
  const code = await create("The Year Eight Friday afternoon noughts and crosses cup 2027");
  const projector = await visitor({ viewport: { width: 1280, height: 720 }, reducedMotion: "reduce" });
  await enterBots(
    site,
    code,
    Array.from({ length: 31 }, (_, at) => `Alexandra ${at + 222}`),
  );
  await projector.goto(`${site.url}/t/${code}/screen`);
  for (const at of [0, 30]) await expect(projector.locator("#names li").nth(at)).toBeInViewport({ ratio: 1 });

  const arabic = await visitor({ ...PHONE, locale: "ar" });
  await arabic.goto(`${site.url}/t/${await create("")}`);
  await expect(heading(arabic)).toHaveText(/^\p{Script=Arabic}+$/u);
});

test("a latecomer sees the time left before their connection opens, and the report is not dated ahead", async ({
  site,
  host,
  visitor,
}) => {
  const [code, late] = [await createTournament(host, ["30 min"]), await visitor(PHONE)];
  await enterBots(site, code, ["Ada", "Ben"]);
  await press(button(host, "Start"));
  await late.routeWebSocket(/socket/, () => {});
  await late.route(/updates/, () => {});

  await joinTournament(late, `${site.url}/t/${code}`, "Cy");

  await expect(late.locator("#lobby-time b")).toHaveText(/^(29:\d\d|30:00)$/);
  await host.goto(`${site.url}/t/${code}/report`);
  await expect(host.locator("#facts bdi").first()).toHaveText(/\d/);
  const isPast = (date) => Date.parse(date.textContent.replace(/\s/g, " ")) <= Date.now();
  expect(await host.locator("#facts bdi").first().evaluate(isPast)).toBe(true);
});
