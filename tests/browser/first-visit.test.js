// What a guest downloads, on the wire and with its headers, and how many requests it takes.

import { onScreen, submit } from "./by-id.js";
import { CATALOGUES } from "./catalogues.js";
import { PHONE, createRoom, createTournament, expect, test } from "./fixtures.js";

for (const [name, path, create, screen, presence] of [
  ["room", "r", createRoom, "table", (host) => expect(host.locator("#note-o")).toHaveText("Online")],
  ["tournament", "t", createTournament, "lobby", (host) => expect(host.locator(".state")).toHaveText("Ready")],
]) {
  test(`a guest's first visit to a ${name} is at most 75 KiB, in their language alone`, async ({
    host,
    network,
    visitor,
  }) => {
    for (const locale of Object.keys(CATALOGUES)) {
      const [code, guest, bodies] = [await create(host), await visitor({ ...PHONE, locale }), []];
      guest.on("response", (response) => bodies.push(response.text().catch(() => "")));
      network.bytesToClient = 0;

      await guest.goto(`${network.url}/${path}/${code}`);
      await submit(guest, "join", { name: "Ada" });
      await onScreen(guest, screen);
      await presence(host);
      await guest.waitForLoadState("networkidle");

      console.log(`first visit to a ${name} in ${locale}: ${(network.bytesToClient / 1024).toFixed(1)} KiB`);
      expect.soft(network.bytesToClient, locale).toBeLessThanOrEqual(75 * 1024);
      const everything = (await Promise.all(bodies)).join();
      const sent = Object.keys(CATALOGUES).filter((tag) => everything.includes(CATALOGUES[tag]["turn.yours"]));
      expect(sent).toEqual([locale]);
      await guest.close();
    }
  });

  test(`a ${name} needs no more files than a browser fetches at once, and one request to join`, async ({
    host,
    site,
    visitor,
  }) => {
    const [code, guest, requests] = [await create(host), await visitor(PHONE), []];
    guest.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));

    await guest.goto(`${site.url}/${path}/${code}`);
    await onScreen(guest, "door");
    expect(requests.filter((request) => /\.(js|css)$/.test(request)).length).toBeLessThanOrEqual(6);
    requests.length = 0;
    await submit(guest, "join", { name: "Ada" });
    await onScreen(guest, screen);

    const calls = requests.filter((request) => request.includes("/api/") && !request.endsWith("/site"));
    expect(calls).toEqual([`POST ${site.url}/api/v1/${name}s/${code}/join`]);
  });
}
