// A school whose filter lets no WebSocket through.

import { HOST } from "./chromium.js";
import { enterBots } from "./bots.js";
import {
  PHONE,
  PROJECTOR,
  button,
  createRoom,
  createTournament,
  expect,
  expectMarks,
  heading,
  join,
  joinTournament,
  play,
  pressAndAgree,
  setHidden,
  signIn,
  test,
  turn,
} from "./fixtures.js";

/** Records each banner that the page shows from now on, on any address. */
async function watchTrouble(page) {
  const shown = [];
  await page.exposeFunction("noteTrouble", (text) => text && shown.push(text));
  await page.addInitScript(() =>
    new MutationObserver(() => window.noteTrouble(document.querySelector("#trouble")?.textContent)).observe(document, {
      subtree: true,
      childList: true,
    }),
  );
  return shown;
}

for (const upgrades of ["refuses", "hang"]) {
  const filter = upgrades === "hang" ? "lets upgrades hang" : "refuses upgrades";

  test(`behind a proxy that ${filter}, a clocked round is played and time is called`, async ({
    site,
    reverseProxy,
    visitor,
  }) => {
    await reverseProxy.filter(site, upgrades);
    const [host, guest] = [await visitor(), await visitor(PHONE)];
    const troubles = [await watchTrouble(host), await watchTrouble(guest)];
    await signIn(host, site.url, site.createAccount("Host"));

    await join(guest, `${site.url}/r/${await createRoom(host, 3, "10 s")}`);

    await expect(host.locator("#note-o")).toHaveText("Online");
    await play([host, guest], "a1 a2 b1 b2");
    await expectMarks(host, "a1 X, b1 X, a2 O, b2 O");
    await expect(turn(guest)).toHaveText("You win!", { timeout: 40_000 });
    await expect(host.locator("#detail")).toContainText("time");
    expect(troubles).toEqual([[], []]);
    if (upgrades === "refuses") expect(site.log.match(/a proxy must pass on Upgrade/g)).toHaveLength(1);
  });

  test(`behind a proxy that ${filter}, a class plays a tournament against pupils with sockets`, async ({
    site,
    reverseProxy,
    visitor,
  }) => {
    await reverseProxy.filter(site, upgrades);
    const [organiser, ada, ben] = [await visitor(PROJECTOR), await visitor(PHONE), await visitor(PHONE)];
    const troubles = [await watchTrouble(organiser), await watchTrouble(ada)];
    await signIn(organiser, site.url, site.createAccount("Host"));
    const code = await createTournament(organiser, ["3×", "5 min"]);
    // It shares the organiser's six connections, and shows four boards.
    const projector = await organiser.context().newPage();
    troubles.push(await watchTrouble(projector));
    await projector.goto(`${site.url}/t/${code}/screen`);
    await joinTournament(ada, `${site.url}/t/${code}`, "Ada");
    await joinTournament(ben, `http://${HOST}:${site.port}/t/${code}`, "Ben");
    const bots = await enterBots(site, code, ["Cy", "Di", "Eli", "Flo", "Gus", "Hal"]);
    await expect(organiser.locator(".state.ready")).toHaveCount(8);

    await button(organiser, "Start").click();

    await expect(projector.locator("#boards figcaption")).toHaveCount(4);
    await pressAndAgree(organiser, "End now");
    await expect(projector.locator("#shut")).toHaveText("Last games!");
    await Promise.all([play([ada, ben], "a1 a2 b1 b2 c1"), ...bots.map((bot) => bot.play({ level: "perfect" }))]);
    await expect(projector.locator("#winner")).toContainText("Ada");
    await expect(heading(ada)).toHaveText("You came first!");
    expect(troubles).toEqual([[], [], []]);
  });
}

test("polling starts within three seconds of a socket that hangs, and at once in the next room", async ({
  site,
  reverseProxy,
  visitor,
}) => {
  await reverseProxy.filter(site, "hang");
  const [host, guest] = [await visitor(), await visitor(PHONE)];
  await signIn(host, site.url, site.createAccount("Host"));
  await guest.clock.install();
  await guest.clock.pauseAt(Date.now() + 60_000);

  await join(guest, `${site.url}/r/${await createRoom(host)}`);
  await expect(host.locator("#note-o")).toHaveText("Away");
  await guest.clock.runFor(3_000);
  await expect(host.locator("#note-o")).toHaveText("Online");

  await join(guest, `${site.url}/r/${await createRoom(host)}`);
  await expect(host.locator("#note-o")).toHaveText("Online");
});

test("hidden tabs hold none of the browser's six connections, and stay online", async ({
  site,
  reverseProxy,
  visitor,
}) => {
  await reverseProxy.filter(site, "refuses");
  const [host, guest] = [await visitor(), await visitor(PHONE)];
  await signIn(host, site.url, site.createAccount("Host"));
  const tabs = [];
  for (let count = 0; count < 7; count += 1) {
    tabs.push(await host.context().newPage());
    await tabs.at(-1).goto(site.url);
    await createRoom(tabs.at(-1));
    await setHidden(tabs.at(-1), true);
  }

  await join(guest, `${site.url}/r/${await createRoom(host)}`);

  await play([host, guest], "a1 a2 b1");
  await join(guest, tabs[0].url());
  await expect(guest.locator("#note-x")).toHaveText("Online");
  await expect(turn(tabs[0])).toHaveText("Your turn");
});

test("a polling page comes back after a restart, and hears that its room has closed", async ({
  site,
  reverseProxy,
  visitor,
}) => {
  await reverseProxy.filter(site, "refuses");
  const [host, guest] = [await visitor(), await visitor(PHONE)];
  await signIn(host, site.url, site.createAccount("Host"));
  await join(guest, `${site.url}/r/${await createRoom(host)}`);
  await play([host], "b2");

  await site.stop();
  await expect(guest.locator("#trouble")).toBeVisible();
  await site.start(site.settings);

  await play([guest, host], "a1 c3");
  await expect(guest.locator("#trouble")).toBeHidden();
  await button(host, "More").click();
  await pressAndAgree(host, "Close room");
  await expect(heading(guest)).toHaveText("This room has ended");
});
