// What a guest downloads, on the wire and with its headers.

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
}
