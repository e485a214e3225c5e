// What a guest downloads, on the wire with its headers and TLS, and what has to wait for what.

import { onScreen, submit } from "./by-id.js";
import { CATALOGUES } from "./catalogues.js";
import { PHONE, createRoom, createTournament, expect, signIn, test } from "./fixtures.js";

for (const [name, path, create, screen, presence] of [
  ["room", "r", createRoom, "room-view", (host) => expect(host.locator("#note-o")).toHaveText("Online")],
  ["tournament", "t", createTournament, "lobby", (host) => expect(host.locator(".state")).toHaveText("Ready")],
]) {
  test(`a guest's first visit to a ${name} is at most 110 KiB over HTTP/2, in their language alone`, async ({
    site,
    page: host,
    network,
    reverseProxy,
    visitor,
  }) => {
    await reverseProxy.caddy(site);
    network.site = reverseProxy;
    await signIn(host, site.url, site.createAccount("Host"));
    for (const locale of Object.keys(CATALOGUES)) {
      const [code, guest, bodies] = [await create(host), await visitor({ ...PHONE, locale }), []];
      guest.on("response", (response) => bodies.push(response.text().catch(() => "")));
      network.bytesToClient = 0;

      await guest.goto(`${network.url.replace("http:", "https:")}/${path}/${code}`);
      await submit(guest, "join", { name: "Ada" });
      await onScreen(guest, screen);
      await presence(host);
      await guest.waitForLoadState("networkidle");

      console.log(`first visit to a ${name} in ${locale}: ${(network.bytesToClient / 1024).toFixed(1)} KiB`);
      expect.soft(network.bytesToClient, locale).toBeLessThanOrEqual(110 * 1024);
      const everything = (await Promise.all(bodies)).join();
      const sent = Object.keys(CATALOGUES).filter((tag) => everything.includes(CATALOGUES[tag]["turn.yours"]));
      expect(sent).toEqual([locale]);
      await guest.close();
    }
  });

  test(`a ${name} has its page name every script and style that it needs, and takes one request to join`, async ({
    host,
    site,
    visitor,
  }) => {
    const [code, guest, requests] = [await create(host), await visitor(PHONE), []];
    guest.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));

    const html = await (await guest.goto(`${site.url}/${path}/${code}`)).text();
    await onScreen(guest, "join-form");
    const files = requests.flatMap((request) => request.match(/\/assets\/.*\.(?:js|css)$/) ?? []);
    expect(new Set(files)).toEqual(new Set(html.match(/\/assets\/[^"]*\.(?:js|css)/g)));
    requests.length = 0;
    await submit(guest, "join", { name: "Ada" });
    await onScreen(guest, screen);

    const calls = requests.filter((request) => request.includes("/api/") && !request.endsWith("/site"));
    expect(calls).toEqual([`POST ${site.url}/api/v1/${name}s/${code}/join`]);
  });
}
