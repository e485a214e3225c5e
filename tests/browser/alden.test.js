import {
  PHONE,
  button,
  expect,
  expectMarks,
  openPreferences,
  play,
  said,
  score,
  setHidden,
  square,
  test,
  turn,
} from "./fixtures.js";

const first = (page) => page.getByRole("combobox", { name: "First" });

async function open(page, site, { paused = false } = {}) {
  if (paused) await page.clock.install({ time: 0 });
  await page.goto(`${site.url}/alden`);
  await expect(turn(page)).toHaveText("Your turn");
  if (paused) await page.clock.pauseAt(600_000);
}

test("the keys 1 to 9 play in reading order, from the board or the page", async ({ site, page }) => {
  await open(page, site, { paused: true });
  for (const [place, name] of "a1 b1 c1 a2 b2 c2 a3 b3 c3".split(" ").entries()) {
    await expect(page.getByRole("grid").locator(":focus")).toHaveCount(1);
    if (place % 2) await page.evaluate(() => document.activeElement.blur());
    await page.keyboard.press(String(place + 1));
    await expectMarks(page, `${name} X`);
    await button(page, "New game").click();
    await expectMarks(page, "");
  }
});

test("digits do nothing on a button, the menu or the First list, or with a modifier", async ({ site, page }) => {
  await page.setViewportSize({ width: 400, height: 800 });
  await open(page, site, { paused: true });
  for (const control of [button(page, "New game"), page.getByText("Menu", { exact: true }), first(page)])
    await control.press("1");
  for (const keys of ["Control+2", "Alt+3", "Meta+4"]) await square(page, "a1").press(keys);

  await square(page, "a1").press("9");

  await expectMarks(page, "c3 X");
});

test("Alden opens in the centre, and New game keeps First", async ({ site, visitor }) => {
  const page = await visitor(PHONE);
  await open(page, site);
  for (const part of [button(page, "New game"), first(page), page.getByRole("grid")])
    await expect(part).toBeInViewport({ ratio: 1 });

  await first(page).selectOption("Alden");
  await play([page], "a1");
  await expectMarks(page, "a1 X, c1 O, b2 O");
  await button(page, "New game").tap();
  await expectMarks(page, "b2 O");
});

test("he waits while the tab is hidden", async ({ site, page }) => {
  await open(page, site, { paused: true });
  await play([page], "a1");
  await setHidden(page, true);

  await page.clock.runFor(60_000);
  await square(page, "c3").click();
  await expect.poll(() => said(page)).toContain("It’s not your turn.");
  await expectMarks(page, "a1 X");

  await setHidden(page, false);
  await expectMarks(page, "a1 X, b2 O");
});

test("New game and First cancel the move that he was about to make", async ({ site, page }) => {
  await open(page, site, { paused: true });
  await play([page], "a1");
  await button(page, "New game").click();
  await expectMarks(page, "");
  await page.clock.runFor(5_000);

  await first(page).selectOption("Alden");
  await expect(turn(page)).toHaveText("Alden is thinking…");
  await first(page).selectOption("You");
  await expect(turn(page)).toHaveText("Your turn");
  await page.clock.runFor(5_000);

  await play([page], "c3");
  await expectMarks(page, "c3 X");
  expect((await said(page)).join()).not.toContain("Alden played");
});

test("the count rises once, survives a reload, ignores a cleared game, and is shared by tabs", async ({
  site,
  page,
}) => {
  const tab = await page.context().newPage();
  for (const each of [page, tab]) await open(each, site);
  await play([page], "a1 c3 a3");
  await button(page, "New game").click();
  await expectMarks(page, "");

  await play([page], "a1 c3 a3 b3");
  await square(page, "b1").click();
  await expect(score(page)).toHaveText(["1", "0", "0 draws"]);
  await play([tab], "b1 c2 b3");
  await expect(score(tab)).toHaveText(["1", "1", "0 draws"]);
  await page.reload();
  await expect(score(page)).toHaveText(["1", "1", "0 draws"]);

  await button(page, "Reset the count").click();
  await button(page, "Reset").click();
  await expect(score(tab)).toHaveText(["0", "0", "0 draws"]);
});

test("playing sends nothing, and each event is announced once and in order", async ({ site, page }) => {
  await open(page, site);
  await page.waitForLoadState("networkidle");
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));

  await play([page], "a1 c3 a3 b3");

  // The browser fetches the tab's icon when it likes.
  expect(requests.filter((url) => !url.endsWith("/icon.svg"))).toEqual([]);
  expect(await said(page)).toEqual([
    "New game. Your turn.",
    ...[
      ["a1", "b2"],
      ["c3", "c1"],
      ["a3", "a2"],
    ].flatMap(([own, his]) => [`You played ${own}.`, `Alden played ${his}. Your turn.`]),
    "You played b3. You win with a3, b3, c3.",
  ]);
});

test("the timer only counts", async ({ site, page }) => {
  await open(page, site, { paused: true });
  await expect(page.locator("#timer")).toBeHidden();
  await openPreferences(page);
  await page.getByLabel("Show elapsed time").check();
  await button(page, "Done").click();
  await button(page, "New game").click();

  await page.clock.fastForward("10:00:00");

  await expect(page.locator("#timer")).toHaveText("600:00");
  await play([page], "a1");
  await expect(score(page)).toHaveText(["0", "0", "0 draws"]);
});

test("if the engine cannot load, the page says so", async ({ site, page }) => {
  await page.context().route("**/engine.wasm", (route) => route.abort());

  await page.goto(`${site.url}/alden`);

  await expect(page.locator("#trouble")).toContainText("The game engine couldn’t load");
});
