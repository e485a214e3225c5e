// Older browsers, and what a page does before its engine has come.

import { readFileSync, readdirSync } from "node:fs";
import { HOST } from "./chromium.js";
import {
  PHONE,
  banner,
  button,
  createRoom,
  expect,
  expectMarks,
  field,
  join,
  play,
  square,
  test,
  turn,
} from "./fixtures.js";

test("live play works without what came after Safari 15.4 and Chrome 100", async ({ site, host, visitor }) => {
  const guest = await visitor(PHONE);
  await guest.addInitScript(() => {
    const newer = [
      [AbortSignal, "timeout any"],
      [HTMLFormElement.prototype, "requestSubmit"],
      [Element.prototype, "checkVisibility ariaCurrent"],
      [Array.prototype, "toSorted toReversed with"],
      [Object, "groupBy"],
      [Promise, "withResolvers"],
      [URL, "canParse parse"],
    ];
    for (const [owner, names] of newer) for (const name of names.split(" ")) delete owner[name];
  });
  // With the unit renamed, this browser knows it no better than an old one does.
  await guest.route("**/*.css", async (route) => {
    const styles = await (await route.fetch({ url: route.request().url().replace(HOST, "127.0.0.1") })).text();
    await route.fulfill({ contentType: "text/css", body: styles.replaceAll("svh", "unknown") });
  });

  await join(guest, `${site.url}/r/${await createRoom(host, 5)}`);
  await play([host, guest], "b2 a1");

  await expect(guest.getByRole("grid")).toBeInViewport({ ratio: 1 });
  expect((await square(guest, "a1").boundingBox()).width).toBeGreaterThanOrEqual(44);
});

test("no style sheet needs more than the oldest browsers have", () => {
  const folder = new URL("../../static/css/", import.meta.url);
  const sheets = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".css"));
  const styles = sheets.map((name) => readFileSync(new URL(name, folder), "utf8")).join("");
  expect(styles).toContain("svh");
  expect(styles.replace(/\/\*.*?\*\//gs, "")).not.toMatch(
    /:has\(|color-mix|@container|@layer|[dl]vh|light-dark|&|\(width [<>]/,
  );
});

test("an older browser is told so", async ({ site, page }) => {
  await page.goto(site.url);
  await expect(page.getByText("This browser is too old")).toBeHidden();
  await page.addInitScript(() => delete window.HTMLDialogElement);
  // Such a browser cannot parse the page's script.
  await page.route("**/js/pages/*.js", (route) => route.abort());

  await page.goto(`${site.url}/signin`);

  await expect(page.getByText("This browser is too old")).toBeVisible();
  await expect(field(page, "Password")).toBeHidden();
});

test("only a failed request is blamed on the network", async ({ site, page }) => {
  await page.goto(site.url);
  await field(page, "Got a code?").fill("4W5R8T");
  for (const [answer, words] of [
    [(route) => route.abort(), "We can’t reach the site"],
    [(route) => route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" }), "with status 502"],
    [(route) => route.fulfill({ body: "<h1>Hotel Wi-Fi</h1>" }), "this network may want you to sign in"],
    [(route) => route.fulfill({ status: 409, json: { code: "from_the_future" } }), "the site says “from_the_future”"],
  ]) {
    await page.route("**/codes/*", answer, { times: 1 });
    await button(page, "Join").click();
    await expect(page.locator("#join .outcome")).toContainText(words);
  }
});

test("a page that cannot load says why, and loads by itself once it can", async ({ site, host }) => {
  const code = await createRoom(host);
  for (const [path, request, ready] of [
    [`/r/${code}`, "**/v1/rooms/*", "#code"],
    ["/history", "**/v1/games", "#no-games"],
    ["/account", "**/v1/session", "#rename"],
  ]) {
    await host.route(request, (route) => route.abort());
    await host.goto(site.url + path);
    await expect(banner(host)).toContainText("We can’t reach the site");
    await host.unroute(request);
    await expect(host.locator(ready)).toBeVisible();
    await expect(banner(host)).toHaveText("");
  }
});

test("the board shows a focus ring only for the keyboard", async ({ site, page }) => {
  await page.goto(`${site.url}/alden`);
  await expect(turn(page)).toHaveText("Your turn");
  const focused = page.getByRole("grid").locator(":focus");
  await expect(focused).toHaveCSS("outline-style", "none");

  await page.keyboard.press("ArrowRight");
  await expect(focused).toHaveCSS("outline-style", "solid");

  await play([page], "c3");
  await expect(focused).toHaveCSS("outline-style", "none");
});

for (const path of ["/alden", "/puzzles"]) {
  test(`on ${path} an open menu stays open when the engine arrives`, async ({ site, visitor }) => {
    const page = await visitor(PHONE);
    const release = await holdEngine(page);
    await page.goto(site.url + path);
    await page.getByText("Menu", { exact: true }).tap();

    release();

    await expect(page.locator(".playable")).toBeVisible();
    await expect(button(page, "Preferences")).toBeVisible();
  });
}

test("a key pressed before the engine arrives is played", async ({ site, page }) => {
  const release = await holdEngine(page);
  await page.goto(`${site.url}/alden`);
  await expect(turn(page)).toHaveText("Loading…");
  await page.keyboard.press("1");

  release();

  await expectMarks(page, "a1 X, b2 O");
});

test("the home page loads the engine only for a move, and offers a stronger opponent after a win", async ({
  site,
  page,
}) => {
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.goto(site.url, { waitUntil: "networkidle" });
  expect(requests.join()).not.toContain("engine.wasm");
  await expectMarks(page, "a1 X, b2 O");

  await play([page], "c3 a3 b3");

  await page.getByRole("link", { name: "Try someone stronger" }).click();
  await expect(page.getByRole("radio", { name: "Hard" })).toBeChecked();
  expect(requests.join()).toContain("engine.wasm");
});

async function holdEngine(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.context().route("**/engine.wasm", (route) => released.then(() => route.continue()));
  return release;
}
