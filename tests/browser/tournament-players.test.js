// What can happen to a tournament's players, and what its organiser can do about it.

import { Bot, enterBots } from "./bots.js";
import {
  DESKTOP,
  PHONE,
  PROJECTOR,
  SIDEWAYS,
  button,
  createTournament,
  expect,
  expectMarks,
  field,
  fromMore,
  heading,
  joinTournament,
  link,
  play,
  press,
  pressAndAgree,
  rowsOf,
  signIn,
  signUp,
  test,
  turn,
} from "./fixtures.js";
import { scan } from "./qr.js";

const edit = (host, name) => press(button(host, `Edit \u2068${name}\u2069`));
const waitingText = (page) => page.locator("#lobby-wait");

test("a newcomer who wants to run one is told why to sign up, and comes back to the form", async ({ site, page }) => {
  await page.goto(site.url);
  await press(link(page, "Run a tournament"));
  await expect(page.locator("#why")).toContainText("You need an account to run a tournament");
  await signUp(page);
  await field(page, "Or paste the link here").fill(await site.link("confirm"));
  await press(button(page, "Confirm"));
  await press(button(page, "Create tournament"));

  await expect(page.locator("#organiser-rule")).toHaveText("5×5, four in a row · 15 s a move · 10 minutes");
  await expect(button(page, "Start")).toBeDisabled();
  await press(button(page, "+5 min"));
  await expect(page.locator(".running b")).toHaveText("15:00");
  await page.goto(site.url);
  await press(link(page, "Not started yet"));
  await expect(page.locator("#organiser-rule")).toContainText("15 minutes");
});

test("a closed lid costs one game, and its player comes back to their place and points", async ({
  site,
  host,
  network,
  visitor,
}) => {
  const [code, ada] = [await createTournament(host, ["3×", "5 s"]), await visitor(PHONE)];
  const [bot] = await enterBots(site, code, ["Bot"]);
  await joinTournament(ada, `${network.url}/t/${code}`, "Ada");
  await press(button(host, "Start"));
  const first = bot.play({ until: () => new Promise(() => {}) });
  await expect(turn(ada)).toHaveText("Bot’s turn");
  await bot.request(`/rooms/${bot.you.room}/commands`, { type: "resign", round: 1 });
  await first;

  await expect(turn(ada)).toHaveText("Your turn");
  await expect(ada.locator("#seconds")).toHaveText(/^0:1\d$/);
  network.setDown(true);
  expect((await bot.play()).result).toMatchObject({ cause: "timeout", winner: "o" });
  await expect(host.locator(".state")).toHaveText(["Ready", "Paused"]);
  network.setDown(false);

  await expect(ada.locator("#detail")).toHaveText("You ran out of time.");
  await expect(waitingText(ada)).toContainText("You’re paused");
  await expect(ada.locator("#lobby-place")).toHaveText("Rank 1 of 2, with 3 points.");
  await press(button(ada, "I’m back"));
  await expect(turn(ada)).toHaveText("Bot’s turn");
});

test("two who have just met are told what they wait for, and a break can be taken", async ({ site, host, visitor }) => {
  const [code, ada] = [await createTournament(host), await visitor(PHONE)];
  await joinTournament(ada, `${site.url}/t/${code}`, "Ada");
  await enterBots(site, code, ["Ben", "Cy", "Di"]);
  await press(button(host, "Start"));

  await fromMore(ada, "Resign");
  await expect(waitingText(ada)).toHaveText(/^Waiting for a new opponent. If none is free in 20 seconds/);
  await press(button(ada, "Take a break"));
  await expect(waitingText(ada)).toHaveText("You’re taking a break. Your points are safe.");
  await expect(host.locator(".state")).toHaveText(["Ready", "Paused", "Playing", "Playing"]);
});

test("a classmate's name is refused, and 200 joins from a script are cleared in a few taps", async ({
  site,
  host,
  visitor,
}) => {
  const [code, ada, pupil] = [await createTournament(host), await visitor(PHONE), await visitor(PHONE)];
  await joinTournament(ada, `${site.url}/t/${code}`, "Ada");
  await pupil.goto(`${site.url}/t/${code}`);
  await field(pupil, "Your name").fill("A\u200bdа");
  await press(button(pupil, "Join"));
  await expect(pupil.locator("#name-error")).toContainText("too much like someone else’s name");

  for (let count = 0; count < 100; count += 1) await new Bot(site, code).join(`Away ${count + 222}`);
  await enterBots(
    site,
    code,
    Array.from({ length: 100 }, (_, count) => `Here ${count + 222}`),
  );
  await press(button(host, "Lock"));
  await pressAndAgree(host, "Remove the 100 away with no games");
  await edit(host, "Here 222");
  await pressAndAgree(host, "Remove, with the 99 who joined later");

  await expect(host.locator("#organiser-players th")).toHaveText(["Ada"]);
  await expect(ada.locator("#lobby-names li")).toHaveText(["Ada"]);
  await field(pupil, "Your name").fill("Ben");
  await press(button(pupil, "Join"));
  await expect(pupil.locator("#join-notice")).toContainText("This tournament is locked");
  await press(button(host, "Unlock"));
  await expect(pupil.locator("[data-screen=join-form]")).not.toContainText("locked");
  await press(button(pupil, "Join"));
  await expect(heading(pupil)).toHaveText("You’re Ben");
});

test("names stay text on the organiser's page, on a phone and on the projector", async ({ site, host, visitor }) => {
  const names = ["=1+1", "<b>", "ليلى"];
  const [code, phone, projector] = [await createTournament(host), await visitor(PHONE), await visitor(PROJECTOR)];
  await enterBots(site, code, names.slice(0, 2));
  await joinTournament(phone, `${site.url}/t/${code}`, names[2]);
  await projector.goto(`${site.url}/t/${code}/screen`);
  await expect(projector.locator("#names li")).toHaveText(names);
  await press(button(host, "Start"));

  for (const [page, id] of [
    [host, "organiser-players"],
    [phone, "lobby-leaders"],
    [projector, "leaders"],
  ]) {
    await expect(page.locator(`#${id} th bdi`)).toHaveText(names);
  }
  await expect(projector.locator("figcaption")).toHaveText("=1+1 · <b>");
});

test("a seat link moves a game in play to another device, and removal ends it", async ({ site, host, visitor }) => {
  const code = await createTournament(host);
  const [dead, spare, ben] = [await visitor(PHONE), await visitor(PHONE), await visitor(PHONE)];
  await joinTournament(dead, `${site.url}/t/${code}`, "Ada");
  await joinTournament(ben, `${site.url}/t/${code}`, "Ben");
  await press(button(host, "Start"));
  await play([dead, ben], "c3 b2");

  await edit(host, "Ada");
  await press(button(host, "Move to another device"));
  await expect(field(host, "Link")).toHaveValue(/#seat=/);
  await spare.goto(await scan(host.getByRole("img", { name: "QR code of the link" })));
  await press(button(spare, "Take my seat"));
  await play([spare], "c2");
  await expectMarks(ben, "b2 O, c2 X, c3 X");
  await expect(dead.locator("#join-notice")).toContainText("A seat link has moved it");
  await expect(spare).toHaveURL(`${site.url}/t/${code}`);

  await expect(host.locator("#link-dialog")).toBeHidden();
  await edit(host, "Ada");
  await pressAndAgree(host, "Remove");
  await expect(heading(spare)).toHaveText("The organiser has removed you");
  await expect(turn(ben)).toHaveText("You win!");
  await expect(ben.locator("#name-x")).toHaveText("A former player");
  await expect(waitingText(ben)).toHaveText("Nobody else is ready. Waiting for another player.");
  expect(await rowsOf(ben, "lobby-leaders")).toEqual([["1", "Ben", "3", "0"]]);
});

test("an organiser can play too, under a given name, and deleting it tells every page", async ({
  site,
  host,
  visitor,
}) => {
  const [code, phone, projector] = [
    await createTournament(host, ["Animals", "2 min"]),
    await visitor(PHONE),
    await visitor(PROJECTOR),
  ];
  await projector.goto(`${site.url}/t/${code}/screen`);
  await phone.goto(`${site.url}/t/${code.toLowerCase()}.`);
  await expect(phone.locator("#given-name")).toBeVisible();
  await expect(field(phone, "Your name")).toBeHidden();
  await press(button(phone, "Join"));
  await expect(heading(phone)).toHaveText(/^You’re [A-Z][a-z]+$/);
  await press(button(host, "Play too"));
  await press(button(host, "Start"));
  await play([phone, host], "c3 b2");
  await fromMore(host, "Take a break after this game", { asks: false });
  await fromMore(host, "Resign");

  await expect(host.locator("#organiser-own")).toHaveText("You’re taking a break. Your points are safe.");
  await pressAndAgree(host, "Delete tournament");
  await expect(host).toHaveURL(`${site.url}/organise`);
  for (const page of [phone, projector]) await expect(heading(page)).toHaveText("We can’t open that tournament");
});

test("after the end, home leads back to it, and a rename, a removal and a deletion reach the players", async ({
  site,
  host,
  visitor,
}) => {
  const [code, ada, ben] = [await createTournament(host), await visitor(PHONE), await visitor(PHONE)];
  await joinTournament(ada, `${site.url}/t/${code}`, "Rude");
  await joinTournament(ben, `${site.url}/t/${code}`, "Ben");
  await press(button(host, "Start"));
  await expect(ada.locator("#detail")).toHaveText("5×5, four in a row");
  await pressAndAgree(host, "End now");
  await fromMore(ben, "Resign");
  await expect(heading(ben)).toHaveText("Rude wins!");
  await ben.reload();
  await host.goto(site.url);
  await press(host.locator("#rooms a"));

  await edit(host, "Rude");
  await expect(button(host, "Move to another device")).toBeHidden();
  await field(host, "Name").fill("Ada");
  await press(button(host, "Rename"));
  for (const page of [host, ben]) await expect(heading(page)).toHaveText("Ada wins!");
  await expect(ada.locator("#podium strong").first()).toHaveText("Ada");
  await ada.goto(site.url);
  await expect(ada.locator("#not-you-name")).toHaveText("Playing as Ada.");

  await edit(host, "Ada");
  await pressAndAgree(host, "Remove");
  await expect(ben.locator("#end-leaders th")).toHaveText(["Ben"]);
  await pressAndAgree(host, "Delete tournament");
  await expect(heading(ben)).toHaveText("We can’t open that tournament");
});

test("a game survives a reload and a restart, and its room's address leads back to it", async ({
  site,
  host,
  visitor,
}) => {
  const [code, ada, ben] = [await createTournament(host), await visitor(PHONE), await visitor(PHONE)];
  await joinTournament(ada, `${site.url}/t/${code}`, "Ada");
  await joinTournament(ben, `${site.url}/t/${code}`, "Ben");
  await press(button(host, "Start"));
  await play([ada, ben], "c3 b2");

  await site.stop("SIGKILL");
  await site.start();
  await play([ada], "c2");
  const { you } = await ben.evaluate(async (path) => (await fetch(path)).json(), `/api/v1/tournaments/${code}`);
  await ben.goto(`${site.url}/r/${you.room}`);

  await expect(ben).toHaveURL(`${site.url}/t/${code}`);
  await play([ben], "c4");
  await expectMarks(ada, "b2 O, c2 X, c3 X, c4 O");
});

test("on every screen a tournament's board, turn and clock are in view, and the board never moves", async ({
  site,
  host,
  visitor,
}) => {
  const code = await createTournament(host);
  const pages = [await visitor(PHONE), await visitor(SIDEWAYS), await visitor(DESKTOP)];
  const bots = [];
  for (const [at, page] of pages.entries()) {
    await joinTournament(page, `${site.url}/t/${code}`, `${"W".repeat(23)}${"ABC"[at]}`);
    bots.push(...(await enterBots(site, code, [`Bot ${"ABC"[at]}`])));
  }
  await press(button(host, "Start"));

  for (const [at, page] of pages.entries()) {
    const box = await page.getByRole("grid").boundingBox();
    for (const part of ["[role=grid]", "#turn", "#clock", "#open-more"])
      await expect(page.locator(part)).toBeInViewport({ ratio: 1 });
    await bots[at].request(`/rooms/${bots[at].you.room}/commands`, { type: "resign", round: 1 });
    await expect(page.locator("#room-place.new")).toBeInViewport({ ratio: 1 });
    expect(await page.getByRole("grid").boundingBox()).toEqual(box);
  }
});

test("a latecomer is told how it works, and the podium says why equal points have different ranks", async ({
  site,
  host,
  visitor,
}) => {
  const [code, cy] = [await createTournament(host, ["3×", "2 min"]), await visitor(PHONE)];
  const [ada, ben] = await enterBots(site, code, ["Ada", "Ben"]);
  await press(button(host, "Start"));
  await joinTournament(cy, `${site.url}/t/${code}`, "Cy");
  await expect(cy.locator("#lobby-how")).toBeVisible();
  const send = (bot, command) => bot.request(`/rooms/${bot.you.room}/commands`, { round: 1, ...command });
  await ada.command({ type: "pause", paused: true });
  await send(ben, { type: "resign" });

  // Ben opens against Cy. They draw, and only Ben has lost a game.
  await expect(cy.getByRole("grid")).toBeVisible();
  await expect.poll(() => ben.you.room).toBeTruthy();
  await pressAndAgree(host, "End now");
  for (const turns of ["a1 b1", "b2 a2", "c2 c1", "a3 c3"]) {
    const [square, reply] = turns.split(" ");
    await send(ben, { type: "move", square });
    await play([cy], reply);
  }

  await expect(host.locator("#podium span")).toHaveText(["3 points", "1 point", "1 point"]);
  await expect(host.locator("#podium strong")).toHaveText(["Ada", "Cy", "Ben"]);
  await expect(host.locator("#podium span + small")).toHaveText(["0 losses", "0 losses", "1 loss"]);
  await expect(host.locator("#tie-break")).toHaveText("With equal points, fewer losses rank higher.");
});

test("on a phone, Start is on the organiser's first screen", async ({ site, visitor }) => {
  const organiser = await visitor(PHONE);
  await signIn(organiser, site.url, site.createAccount("Host"));
  await enterBots(site, await createTournament(organiser), ["Ada", "Ben"]);

  await expect(organiser.locator("#organiser-count")).toHaveText("2 players");
  await expect(button(organiser, "Start")).toBeInViewport({ ratio: 1 });
});
