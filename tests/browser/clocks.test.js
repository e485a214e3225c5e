import { PHONE, SIDEWAYS, button, createRoom, expect, join, play, said, setHidden, test, turn } from "./fixtures.js";

const face = (page) => page.getByRole("timer");

async function deadlineOf(site, code) {
  const { room } = await (await fetch(`http://127.0.0.1:${site.port}/api/v1/rooms/${code}`)).json();
  return Date.parse(room.deadline);
}

/** Waits until the page's clock is within two seconds of the time that the server's deadline leaves. */
async function expectRightCountdown(page, site, code) {
  const left = async () => ((await deadlineOf(site, code)) - Date.now()) / 1000;
  await expect(async () => {
    const [minutes, seconds] = (await face(page).textContent()).split(":").map(Number);
    expect(Math.abs(60 * minutes + seconds - (await left()))).toBeLessThan(2);
  }).toPass({ timeout: 20_000 });
}

for (const minutes of [10, -10]) {
  test(`the countdown is right on a device whose clock is ${minutes} minutes out, and after its tab has slept`, async ({
    site,
    host,
    visitor,
  }) => {
    const [code, guest] = [await createRoom(host, 3, "5 min"), await visitor(PHONE)];
    await guest.clock.install({ time: Date.now() + minutes * 60_000 });
    let framesSent = 0;
    guest.on("websocket", (socket) => socket.on("framesent", () => (framesSent += 1)));
    await join(guest, `${site.url}/r/${code}`);
    await expect(face(guest)).toHaveText("5:00");
    await play([host, guest], "a1 b2");
    await expect(face(guest)).toHaveText("4:56");
    await expectRightCountdown(guest, site, code);

    // Asleep, its timers stop, and its clock falls five seconds behind.
    await setHidden(guest, true);
    await guest.clock.pauseAt((await guest.evaluate(() => Date.now())) + 1_000);
    await guest.waitForTimeout(6_000);
    framesSent = 0;
    await setHidden(guest, false);

    // It asks for the time on waking: with its timers still stopped, this cannot be its heartbeat.
    await expect.poll(() => framesSent).toBeGreaterThan(0);
    await guest.clock.resume();
    await expectRightCountdown(guest, site, code);
  });
}

test("short time is announced and sounded once, to the player to move, and then time is called", async ({
  site,
  host,
  visitor,
}) => {
  const [code, guest] = [await createRoom(host, 3, "10 s"), await visitor(PHONE)];
  await guest.addInitScript(() => {
    const { start } = OscillatorNode.prototype;
    window.notes = [];
    OscillatorNode.prototype.start = function (time) {
      window.notes.push(this.frequency.value);
      start.call(this, time);
    };
  });
  await join(guest, `${site.url}/r/${code}`);
  await play([host, guest, host], "a1 b2 c3");
  await expect(turn(guest)).toHaveText("Your turn");
  const earlier = (await said(guest)).length;

  await expect(turn(guest)).toHaveText("Host wins");

  await expect(guest.locator("#detail")).toHaveText("You ran out of time.");
  await expect(host.locator("#detail")).toHaveText("Guest ran out of time.");
  expect((await said(guest)).slice(earlier)).toEqual([
    expect.stringMatching(/^\d seconds? left\.$/),
    "You ran out of time. Host (X) wins.",
  ]);
  expect((await said(host)).join()).not.toContain("left.");
  expect((await guest.evaluate(() => window.notes)).filter((hertz) => hertz === 988)).toHaveLength(3);
});

test("after a kill, both pages show a whole allowance and say why, once", async ({ site, host, visitor }) => {
  const [code, guest] = [await createRoom(host, 3, "5 min"), await visitor(PHONE)];
  await join(guest, `${site.url}/r/${code}`);
  await play([host, guest], "a1 b2");

  await site.stop("SIGKILL");
  const downAt = Date.now();
  await site.start();

  for (const page of [host, guest]) {
    await expect(page.locator("#detail")).toHaveText(
      "The site was out of reach for a moment, so the clock has started again.",
    );
    await expectRightCountdown(page, site, code);
  }
  expect(await deadlineOf(site, code)).toBeGreaterThan(downAt + 300_000);
  await play([host], "c3");
  await expect(guest.locator("#detail")).toHaveText("");
  expect((await said(guest)).filter((line) => line.includes("out of reach"))).toHaveLength(1);
});

for (const [name, screen] of Object.entries({ phone: PHONE, "sideways phone": SIDEWAYS })) {
  test(`on a ${name} the clock is in view with the score and the board, and moves nothing`, async ({
    site,
    host,
    visitor,
  }) => {
    const guest = await visitor(screen);
    await join(guest, `${site.url}/r/${await createRoom(host, 5, "5 min")}`);
    const box = await guest.getByRole("grid").boundingBox();

    await play([host, guest], "a1 a2 b1 b2");

    for (const part of [
      face(guest),
      turn(guest),
      guest.locator(".score"),
      guest.getByRole("grid"),
      button(guest, "👋 Hi"),
    ]) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }
    await play([host, guest], "c1 c2 d1");
    await expect(button(guest, "Play again")).toBeInViewport({ ratio: 1 });
    expect(await guest.getByRole("grid").boundingBox()).toEqual(box);
  });
}
