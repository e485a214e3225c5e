// Who is there: after Back, in a second tab, and with cookies blocked.

import { mkdirSync, writeFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.js";
import {
  PASSWORD,
  backFromCache,
  banner,
  button,
  createRoom,
  expect,
  field,
  heading,
  link,
  openPreferences,
  play,
  score,
  signIn,
  signOut,
  signUp,
  test,
  turn,
} from "./fixtures.js";

/** Records all that a page holds at the instant that Back shows it, before it can have asked anything. */
const recordFirstSight = (page) =>
  page.evaluate(() =>
    addEventListener("pageshow", () => {
      const values = [...document.querySelectorAll("input")].map((input) => input.value);
      sessionStorage.firstSight = [document.body.textContent, ...values].join(" ");
    }),
  );

for (const [deed, leave] of Object.entries({
  "signing out": (page) => button(page, "Sign out").click(),
  "deleting the account": async (page) => {
    await button(page, "Delete account").click();
    await button(page.getByRole("dialog"), "Delete account").click();
  },
})) {
  test(`Back after ${deed} shows no address and no password`, async ({ site, host }) => {
    await host.goto(`${site.url}/account`);
    await field(host, "Password, to delete your account").fill(PASSWORD);
    await recordFirstSight(host);
    await leave(host);
    await expect(host.locator("#who")).toHaveText("Sign in");

    await host.goBack({ waitUntil: "commit" });

    await host.waitForURL("**/signin?next=account");
    const sight = await host.evaluate(() => sessionStorage.firstSight);
    expect(sight).toContain("Change password");
    for (const secret of ["host@example.org", "Host", PASSWORD]) expect(sight).not.toContain(secret);
  });
}

test("Back shows nobody's games once the sign-in has ended", async ({ site, table: { host, guest } }) => {
  await play([host, guest], "a1 a2 b1 b2 c1");
  for (const path of ["/history", "/"]) {
    await signIn(host, site.url, "host@example.org");
    await host.goto(site.url + path);
    await expect(link(host, "Guest")).toBeVisible();
    await recordFirstSight(host);
    await link(host, "Learn").first().click();
    await host.waitForURL("**/learn");
    await host.evaluate(() =>
      fetch("/api/v1/session", { method: "DELETE" }).then(() => delete sessionStorage.firstSight),
    );

    await host.goBack({ waitUntil: "commit" });

    await host.waitForURL(site.url + path, { waitUntil: "commit" });
    await expect(host.locator("#who")).toHaveText("Sign in");
    expect(await host.evaluate(() => sessionStorage.firstSight)).not.toMatch(/Guest|Host/);
    await expect(link(host, "Guest")).toHaveCount(0);
  }
});

test("Back to the sign-in page shows no password", async ({ site, page }) => {
  await page.goto(`${site.url}/signin`);
  await field(page, "Password").fill(PASSWORD);

  await backFromCache(page, () => link(page, "Learn").click());

  await expect(field(page, "Password")).toHaveValue("");
});

test("an account page notices when another tab signs in as someone else", async ({ site, host }) => {
  await host.goto(`${site.url}/account`);
  await field(host, "Your name").fill("Half typed");

  await signIn(await host.context().newPage(), site.url, site.createAccount("Other"));

  await expect(host.locator("#address")).toHaveText("Signed in as other@example.org");
  await expect(field(host, "Your name")).toHaveValue("Other");
  await expect(banner(host)).toHaveText("This browser is now signed in as other@example.org.");
});

for (const action of ["Save name", "Download"]) {
  test(`${action} does nothing to an account that signed in unnoticed`, async ({ site, host }) => {
    await host.goto(`${site.url}/account`);
    await field(host, "Your name").fill("Renamed");
    const body = JSON.stringify({ email: site.createAccount("Other"), password: PASSWORD });
    await host.evaluate((body) => fetch("/api/v1/session", { method: "POST", body }), body);
    const asked = [];
    host.on("request", (request) => request.url().includes("/v1/me") && asked.push(request.url()));

    await button(host, action).click();

    await expect(host.locator(".outcome.error")).toContainText("Someone else has signed in on this browser");
    await expect(host.locator("#who")).toHaveText("Other");
    expect(asked).toEqual([]);
  });
}

test("when Back reloads a page, its controls show what is in force", async ({ site, page }) => {
  // An unload listener keeps a page out of the cache, so the browser restores its form values instead.
  await page.addInitScript(() => addEventListener("unload", () => {}));
  const leaveAndReturn = async (meanwhile = async () => {}) => {
    await page.evaluate(() => (window.wasKept = true));
    await page.goto(`${site.url}/signin`);
    await meanwhile();
    await page.goBack();
    expect(await page.evaluate(() => window.wasKept)).toBeUndefined();
  };
  await page.goto(`${site.url}/alden`);
  await page.getByLabel("First").selectOption("Alden");
  await openPreferences(page);
  await page.getByLabel("Theme").selectOption("Dark");
  await leaveAndReturn(async () => {
    await openPreferences(page);
    await page.getByLabel("Theme").selectOption("Light");
  });
  await expect(turn(page)).toHaveText("Your turn");
  await expect(page.locator("[data-mark]")).toHaveCount(0);
  await expect(page.getByLabel("First")).toHaveValue("x");
  await expect(page.getByLabel("Theme")).toHaveValue("light");

  await page.goto(`${site.url}/puzzles`);
  await page.getByRole("radio", { name: "5×5" }).check();
  await page.getByLabel("Task").selectOption("Win in 5 moves");
  await leaveAndReturn();
  await expect(page.getByLabel("Task").locator("option")).toHaveCount(5);
  await expect(page.getByRole("radio", { name: "5×5" })).toBeChecked();
  await expect(page.getByLabel("Task")).toHaveValue("5");
});

test("a page that Back brings out of the cache has the preferences and the count of now", async ({ site, page }) => {
  await page.goto(`${site.url}/alden`);
  await expect(turn(page)).toHaveText("Your turn");

  await backFromCache(page, async () => {
    await link(page, "Noughts").click();
    await page.waitForURL(`${site.url}/`);
    await play([page], "c3 a3 b3");
    await openPreferences(page);
    await page.getByLabel("Theme").selectOption("Dark");
  });

  await expect(score(page)).toHaveText(["1", "0", "0 draws"]);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.getByLabel("Theme")).toHaveValue("dark");
});

test("a player whose page is in the cache is away, and plays on after Back", async ({ table: { host, guest } }) => {
  await backFromCache(guest, async () => {
    await link(guest, "Noughts").click();
    await expect(host.locator("#note-o")).toHaveText("Away");
    await play([host], "b2");
  });

  await play([guest], "a1");
});

test("a signed-out host is offered a way to sign in, and back to the room", async ({
  site,
  table: { host, guest, code },
}) => {
  const waiting = await createRoom(host);
  for (const [room, offer] of [
    [waiting, "Your room? Sign in"],
    [code, "Your game? Sign in"],
  ]) {
    await signOut(host, site.url);
    await host.goto(`${site.url}/r/${room}`);

    await link(host, offer).click();
    await field(host, "Email address").fill("host@example.org");
    await field(host, "Password").fill(PASSWORD);
    await button(host, "Sign in").click();

    await expect(host).toHaveURL(`${site.url}/r/${room}`);
    await expect(room === code ? turn(host) : heading(host)).toHaveText(/Your turn|Invite a friend/);
  }
  await play([host, guest], "b2 a1");
});

test("a host who signs out in another tab is told, and has the seat back on signing in", async ({
  site,
  table: { host, guest },
}) => {
  const tab = await host.context().newPage();

  await signOut(tab, site.url);

  await expect(host.locator("#detail")).toContainText("no longer signed in");
  await expect(link(host, "Your game? Sign in")).toBeVisible();
  await signIn(tab, site.url, "host@example.org");
  await expect(host.locator("#note-x")).toHaveText("You");
  await play([host, guest], "b2 a1");
});

test("a guest whose cookie has gone since the page opened joins with one press", async ({ site, host, visitor }) => {
  const guest = await visitor();
  await guest.goto(`${site.url}/r/${await createRoom(host)}`);
  await field(guest, "Your name").fill("Guest");
  await guest.context().clearCookies();

  await button(guest, "Join").click();

  await expect(host.locator("#note-o")).toHaveText("Online");
});

test("with cookies blocked, Join takes no seat, and it and Sign in say what to allow", async ({ site, host }, {
  outputDir,
}) => {
  const code = await createRoom(host);
  mkdirSync(`${outputDir}/Default`, { recursive: true });
  writeFileSync(`${outputDir}/Default/Preferences`, '{"profile":{"default_content_setting_values":{"cookies":2}}}');
  const browser = await chromium.launchPersistentContext(outputDir, launchOptions);
  try {
    const guest = await browser.newPage();
    await guest.goto(`${site.url}/r/${code}`);
    await field(guest, "Your name").fill("Guest");

    await button(guest, "Join").click();

    await expect(guest.locator("#join")).toContainText("Allow cookies for this site");
    await host.reload();
    await expect(heading(host)).toHaveText("Invite a friend");
    await guest.goto(`${site.url}/signin`);
    await field(guest, "Email address").fill("host@example.org");
    await field(guest, "Password").fill(PASSWORD);
    await button(guest, "Sign in").click();
    await expect(guest.locator("#sign-in")).toContainText("Allow cookies for this site");
  } finally {
    await browser.close();
  }
});

test("Delete does nothing to an account that signed in while its question was open", async ({ site, host }) => {
  await host.goto(`${site.url}/account`);
  await field(host, "Password, to delete your account").fill(PASSWORD);
  await button(host, "Delete account").click();
  await signIn(await host.context().newPage(), site.url, site.createAccount("Other"));
  await expect(host.locator("#who")).toHaveText("Other");

  await button(host.getByRole("dialog"), "Delete account").click();

  await expect(host.locator("#delete .outcome")).toContainText("Someone else has signed in on this browser");
  await host.reload();
  await expect(host.locator("#address")).toContainText("other@example.org");
});

test("a page asks again who is there, if its first request fails", async ({ site, host }) => {
  await host.route("**/v1/session", (route) => route.fulfill({ status: 502, body: "Bad Gateway" }), { times: 1 });

  await host.goto(site.url);

  await expect(host.locator("#who")).toHaveText("Host");
});

test("the page that waits for a link outlasts Back, and goes on when another tab opens it", async ({ site, page }) => {
  await page.goto(`${site.url}/signup?next=create`);
  await signUp(page);
  await backFromCache(page, () => link(page, "Learn").click());
  await expect(heading(page)).toHaveText("Find your link");

  const tab = await page.context().newPage();
  await tab.goto(await site.link("confirm"));
  await field(tab, "Password").fill(PASSWORD);
  await button(tab, "Confirm").click();

  for (const each of [tab, page]) await each.waitForURL("**/create");
});
