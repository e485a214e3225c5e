// A command that is refused, or that waits on a dead link while its page is left.

import {
  banner,
  button,
  createRoom,
  expect,
  expectMarks,
  fromMore,
  heading,
  join,
  link,
  play,
  signIn,
  square,
  test,
  turn,
} from "./fixtures.js";

const boardBox = (page) => page.getByRole("grid").boundingBox();

test("everyone sees a refusal, and the board stays where it is", async ({ site, table: { host, guest }, network }) => {
  await play([host], "b2");
  await expect(turn(guest)).toHaveText("Your turn");
  const box = await boardBox(guest);
  const expectRefusal = async (words) => {
    await expect(guest.locator("#notice")).toHaveText(words);
    await expect(guest.locator("#notice")).toBeInViewport({ ratio: 1 });
    expect(await boardBox(guest)).toEqual(box);
  };

  await square(guest, "b2").tap();
  await expectRefusal("That square’s taken.");

  // The page hears nothing of the resignation, so only the server can refuse its move.
  network.swallow("up", "down");
  await fromMore(host, "Resign");
  await expect(turn(host)).toHaveText("Guest wins");
  await square(guest, "a1").tap();
  await guest.clock.runFor(7_000);
  await expectRefusal("That round is over.");

  await host.goto(`${site.url}/alden`);
  await play([host], "a1");
  await expect(turn(host)).toHaveText("Your turn");
  await square(host, "a1").click();
  await expect(host.locator("#notice")).toHaveText("That square’s taken.");
});

const COMMANDS = {
  "a move": {
    send: (host) => square(host, "b2").click(),
    waiting: "Sending your move…",
    done: (guest) => expectMarks(guest, "b2 X"),
  },
  Resign: {
    send: (host) => fromMore(host, "Resign"),
    waiting: "Resigning…",
    done: (guest) => expect(turn(guest)).toHaveText("You win!"),
  },
  "Play again": {
    before: (host, guest) => play([host, guest], "a1 a2 b1 b2 c1"),
    send: (host) => button(host, "Play again").click(),
    waiting: "Sending your answer…",
    done: (guest) => expect(guest.locator("#detail")).toHaveText("Host wants to play again."),
  },
  Close: {
    send: (host) => fromMore(host, "Close room"),
    waiting: "Closing the room…",
    done: (guest) => expect(heading(guest)).toHaveText("This room has ended"),
  },
};

/** A host whose traffic goes through `network`, and whose page's clock stands still, so that it notices no loss. */
async function hostWithStoppedClock(site, network, visitor) {
  const [host, guest] = [await visitor(), await visitor()];
  await host.clock.install();
  await signIn(host, network.url, site.createAccount("Host"));
  await join(guest, `${site.url}/r/${await createRoom(host)}`);
  await expect(turn(host)).toHaveText("Your turn");
  await host.clock.pauseAt((await host.evaluate(() => Date.now())) + 2_000);
  return [host, guest];
}

for (const [name, { before, send, waiting, done }] of Object.entries(COMMANDS)) {
  test(`${name} on a dead link shows as waiting, and is sent after a reload`, async ({ site, network, visitor }) => {
    const [host, guest] = await hostWithStoppedClock(site, network, visitor);
    await before?.(host, guest);
    await host.clock.runFor(1_000);
    network.swallow("up", "down");
    await send(host);
    await expect(host.locator("#waiting")).toHaveText(waiting);
    await expect(host.locator("#waiting")).toBeVisible();

    network.cut();
    await host.reload();

    await done(guest);
    await expect(banner(host)).toHaveText("");
  });
}

test("a command is sent from whichever page the player goes to", async ({ site, network, visitor }) => {
  const [host, guest] = await hostWithStoppedClock(site, network, visitor);
  network.swallow("up", "down");
  await fromMore(host, "Resign");
  await expect(host.locator("#waiting")).toHaveText("Resigning…");
  await host.route("**/commands", (route) => route.abort(), { times: 1 });
  network.cut();

  await link(host, "Noughts").click();
  await expect(banner(host)).toContainText("hasn’t been sent yet");
  await link(host, "Puzzles").first().click();

  await expect(turn(guest)).toHaveText("You win!");
});

test("a command that has waited ten minutes is reported, and not sent", async ({ site, network, visitor }) => {
  const [host, guest] = await hostWithStoppedClock(site, network, visitor);
  const room = host.url();
  network.swallow("up", "down");
  await fromMore(host, "Close room");
  await expect(host.locator("#waiting")).toHaveText("Closing the room…");
  await host.goto("about:blank");
  network.cut();
  await host.clock.fastForward("10:01");

  await host.goto(room);

  await expect(banner(host)).toContainText("waited too long to be sent");
  await play([host, guest], "b2 a1");
});

test("a resignation whose answer was lost is not reported as refused", async ({ site, network, visitor }) => {
  const [host, guest] = await hostWithStoppedClock(site, network, visitor);
  network.swallow("down");
  await fromMore(host, "Resign");
  await expect(turn(guest)).toHaveText("You win!");

  network.cut();
  await host.reload();

  await expect(host.locator("#detail")).toHaveText("You resigned.");
  await button(host, "Play again").click();
  await expect(button(host, "Never mind")).toBeEnabled();
  await expect(banner(host)).toHaveText("");
});

test("a page that wakes after hours does not send what it was left holding", async ({ site, network, visitor }) => {
  const [host, guest] = await hostWithStoppedClock(site, network, visitor);
  network.swallow("up", "down");
  await fromMore(host, "Close room");
  await expect(host.locator("#waiting")).toHaveText("Closing the room…");

  await host.clock.fastForward("03:00:00");

  await expect(banner(host)).toContainText("waited too long to be sent");
  await play([host, guest], "b2 a1");
});

test("a command that another page sends, and the room refuses, is reported", async ({ site, network, visitor }) => {
  const [host] = await hostWithStoppedClock(site, network, visitor);
  network.swallow("up", "down");
  await fromMore(host, "Close room");
  await expect(host.locator("#waiting")).toHaveText("Closing the room…");
  await host.context().clearCookies();
  network.cut();

  await link(host, "Noughts").click();

  await expect(banner(host)).toContainText("didn’t go through. You can’t do that from your seat.");
});
