// A game over several days, and what someone who was away is told.

import { execFileSync } from "node:child_process";
import {
  NARROW,
  PASSWORD,
  PHONE,
  button,
  createRoom,
  expect,
  field,
  fromMore,
  heading,
  join,
  link,
  play,
  press,
  signIn,
  test,
  turn,
} from "./fixtures.js";

const X_WINS = "a1 a2 b1 b2 c1";
const detail = (page) => page.locator("#detail");

async function offerFive(host) {
  await press(button(host, "Another board"));
  await press(button(host, "Offer it"));
  await expect(button(host, "Cancel the offer")).toBeVisible();
}

test("with the opponent away it is safe to leave, they can be told, and a reaction waits for them", async ({
  site,
  table: { host, guest, code },
}) => {
  await play([host, guest], "a1 b2 c3");
  await guest.goto("about:blank");

  const date = new Date(Date.now() + 30 * 86_400_000).toLocaleDateString("en-US", { day: "numeric", month: "long" });
  await expect(detail(host)).toHaveText(`They’re away, and it’s safe to leave. The room stays open until ${date}.`);
  await press(button(host, "Tell them it’s their turn"));
  await expect(field(host, "Link")).toHaveValue(`It’s your turn in our game of tic-tac-toe! ${site.url}/r/${code}`);
  await press(button(host, "Done"));
  await press(host.locator("#reactions [value=hi]"));
  await expect(detail(host)).toContainText("You say");
  await guest.clock.fastForward(60_000);

  await guest.goto(`${site.url}/r/${code}`);
  await expect(detail(guest)).toContainText("Host says");
  await guest.reload();
  await expect(turn(guest)).toHaveText("Your turn");
  expect(await detail(guest).textContent()).toBe("");
});

test("a player and a watcher who were away learn who closed the room, and how the round ended", async ({
  site,
  visitor,
  table: { host, guest, code },
}) => {
  await play([host, guest], "a1 b2");
  await guest.goto("about:blank");
  await fromMore(host, "Close room");
  await expect(host.locator("#ended-detail")).toHaveText("You closed it.");

  const watcher = await visitor();
  for (const page of [guest, watcher]) await page.goto(`${site.url}/r/${code}`);

  await expect(watcher.locator("#ended-detail, #ended-result")).toHaveText([
    "The host closed it.",
    "The guest won the last round.",
  ]);
  await expect(link(watcher, "Replay the last round")).toBeHidden();
  await expect(guest.locator("#ended-result")).toHaveText("A round was in play, so it goes down as your win.");
  await press(link(guest, "Replay the last round"));
  await expect(guest.getByRole("grid")).toBeVisible();
});

test("a walk-out and a removal are told to a host who was away, a watcher and the removed guest", async ({
  site,
  visitor,
  table: { host, guest, code },
}) => {
  const [invitation, watcher, next] = [`${site.url}/r/${code}`, await visitor(), await visitor()];
  await play([host, guest], "a1 b2");
  await host.goto("about:blank");
  await watcher.goto(invitation);
  await expect(detail(watcher)).toContainText("watching");
  await fromMore(guest, "Leave");
  await expect(detail(watcher)).toHaveText("The guest left in mid-round, so the host won it.");
  await join(next, invitation, "Next");

  await host.goto(invitation);
  await expect(detail(host)).toHaveText("Your last guest left in mid-round, so that round went down as your win.");

  await play([host, next], "a1 b2");
  await fromMore(host, "Remove guest");
  await expect(next.locator("#gone-detail")).toContainText("the round goes down as your win");
  await expect(detail(watcher)).toHaveText("The host removed the guest in mid-round, so the guest won it.");
});

test("an offer is one card, tells a third person the truth, and can be cancelled, declined or followed", async ({
  site,
  visitor,
  table: { host, guest, code },
}) => {
  await play([host, guest], X_WINS);
  await offerFive(host);
  const [home, third] = [await host.context().newPage(), await visitor()];
  await home.goto(site.url);
  await expect(home.locator("#rooms li")).toHaveCount(1);
  const { room } = await home.evaluate(async (path) => (await fetch(path)).json(), `/api/v1/rooms/${code}`);
  await third.goto(`${site.url}/r/${room.next.code}`);
  await field(third, "Your name").fill("Third");
  await press(button(third, "Join"));
  await expect(third.locator("#join .outcome")).toContainText("This seat is kept for the guest");

  await press(button(host, "Cancel the offer"));
  await expect(button(guest, "Play 5×5")).toBeHidden();
  await offerFive(host);
  await press(button(guest, "No thanks"));
  await expect(host.locator("#notice")).toHaveText("The offer of another board is off.");
  await offerFive(host);
  await press(button(guest, "Play 5×5"));
  await expect(guest.getByRole("gridcell")).toHaveCount(25);

  await guest.goto(`${site.url}/r/${code}`);
  await expect(guest.getByRole("gridcell")).toHaveCount(25);
});

test("the offer's buttons are in view on the smallest phone", async ({ table: { host, guest } }) => {
  await play([host, guest], X_WINS);
  await host.setViewportSize(NARROW.viewport);

  await press(button(host, "Another board"));

  await expect(button(host, "Offer it")).toBeInViewport({ ratio: 1 });
});

test("a clock that waits says so, and a question goes with its round", async ({ site, host, visitor }) => {
  const guest = await visitor(PHONE);
  await join(guest, `${site.url}/r/${await createRoom(host, 3, "30 s")}`);
  await expect(detail(guest)).toHaveText("The clock starts once both have moved.");
  await play([host, guest], "a1 a2 b1 b2");
  await expect(detail(guest)).toHaveText("");
  await fromMore(guest, "Resign", { asks: false });
  await expect(guest.locator("#question")).toBeVisible();

  await play([host], "c1");

  await expect(guest.locator("#question")).toBeHidden();
});

test("an error about the connection goes when that is back, and one banner shows at a time", async ({
  network,
  table: { host, guest },
}) => {
  await play([host, guest], X_WINS);
  await offerFive(host);
  await expect(button(guest, "Play 5×5")).toBeVisible();
  network.setDown(true);
  await press(button(guest, "Play 5×5"));
  await expect(guest.locator("#accept .outcome")).toContainText("We can’t reach the site");

  network.setDown(false);
  await expect(guest.locator("#accept .outcome")).toBeEmpty();

  network.setDown(true);
  await press(button(guest, "No thanks"));
  await expect(guest.locator("#trouble, #waiting")).toHaveText([/./, /./]);
  await guest.waitForFunction(() => document.querySelector("#waiting").getAnimations().length === 0);
  await expect(guest.locator(".banner p:visible")).toHaveCount(1);
});

test("the home page shows the opponent's turn once it has sent a move that was left", async ({
  site,
  table: { host, guest, code },
}) => {
  await host.goto(`${site.url}/about`);
  const unsent = { [code]: [{ type: "move", square: "b2", round: 1, ply: 0, at: Date.now() }] };
  await host.evaluate((json) => (localStorage["noughts.unsent"] = json), JSON.stringify(unsent));
  let letThrough;
  const held = new Promise((resolve) => (letThrough = resolve));
  await host.route("**/commands", (route) => held.then(() => route.continue()));
  await host.clock.install();
  await host.goto(site.url);
  await expect(host.locator("#rooms .badge")).toHaveText("Your turn");
  await host.clock.pauseAt(Date.now() + 2_000);

  letThrough();

  await expect(turn(guest)).toHaveText("Your turn");
  await expect(host.locator("#rooms li")).toContainText("Guest’s turn");
});

test("after a password is reset elsewhere, the room offers Sign in, which leads back", async ({
  site,
  table: { host, code },
}) => {
  const reset = ["user", "reset-password", "host@example.org", "--password-stdin"];
  execFileSync(site.binary, reset, { cwd: site.folder, env: {}, input: PASSWORD });

  await expect(host.locator("#who")).toHaveText("Sign in");
  await press(link(host, "Your game? Sign in"));
  await field(host, "Email address").fill("host@example.org");
  await field(host, "Password").fill(PASSWORD);
  await press(button(host, "Sign in"));

  await expect(host).toHaveURL(`${site.url}/r/${code}`);
  await expect(turn(host)).toHaveText("Your turn");
});

test("two long names are told apart on a desktop", async ({ site, page: host, visitor }) => {
  const [email, guest] = [site.createAccount("Host"), await visitor()];
  site.runSql("UPDATE accounts SET name = 'Alexandra Thompson'");
  await signIn(host, site.url, email);
  await join(guest, `${site.url}/r/${await createRoom(host)}`, "Alexandra Robinson");
  const cutShort = () =>
    guest
      .locator(".above bdi")
      .evaluateAll((names) => names.filter((name) => name.scrollWidth > name.clientWidth).length);

  await expect(guest.locator(".above bdi")).toHaveCount(3);
  expect(await cutShort()).toBe(0);
  await play([host, guest], X_WINS);
  await expect(turn(guest)).toHaveText("Alexandra Thompson wins");
  expect(await cutShort()).toBe(0);
});

test("a link in capitals and a code in Bengali digits find the room", async ({ site, host, visitor }) => {
  let code = "";
  while (!/\d/.test(code)) code = await createRoom(host);
  const guest = await visitor(PHONE);

  await guest.goto(`${site.url}/R/${code}`);
  await expect(heading(guest)).toHaveText("Host invites you to play");
  await guest.goto(site.url);
  await field(guest, "Got a code?").fill(code.replace(/\d/g, (digit) => "০১২৩৪৫৬৭৮৯"[digit]));
  await press(button(guest, "Join"));

  await expect(guest).toHaveURL(`${site.url}/r/${code}`);
});

test("notifications are not offered on Android, where a page cannot raise one", async ({ site, visitor }) => {
  for (const [userAgent, isOffered] of [
    ["X11; Linux", true],
    ["Linux; Android 14", false],
  ]) {
    const page = await visitor({ userAgent: `Mozilla/5.0 (${userAgent}) Chrome/130.0` });
    await page.goto(`http://localhost:${site.port}/about`);
    await expect(page.locator("#who")).toHaveText("Sign in");
    await expect(page.locator("#ask-notifications")).toHaveJSProperty("hidden", !isOffered);
  }
});
