// Browsers allow a service worker only under https or on localhost, so these tests use that name.

import { once } from "node:events";
import { createServer } from "node:http";
import { play as playById, submit } from "./by-id.js";
import { CATALOGUES } from "./catalogues.js";
import {
  PHONE,
  button,
  createRoom,
  createTournament,
  expect,
  expectMarks,
  heading,
  join,
  joinTournament,
  link,
  play,
  signIn,
  signOut,
  square,
  test,
  turn,
} from "./fixtures.js";

const local = (site) => `http://localhost:${site.port}`;
const cacheNames = (page) => page.evaluate(() => caches.keys());
const buildOf = (page) => page.locator("html").getAttribute("data-build");

/** Waits until this page's build and language, and nothing else, are kept. */
async function expectKept(page) {
  const version = ` ${await buildOf(page)} ${await page.locator("html").getAttribute("lang")}`;
  await expect.poll(() => cacheNames(page)).toEqual([expect.stringContaining(version)]);
  await expect
    .poll(() => page.evaluate(async () => (await navigator.serviceWorker.ready).active.state))
    .toBe("activated");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

async function install(page, url) {
  await page.goto(url);
  await expectKept(page);
  // What the browser's own cache happens to hold must not help.
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
}

for (const prefix of ["", "/games/ttt"]) {
  test(`after one visit, with the server stopped, each page that plays on the device plays under "${prefix}/"`, async ({
    site,
    visitor,
  }) => {
    const [page, url] = [await visitor(PHONE), local(site) + prefix];
    await site.restart({ NOUGHTS_PUBLIC_URL: url });
    await install(page, `${url}/learn`);
    await site.stop();

    await page.goto(`${url}/`);
    await play([page], "c3 a3 b3");
    await expect(turn(page)).toHaveText("You win!");
    await page.goto(`${url}/alden`);
    await play([page], "a1");
    await expectMarks(page, "a1 X, b2 O");
    await page.goto(`${url}/play?level=perfect`);
    await button(page, "Start game").tap();
    await play([page], "a1");
    await expectMarks(page, "a1 X, b2 O");
    await page.goto(`${url}/puzzles`);
    await button(page, "Hint").tap();
    await expect(page.locator(".note.hint")).toBeVisible();
    await page.goto(`${url}/learn`);
    await expect(page.locator("#opening-diagonal .board")).toBeVisible();
    await page.goto(`${url}/analysis#3x-a1-b1`);
    await expect(square(page, "b2")).toHaveAccessibleName(/Win in 3/);

    for (const other of ["/create", "/history", "/r/4W5R8T", "/t/4W5R8T/screen", "/signin"]) {
      await page.goto(url + other);
      await expect(heading(page)).toHaveText("This page needs a connection");
    }
    await expect(link(page, "Play Alden")).toHaveAttribute("href", `${prefix}/alden`);
    await site.start({ NOUGHTS_PUBLIC_URL: url });
    await expect(heading(page)).toHaveText("Sign in");
  });
}

test("a kept page opens when a proxy answers with any 5xx, and when the network hangs", async ({ site, page }) => {
  await install(page, `${local(site)}/alden`);
  await site.stop();
  let status;
  const proxy = createServer((_, response) => status && response.writeHead(status).end("No"));
  await once(proxy.listen(site.port, "127.0.0.1"), "listening");

  try {
    for (status of [500, 502, 521, 530]) {
      await page.goto(`${local(site)}/alden`);
      await play([page], "a1");
      await page.goto(`${local(site)}/create`);
      await expect(heading(page)).toHaveText("This page needs a connection");
    }
    status = undefined;
    await page.goto(`${local(site)}/alden`);
    await play([page], "a1");
  } finally {
    proxy.close().closeAllConnections();
  }
});

test("after an upgrade, and after a roll-back, the next load is the server's version, and it is kept", async ({
  site,
  page,
}) => {
  const older = site.binary;
  const { binary: newer, edit } = site.copyClient();
  edit("locales/en.json", '"alden.title": "Play', '"alden.title": "Meet');
  await install(page, `${local(site)}/alden`);
  let loads = 0;
  page.on("load", () => (loads += 1));

  for (const [binary, title] of [
    [newer, "Meet Alden"],
    [older, "Play Alden"],
  ]) {
    const before = await buildOf(page);
    site.binary = binary;
    await site.restart();

    await page.goto(`${local(site)}/alden`);

    await expect(heading(page)).toHaveText(title);
    expect(await buildOf(page)).not.toBe(before);
    await expectKept(page);
    await site.stop();
    await page.reload();
    await expect(heading(page)).toHaveText(title);
    await play([page], "a1");
  }
  expect(loads).toBe(4);
});

test("the kept pages follow a change of language", async ({ site, page }) => {
  await install(page, `${local(site)}/alden`);

  await button(page.getByRole("contentinfo"), "Deutsch").click();
  await expect(page.locator("html")).toHaveAttribute("lang", "de");
  await expectKept(page);
  await site.stop();

  await page.goto(`${local(site)}/play`);
  await submit(page, "choices");
  await playById([page], "a1");
  await expect(turn(page)).toHaveText(CATALOGUES.de["turn.yours"]);
});

test("the kept pages follow a change of the site's name", async ({ site, page }) => {
  await install(page, `${local(site)}/alden`);
  const before = await cacheNames(page);
  await site.restart({ NOUGHTS_SITE_NAME: "Club" });

  await page.reload();
  await expect.poll(() => cacheNames(page)).not.toContain(before[0]);
  await site.stop();

  await page.goto(`${local(site)}/play`);
  await expect(page.locator(".brand")).toHaveText("Club");
});

test("no cache holds anything of the API or the account", async ({ site, page, visitor }) => {
  const [url, email] = [local(site), site.createAccount("Zebedee")];
  await signIn(page, url, email);
  await install(page, `${url}/alden`);
  const [code, guest] = [await createRoom(page), await visitor()];
  await join(guest, `${url}/r/${code}`);
  await play([page, guest], "a1 a2 b1 b2 c1");
  await page.goto(`${url}/history`);
  await expect(page.getByText("You beat Guest")).toBeVisible();

  await signOut(page, url);

  const kept = await page.evaluate(async () => {
    const caches = await Promise.all((await window.caches.keys()).map((name) => window.caches.open(name)));
    const responses = (await Promise.all(caches.map((cache) => cache.matchAll()))).flat();
    return Promise.all(responses.map(async (response) => [response.url, await response.text()]));
  });
  expect(kept.filter(([address]) => !address.includes("/assets/"))).toHaveLength(10);
  expect(kept.filter(([address]) => address.includes("/api/"))).toEqual([]);
  expect(kept.filter((entry) => new RegExp(`zebedee|${code}`, "i").test(entry))).toEqual([]);
  // Nor does the browser's own.
  await site.stop();
  for (const route of ["session", "me", "games", "rooms", `rooms/${code}`]) {
    const cached = page.evaluate((to) => fetch(to, { cache: "force-cache" }).then(Boolean), `/api/v1/${route}`);
    await expect(cached, route).rejects.toThrow("Failed to fetch");
  }
});

test("a guest who only joins a game downloads nothing for playing offline", async ({ site, host, visitor }) => {
  const [guest, requests] = [await visitor(PHONE), []];
  guest.context().on("request", (request) => requests.push(request.url()));

  await join(guest, `${local(site)}/r/${await createRoom(host)}`);
  await play([host, guest], "a1 a2 b1 b2 c1");
  await joinTournament(guest, `${local(site)}/t/${await createTournament(host)}`, "Ada");
  await guest.goto(local(site));
  await submit(guest, "join", { code: await createRoom(host) });
  await expect(heading(guest)).toHaveText("Host invites you to play");

  expect(requests.filter((url) => /service-worker|engine\.wasm|icon-\d/.test(url))).toEqual([]);
  expect(await guest.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
  expect(await cacheNames(guest)).toEqual([]);
});

test("Chromium finds that the site can be installed, under a prefix too", async ({ site, page }) => {
  const url = `${local(site)}/games/ttt`;
  await site.restart({ NOUGHTS_PUBLIC_URL: url });
  await page.goto(`${url}/alden`);
  const session = await page.context().newCDPSession(page);

  const { errors, manifest } = await session.send("Page.getAppManifest");
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");

  expect(errors).toEqual([]);
  expect(manifest).toMatchObject({ name: "Noughts", startUrl: `${url}/`, scope: `${url}/` });
  // Each test's window is a private one.
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  for (const { url: source, sizes } of manifest.icons) {
    const size = await page.evaluate(async (src) => {
      const { width, height } = await createImageBitmap(await (await fetch(src)).blob());
      return `${width}x${height}`;
    }, source);
    expect(size).toBe(sizes);
  }
  expect(manifest.icons.map(({ sizes }) => sizes)).toEqual(["192x192", "512x512", "512x512"]);
});
