// What a lesson needs of the pages: a pause, screens that stay on, and clocks that tell the truth.

import { violationsOn } from "./axe.js";
import { Bot, enterBots } from "./bots.js";
import {
  PHONE,
  PROJECTOR,
  button,
  createRoom,
  createTournament,
  expect,
  field,
  join,
  joinTournament,
  play,
  press,
  rowsOf,
  said,
  test,
  turn,
} from "./fixtures.js";

const trouble = (page) => page.locator("#trouble");

/** A wake lock that is granted only just after a tap, as Safari's is. */
function grantWakeLocksOnTaps(page) {
  return page.addInitScript(() => {
    const request = async () => {
      if (window.event?.type !== "pointerup") throw new DOMException("No tap", "NotAllowedError");
      window.isAwake = true;
      return { released: false, release: async () => (window.isAwake = false) };
    };
    Object.defineProperty(navigator, "wakeLock", { value: { request } });
  });
}

test("Pause shows on every screen, stops the countdown and lets a game finish, until Resume", async ({
  site,
  host,
  visitor,
}) => {
  const [ada, ben, cy, projector] = await Promise.all([PHONE, PHONE, PHONE, PROJECTOR].map(visitor));
  const code = await createTournament(host, ["3×", "5 min"]);
  await projector.goto(`${site.url}/t/${code}/screen`);
  await joinTournament(ada, `${site.url}/t/${code}`, "Ada");
  await joinTournament(ben, `${site.url}/t/${code}`, "Ben");
  await joinTournament(cy, `${site.url}/t/${code}`, "Cy");
  await expect(host.locator(".state.ready")).toHaveCount(3);
  await button(host, "Start").click();

  await press(button(host, "Pause"));

  await expect(host.locator("#organiser-status")).toHaveText("Paused · 1 game in play");
  await expect(projector.locator("#paused")).toBeVisible();
  await expect(cy.locator("#lobby-wait")).toHaveText("Paused. New games start when the organiser is ready.");
  await expect(ada.locator("#detail")).toHaveText("The tournament is paused. Finish this game: it counts.");
  expect((await said(ada)).join()).toContain("The organiser has paused the tournament.");
  const stoppedAt = await projector.locator("#countdown").textContent();
  await play([ada, ben], "a1 a2 b1 b2 c1");
  await expect(ada.locator("#lobby-wait")).toHaveText("Paused. New games start when the organiser is ready.");
  await expect(projector.locator("#countdown")).toHaveText(stoppedAt);
  for (const page of [host, projector, cy]) expect(await violationsOn(page)).toEqual([]);

  await press(button(host, "Resume"));

  await expect(cy.getByRole("grid")).toBeVisible();
  await expect(projector.locator("#paused")).toBeHidden();
  await expect(projector.locator("#countdown")).not.toHaveText(stoppedAt);
});

test("a projector follows a tournament whose places for spectators are all held", async ({ site, host, visitor }) => {
  const code = await createTournament(host);
  // The organiser's page has one of the fifty places, or gets in regardless.
  for (let count = 0; count < 49; count += 1) await new Bot(site, code).attend();
  const projector = await visitor(PROJECTOR);
  await projector.goto(`${site.url}/t/${code}/screen`);

  await enterBots(site, code, ["Ada", "Ben"]);
  await press(button(host, "Start"));

  await expect.poll(async () => (await rowsOf(projector, "leaders")).length).toBe(2);
  await expect(projector.locator("#countdown")).toHaveText(/^9:/);
  await expect(trouble(projector)).toBeHidden();
});

test("a pupil who does not fit on the site is told so, and so is the organiser", async ({ site, host, visitor }) => {
  await site.restart({ NOUGHTS_MAX_SOCKETS: "4" });
  const [code, pupil] = [await createTournament(host), await visitor(PHONE)];
  await enterBots(site, code, ["Ada"]);
  await expect(host.locator(".state.ready")).toHaveCount(1);

  await pupil.goto(`${site.url}/t/${code}`);
  await field(pupil, "Your name").fill("Ben");
  await button(pupil, "Join").click();

  await expect(pupil.locator("#join")).toContainText("no room for another player");
  await expect(host.locator("#site-full")).toBeVisible();
});

test("a reloaded lobby asks for a tap, which gets it a wake lock, and so does a clocked room", async ({
  site,
  host,
  visitor,
}) => {
  const pupil = await visitor(PHONE);
  await grantWakeLocksOnTaps(pupil);
  const isAwake = () => pupil.evaluate(() => Boolean(window.isAwake));
  await joinTournament(pupil, `${site.url}/t/${await createTournament(host)}`, "Ada");
  await expect(pupil.locator("#lobby-tap")).toBeHidden();

  await pupil.reload();

  await expect(pupil.locator("#lobby-tap")).toBeVisible();
  await expect(pupil.locator("#lobby-screen")).toBeHidden();
  expect(await isAwake()).toBe(false);
  await pupil.locator("#lobby-name").tap();
  await expect.poll(isAwake).toBe(true);
  await expect(pupil.locator("#lobby-tap")).toBeHidden();

  for (const [clock, expected] of [
    ["No clock", false],
    ["30 s", true],
  ]) {
    await join(pupil, `${site.url}/r/${await createRoom(host, 3, clock)}`);
    await turn(pupil).tap();
    expect(await isAwake()).toBe(expected);
  }
});

test("where there is no wake lock, as on plain http, the lobby says to keep the screen on", async ({
  site,
  host,
  visitor,
}) => {
  const pupil = await visitor(PHONE);

  await joinTournament(pupil, `${site.url}/t/${await createTournament(host)}`, "Ada");

  await expect(pupil.getByText("Keep your screen on")).toBeVisible();
});

test("a move clock ignores a correction of the device's time, and says when it is reconnecting", async ({
  host,
  network,
  visitor,
}) => {
  const guest = await visitor(PHONE);
  const seconds = guest.locator("#seconds");
  await guest.clock.install();
  await join(guest, `${network.url}/r/${await createRoom(host, 3, "5 min")}`);
  await play([host, guest], "a1 b2");
  await expect(turn(host)).toHaveText("Your turn");
  network.swallow("up", "down");
  await guest.clock.pauseAt((await guest.evaluate(() => Date.now())) + 1_000);
  await guest.clock.runFor(200);
  const left = async () => (await seconds.textContent()).split(":").reduce((total, part) => total * 60 + Number(part));
  const before = await left();

  await guest.clock.setSystemTime(Date.now() - 600_000);
  await guest.clock.runFor(2_000);
  expect(await left()).toBe(before - 2);

  network.setDown(true);
  await guest.clock.runFor(9_000);
  await expect(seconds).toHaveText("Reconnecting…");
  await expect(guest.locator("#clock")).toHaveAttribute("data-state", "idle");

  network.setDown(false);
  await guest.clock.resume();
  await expect(seconds).toHaveText(/^4:/);
});

test("after a long outage the organiser's page is back within a second, as a player's is", async ({ site, host }) => {
  await host.clock.install();
  const code = await createTournament(host, ["5 min"]);
  for (const name of ["Ada", "Ben"]) await new Bot(site, code).join(name);
  await press(button(host, "Start"));
  await expect(button(host, "Pause")).toBeVisible();
  await host.clock.pauseAt((await host.evaluate(() => Date.now())) + 1_000);
  const fails = () => host.waitForEvent("requestfailed", (request) => request.url().endsWith("/updates"));

  await site.stop();
  await expect(trouble(host)).toContainText("Not connected");
  for (let second = 0; second < 10; second += 1) {
    await Promise.all([fails(), host.clock.runFor(1_000)]);
    // The page has then dealt with the failure, and set its next try.
    await host.evaluate(() => fetch("/healthz").catch(() => {}));
  }
  await site.start();
  await host.clock.runFor(1_000);

  await expect(trouble(host)).toBeHidden();
});

test("a seat's fifth tab replaces its first, which waits for a tap", async ({ table: { host, guest } }) => {
  const tabs = [];
  for (let count = 0; count < 4; count += 1) {
    tabs.push(await host.context().newPage());
    await Promise.all([tabs.at(-1).waitForResponse(/\/site$/), tabs.at(-1).goto(host.url())]);
  }
  await expect(trouble(host)).toContainText("too many tabs");

  await trouble(host).click({ force: true });

  await expect(trouble(tabs[0])).toContainText("too many tabs");
  await play([host, guest], "a1 b2");
});

test("only the engine's worker may run WebAssembly, by a policy that Safari 15 understands", async ({ site, page }) => {
  const script = page.context().waitForEvent("response", (response) => response.url().endsWith("/worker.js"));
  const policyOf = (response) => response.headers()["content-security-policy"];

  const policy = policyOf(await page.goto(`${site.url}/alden`));

  await play([page], "a1");
  expect(policy).toContain("script-src 'self'; child-src 'self';");
  expect(policyOf(await script)).toContain(" 'unsafe-eval'");
});
