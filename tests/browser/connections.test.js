// A guest on a bad signal. Their page's clock is the test's, so its waits take no real time.

import {
  button,
  expect,
  expectMarks,
  fromMore,
  heading,
  play,
  said,
  setHidden,
  square,
  test,
  turn,
} from "./fixtures.js";

const trouble = (page) => page.locator("#trouble");

test.beforeEach(async ({ table: { guest } }) => {
  await guest.clock.pauseAt((await guest.evaluate(() => Date.now())) + 5_000);
});

/** Lets the page's time pass until it shows this. */
async function passTimeUntil(page, locator, text) {
  await expect(async () => {
    await page.clock.runFor(1_000);
    await expect(locator).toHaveText(text, { timeout: 200 });
  }).toPass({ intervals: [0], timeout: 60_000 });
}

test("after traffic was silently dropped, a page that becomes visible has the true board within 3 s", async ({
  table,
  network,
}) => {
  network.swallow("up", "down");
  await setHidden(table.guest, true);
  await play([table.host], "b2");
  await expectMarks(table.guest, "");

  await setHidden(table.guest, false);
  await table.guest.clock.runFor(3_000);

  await expectMarks(table.guest, "b2 X");
});

test("the heartbeat finds a dead socket with no help", async ({ table: { host, guest }, network }) => {
  network.swallow("up", "down");
  await play([host], "b2");

  await guest.clock.runFor(23_000);

  await expectMarks(guest, "b2 X");
});

for (const lost of ["up", "down"]) {
  test(`a move shows as pending, and is played once though traffic ${lost} was lost`, async ({
    table: { host, guest },
    network,
  }) => {
    await play([host], "b2");
    await expect(turn(guest)).toHaveText("Your turn");
    network.swallow(lost);

    await square(guest, "a1").tap();

    await expect(square(guest, "a1")).toHaveAccessibleName("a1, empty, sending");
    await guest.clock.runFor(7_000);
    await play([host, guest], "c3 c1");
    await expectMarks(host, "a1 O, c1 O, b2 X, c3 X");
    expect((await said(guest)).filter((line) => line.includes("a1"))).toHaveLength(1);
  });
}

test("after five minutes offline it resumes unaided", async ({ table: { host, guest }, network }) => {
  network.setDown(true);
  await expect(trouble(guest)).toContainText("Not connected");
  await expect(host.locator("#note-o")).toHaveText("Away");
  await play([host], "b2");
  for (let step = 0; step < 30; step += 1) await guest.clock.runFor(10_000);

  network.setDown(false);

  await passTimeUntil(guest, trouble(guest), "");
  await play([guest], "a1");
});

test("if the room closed meanwhile, it says so and stops trying", async ({ table: { host, guest }, network }) => {
  network.setDown(true);
  await fromMore(host, "Close room");
  await expect(heading(host)).toHaveText("This room has ended");

  network.setDown(false);

  await passTimeUntil(guest, heading(guest), "This room has ended");
  await guest.evaluate(() => (window.WebSocket = window.fetch = () => (window.tried = true)));
  await setHidden(guest, false);
  await guest.clock.runFor(60_000);
  expect(await guest.evaluate(() => window.tried)).toBeUndefined();
});

test("one seat in two tabs lands one move, and both agree", async ({ table: { host, guest } }) => {
  const tab = await host.context().newPage();
  await tab.goto(host.url());
  await expect(turn(tab)).toHaveText("Your turn");

  await Promise.all([square(host, "a1").click(), square(tab, "c3").click()]);

  await expect(turn(guest)).toHaveText("Your turn");
  const played = (await guest.locator("[data-mark]").getAttribute("data-square")) + " X";
  for (const page of [host, tab]) {
    await expectMarks(page, played);
    await expect(page.locator(".pending")).toHaveCount(0);
  }
});

test("a rematch request survives a reload, and a double click does not withdraw it", async ({
  table: { host, guest },
}) => {
  await play([host, guest], "a1 a2 b1 b2 c1");
  await button(host, "Play again").dblclick({ delay: 100 });

  await guest.reload();

  await expect(guest.locator("#detail")).toHaveText("Host wants to play again.");
  await button(guest, "Yes, play again").click();
  await expectMarks(host, "");
  await expect(host.locator("#side-x")).toContainText("1 win");
});

test("a new version in mid-round keeps the seat and the board, and replaces the scripts", async ({
  site,
  table: { host, guest },
}) => {
  await play([host, guest], "b2 a1");
  await host.evaluate(() => (document.documentElement.dataset.build = "the version before"));

  await site.stop();
  await expect(trouble(host)).toContainText("Not connected");
  await site.start();

  await expect(host.locator("html")).toHaveAttribute("data-build", /^[\da-f]+$/);
  await play([host], "c3");
  await expectMarks(host, "a1 O, b2 X, c3 X");
});

test("while the server cannot save, the page says so, and then the move lands", async ({
  site,
  table: { host, guest },
}) => {
  const release = await site.blockSaves();

  await square(host, "b2").click();

  await expect(host.locator("#trouble")).toContainText("can’t save");
  await expectMarks(guest, "");
  release();
  await expectMarks(guest, "b2 X");
  await expect(host.locator("#trouble")).toBeHidden();
});
