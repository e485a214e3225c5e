// Early draws, walking away, reactions, confirmed moves and another board.

import {
  PHONE,
  banner,
  button,
  choose,
  expect,
  expectMarks,
  fromMore,
  link,
  openPreferences,
  play,
  press,
  said,
  score,
  square,
  test,
  turn,
} from "./fixtures.js";

const NO_LINES = "a1 b1 b2 a2 c2 c1 a3 c3";
const detail = (page) => page.locator("#detail");

async function setPreference(page, label, checked) {
  await openPreferences(page);
  await page.getByLabel(label).setChecked(checked);
  await press(button(page, "Done"));
}

test("two friends who keep drawing move from 3×3 to 5×5, with one tap from the guest", async ({
  site,
  table,
  visitor,
}) => {
  const [{ host, guest, code }, watcher] = [table, await visitor()];
  await watcher.goto(`${site.url}/r/${code}`);
  for (const round of [1, 2, 3]) {
    await expect(button(guest, "Call it a draw")).toBeHidden();
    await play([host, guest], NO_LINES);
    await press(button(guest, "Call it a draw"));
    await expect(turn(host)).toHaveText("Draw");
    await expect(detail(host)).toHaveText(
      round < 3 ? "Nobody could make a line any more." : /On 5×5 someone usually wins/,
    );
    if (round < 3) for (const page of [host, guest]) await press(page.locator("#again"));
  }
  expect((await said(host)).slice(-3).filter((line) => line.includes("No line is left"))).toHaveLength(1);

  await button(host, "Try 5×5").click();
  await choose(host, "30 s");
  await button(host, "Offer it").click();
  await expect(detail(guest)).toHaveText("Host offers 5×5, four in a row · 30 s a move.");
  await guest.keyboard.press("Shift");
  await button(guest, "Play 5×5").tap();

  for (const page of [host, guest]) await expect(page.getByRole("gridcell")).toHaveCount(25);
  await play([host, guest], "c3 b2");
  await expect(host.locator("#name-o")).toHaveText("Guest");
  await expect(link(watcher, "Follow them there")).toBeVisible();
  await watcher.reload();
  await link(watcher, "Follow them there").click();
  await expectMarks(watcher, "b2 O, c3 X");
});

test("asking to play again withdraws an offer of another board", async ({ site, table: { host, guest } }) => {
  await play([host, guest], "a1 a2 b1 b2 c1");
  await button(host, "Another board").click();
  await button(host, "Offer it").click();
  await expect(button(guest, "Play 5×5")).toBeVisible();

  await press(button(guest, "Play again"));

  await expect(button(guest, "Play 5×5")).toBeHidden();
  await expect(button(host, "Yes, play again")).toBeVisible();
  await host.goto(site.url);
  await expect(host.locator("#rooms li")).toHaveCount(1);
});

for (const [leaver, action, told] of [
  ["guest", "Leave", "Guest left in mid-round, so that round goes down as your win."],
  ["host", "Close room", "A round was in play, so it goes down as your win."],
]) {
  test(`${action} in mid-round says that it loses the round, and it does`, async ({ table }) => {
    const [page, stayer] = leaver === "host" ? [table.host, table.guest] : [table.guest, table.host];
    await play([table.host, table.guest], "a1 b2");
    await fromMore(page, action, { asks: false });
    await expect(page.locator("#question")).toContainText("This round goes down as your loss");

    await press(button(page.locator("#question"), action));

    await expect(stayer.getByText(told).first()).toBeVisible();
    await stayer.goto(new URL("/history", stayer.url()).href);
    await expect(stayer.locator(".totals dd")).toHaveText(["1", "0", "0"]);
    await link(stayer, "You beat").click();
    await expect(detail(stayer)).toHaveText(/^(Host|Guest) left in mid-round\.$/);
  });
}

test("local play offers the early draw, and Alden does not", async ({ site, page }) => {
  await page.goto(`${site.url}/play`);
  await choose(page, "Two people");
  await button(page, "Start game").click();
  await play([page], NO_LINES);

  await button(page, "Call it a draw").click();

  await expect(turn(page)).toHaveText("Draw");
  await expect(score(page)).toHaveText(["0", "0", "1 draw"]);
  await square(page, "b3").click();
  await expect(banner(page)).toHaveText("This game is over.");
  await button(page, "Undo").click();
  await expect(score(page)).toHaveText(["0", "0", "0 draws"]);
  await page.goto(`${site.url}/alden`);
  await play([page], "a1 b1 a3 c2");
  await expect(turn(page)).toHaveText("Your turn");
  await expect(button(page, "Call it a draw")).toHaveCount(0);
});

test("a reaction is shown and announced once, not again after a reload, and can be muted", async ({
  table: { host, guest },
}) => {
  const heard = async () => (await said(host)).filter((line) => line.includes("Guest says"));

  await button(guest, "🤝 Good game").tap();

  await expect(detail(host)).toHaveText("Guest says 🤝 Good game");
  await play([host, guest], "a1 b2");
  expect(await heard()).toEqual(["Guest says 🤝 Good game"]);
  await host.reload();
  await expect(turn(host)).toHaveText("Your turn");
  await expect(detail(host)).toHaveText("");

  await setPreference(host, "Show what the other player says", false);
  await expect(async () => {
    await button(guest, "😅 Oops").tap();
    await expect(detail(guest)).toHaveText("You say 😅 Oops", { timeout: 1_000 });
  }).toPass();
  await play([host], "c3");
  expect([await heard(), await detail(host).textContent()]).toEqual([[], ""]);
});

test("a wish to play again takes the place of a reaction at once", async ({ table: { host, guest } }) => {
  await play([host, guest], "a1 a2 b1 b2 c1");
  await expect(turn(guest)).toHaveText("Host wins");
  await guest.clock.pauseAt((await guest.evaluate(() => Date.now())) + 1_000);
  await press(button(host, "🤝 Good game"));
  await expect(detail(guest)).toHaveText("Host says 🤝 Good game");

  await press(button(host, "Play again"));

  await expect(detail(guest)).toContainText("play again");
});

test("with moves confirmed, a first tap or key chooses a square and a second plays it", async ({
  table: { host, guest },
}) => {
  for (const page of [host, guest]) await setPreference(page, "Confirm moves with a second tap", true);

  await square(host, "a1").press("Enter");
  await expect(square(host, "a1")).toHaveAccessibleName("a1, empty, chosen");
  for (const key of ["ArrowRight", "Space"]) await host.keyboard.press(key);
  await expect(square(host, "a1")).toHaveAccessibleName("a1, empty");
  expect((await said(host)).at(-1)).toBe("b1 chosen. Choose it again to play it.");
  await host.keyboard.press("Enter");
  await expectMarks(guest, "b1 X");

  await guest.keyboard.press("Shift");
  for (const name of ["c3", "b2"]) await square(guest, name).tap();
  await expect(square(guest, "b2")).toHaveAccessibleName("b2, empty, chosen");
  await square(guest, "b2").tap();
  await expectMarks(host, "b1 X, b2 O");
});

test("the host gives a guest who has lost their cookie a seat link, and the old browser is told", async ({
  table,
  visitor,
}) => {
  const [{ host, guest }, found] = [table, await visitor(PHONE)];
  await play([host, guest], "a1 b2");

  await fromMore(host, "Make a seat link for your guest", { asks: false });
  await expect(host.locator("#link-dialog")).toBeVisible();
  await found.goto(await host.locator("#link-url").inputValue());
  await button(found, "Take my seat").click();

  await expectMarks(found, "a1 X, b2 O");
  await expect(found.locator("#note-o")).toHaveText("You");
  await guest.reload();
  await expect(detail(guest)).toContainText("A seat link has moved your seat to another browser");
});

test("Close asks again if the round has come to count while it was asking", async ({ table: { host, guest } }) => {
  await play([host], "a1");
  await fromMore(host, "Close room", { asks: false });
  await play([guest], "b2");
  await expect(host.locator("[data-mark]")).toHaveCount(2);

  await press(button(host.locator("#question"), "Close room"));

  await expect(host.locator("#question")).toContainText("This round goes down as your loss");
  await expect(host.locator("#question")).toBeVisible();
});
