import { test as base, expect } from "@playwright/test";
import { HOST } from "./chromium.js";
import { ReverseProxy } from "./proxies.js";
import { Network, PASSWORD, Site } from "./site.js";

export { expect, PASSWORD };
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const NARROW = { ...PHONE, viewport: { width: 320, height: 568 } };
export const SIDEWAYS = { ...PHONE, viewport: { width: 740, height: 340 } };
export const TABLET = { ...PHONE, viewport: { width: 820, height: 1180 } };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PROJECTOR = { viewport: { width: 1920, height: 1080 } };

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern to find what a fixture needs.
  async site({}, use) {
    const site = await new Site().start();
    await use(site);
    await site.remove();
  },

  async network({ site }, use) {
    const network = await new Network().open(site);
    await use(network);
    network.close();
  },

  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern to find what a fixture needs.
  async reverseProxy({}, use) {
    const proxy = new ReverseProxy();
    await use(proxy);
    await proxy.stop();
  },

  /** Opens a page in a new browser. Any script error or third-party request fails the test. */
  async visitor({ browser }, use) {
    const [contexts, faults] = [[], []];
    await use(async (options = DESKTOP) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      context.on("weberror", (error) => faults.push(error.error().stack));
      // The browser itself logs each refused or failed request, and those are what many tests are about.
      const isScriptError = (message) =>
        message.type() === "error" && !/Failed to load|WebSocket connection/.test(message.text());
      context.on("console", (message) => isScriptError(message) && faults.push(message.text()));
      context.on(
        "request",
        (request) => [HOST, "localhost"].includes(new URL(request.url()).hostname) || faults.push(request.url()),
      );
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults).toEqual([]);
  },

  async page({ visitor }, use) {
    await use(await visitor());
  },

  async host({ site, page }, use) {
    await signIn(page, site.url, site.createAccount("Host"));
    await use(page);
  },

  /** A 3×3 room that the host opens, and a guest on a phone whose traffic goes through `network`. */
  async table({ host, network, visitor }, use) {
    const [code, guest] = [await createRoom(host), await visitor(PHONE)];
    await guest.clock.install();
    await join(guest, `${network.url}/r/${code}`);
    await expect(turn(host)).toHaveText("Your turn");
    await expect(host.locator("#note-o")).toHaveText("Online");
    await use({ host, guest, code });
  },
});

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name });
export const heading = (page) => page.getByRole("heading", { level: 1 });
export const square = (page, name) => page.getByRole("gridcell", { name: new RegExp(`^${name},`) });
export const turn = (page) => page.locator("#turn");
export const field = (page, name) => page.getByRole("textbox", { name, exact: true });
export const choose = (page, name) => page.getByRole("radio", { name: new RegExp(`^${name}`) }).check();

export const banner = (page) => page.locator(".banner");
/** X's wins, O's wins and the draws. */
export const score = (page) => page.locator("#score-x, #score-o, #draws");

/** What a screen reader has been told. */
export const said = (page) => page.getByRole("status").locator("p").allTextContents();

/** Waits for the board to hold just these marks, such as `a1 X, b2 O`. */
export async function expectMarks(page, marks) {
  const names = () =>
    page.getByRole("gridcell").evaluateAll((cells) => cells.map((cell) => cell.ariaLabel.split(", ")));
  const read = async () =>
    (await names())
      .filter(([, mark]) => mark !== "empty")
      .map(([at, mark]) => `${at} ${mark}`)
      .join(", ");
  await expect(page.getByRole("grid")).toBeVisible();
  await expect.poll(read, { intervals: [50] }).toBe(marks);
}

export async function signIn(page, url, email, password = PASSWORD) {
  await page.goto(`${url}/signin`);
  await field(page, "Email address").fill(email);
  await field(page, "Password").fill(password);
  await button(page, "Sign in").click();
  await expect(page).toHaveURL(`${url}/`);
}

export async function createRoom(host, size = 3, clock = "No clock") {
  await host.goto(new URL("create", await link(host, "Noughts").evaluate((brand) => brand.href)).href);
  await choose(host, `${size}×`);
  await choose(host, "You");
  await choose(host, clock);
  await button(host, "Create room").click();
  await expect(host.locator("#code")).toHaveText(/^\w{6}$/);
  return host.locator("#code").textContent();
}

export async function createTournament(organiser, choices = ["2 min"]) {
  await organiser.goto(new URL("organise", await link(organiser, "Noughts").evaluate((brand) => brand.href)).href);
  await field(organiser, "Title, if you like").fill("Friday cup");
  for (const choice of choices) await choose(organiser, choice);
  await button(organiser, "Create tournament").click();
  await expect(organiser.locator("#code")).toHaveText(/^\w{6}$/);
  return organiser.locator("#code").textContent();
}

export async function joinTournament(player, invitation, name) {
  await player.goto(invitation);
  await field(player, "Your name").fill(name);
  await button(player, "Join").click();
  await expect(heading(player)).toHaveText(`You’re ${name}`);
}

/** The cells of each row of a table of players. */
export const rowsOf = (page, id) =>
  page
    .locator(`#${id} tr`)
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));

/** Presses a button that asks first, and agrees. */
export async function pressAndAgree(page, name) {
  await press(button(page, name));
  await press(page.locator("#question-yes"));
}

export async function join(guest, invitation, name = "Guest") {
  await guest.goto(invitation);
  await field(guest, "Your name").fill(name);
  await button(guest, "Join").click();
  await expect(guest.getByRole("grid")).toBeVisible();
}

/** Plays the squares in turn, from the first of the players. */
export async function play(players, squares) {
  for (const [ply, name] of squares.split(" ").entries()) {
    const mover = players[ply % players.length];
    await expect(turn(mover)).toHaveText(/^(Your turn|[XO] to move)$/);
    await press(square(mover, name));
    await expect(square(mover, name)).toHaveAccessibleName(/^.., [XO]/);
  }
}

/** Headless Chromium never hides a tab, so the page is told that it has. */
export function setHidden(page, hidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

export async function openPreferences(page) {
  if (await page.locator("#menu:not([open])").isVisible()) await page.locator("#menu summary").click();
  await page.locator("[data-opens=preferences]").filter({ visible: true }).click();
}

/** Clicks. A test is quicker than a person, so it first presses a key, lest this be taken for half of a double click. */
export async function press(control) {
  await control.page().keyboard.press("Shift");
  await control.click();
}

/** Chooses something under a room's More, and agrees if it asks first. */
export async function fromMore(page, name, { asks = true } = {}) {
  await press(button(page, "More"));
  await press(button(page, name));
  if (asks) await press(button(page.locator("#question"), name));
}

export async function signUp(page, email = "host@example.org", password = PASSWORD) {
  await field(page, "Your name").fill("Host");
  await field(page, "Email address").fill(email);
  await field(page, "Password").fill(password);
  await button(page, "Sign up").click();
  await expect(heading(page)).toHaveText("Find your link");
}

export async function signOut(page, url) {
  await page.goto(`${url}/account`);
  await button(page, "Sign out").click();
  await expect(page).toHaveURL(`${url}/`);
}

/** Presses Back, and fails unless the browser brings the page out of its cache. */
export async function backFromCache(page, leave) {
  await page.evaluate(() => (window.wasKept = true));
  const url = page.url();
  await leave();
  await page.waitForURL((now) => now.href !== url);
  await page.goBack({ waitUntil: "commit" });
  await expect.poll(() => page.evaluate(() => window.wasKept).catch(() => false)).toBe(true);
}
