// The examples in docs/proxies, with the real nginx, Caddy and Traefik.

import { HOST } from "./chromium.js";
import {
  DESKTOP,
  PHONE,
  button,
  createRoom,
  expect,
  field,
  join,
  link,
  play,
  press,
  signIn,
  test,
} from "./fixtures.js";

async function openRoom(site, host) {
  await signIn(host, site.url, site.createAccount("Host"));
  return createRoom(host);
}

async function playWholeGame(site, host, guest) {
  const code = await openRoom(site, host);
  await expect(field(host, "Invitation link")).toHaveValue(`${site.url}/r/${code}`);
  await join(guest, `${site.url}/r/${code}`);
  await play([host, guest], "a1 a2 b1 b2 c1");
  await button(guest, "More").click();
  await link(guest, "Replay").click();
  await link(guest, "See why").click();
  await expect(guest.locator("#where")).toHaveText("Move 2 of 5 · you made 1 mistake");
  await press(button(guest, "X c1"));
  await expect(guest.locator(".winning")).toHaveCount(3);
}

test("nginx carries a game over HTTP/2 and under a path prefix, though it drops the port from Host", async ({
  site,
  reverseProxy,
  page,
  visitor,
}) => {
  await reverseProxy.nginx(site);

  await playWholeGame(site, page, await visitor(PHONE));

  expect((await page.context().cookies()).map((cookie) => cookie.path)).toEqual(["/games/ttt", "/games/ttt"]);
  expect(await page.evaluate(() => performance.getEntriesByType("navigation")[0].nextHopProtocol)).toBe("h2");
});

test("Caddy carries a game over https, and a visit over http is pointed there", async ({
  site,
  reverseProxy,
  visitor,
}) => {
  await reverseProxy.caddy(site);
  const [host, guest] = [await visitor(DESKTOP), await visitor(PHONE)];

  await playWholeGame(site, host, guest);

  const lost = await visitor();
  await lost.goto(`http://${HOST}:${site.port}/signin`);
  await expect(link(lost, site.url)).toHaveAttribute("href", `${site.url}/signin`);
});

for (const path of ["/", "/games/ttt"]) {
  test(`Compose's Caddy carries a game when the public URL ends in ${path}`, async ({
    site,
    reverseProxy,
    visitor,
  }) => {
    await reverseProxy.caddy(site, site.port, path);

    await playWholeGame(site, await visitor(DESKTOP), await visitor(PHONE));
  });
}

test("Traefik carries a game over HTTP/2 and a socket", async ({ site, reverseProxy, visitor }) => {
  await reverseProxy.traefik(site);
  const [host, guest] = [await visitor(DESKTOP), await visitor(PHONE)];
  const frame = guest.waitForEvent("websocket").then((socket) => socket.waitForEvent("framereceived"));

  await playWholeGame(site, host, guest);

  expect((await frame).payload).toContain("hello");
  expect(await host.evaluate(() => performance.getEntriesByType("navigation")[0].nextHopProtocol)).toBe("h2");
});

for (const proxy of ["caddy", "traefik"]) {
  test(`${proxy} gives up an idle connection before the site closes it`, async ({
    site,
    network,
    reverseProxy,
    page,
  }) => {
    await reverseProxy[proxy](site, new URL(network.url).port);

    await page.goto(`${site.url}/healthz`);
    network.closers = [];

    await expect.poll(() => network.closers[0]).toBe("client");
  });
}
