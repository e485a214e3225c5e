import { PHONE, button, choose, expect, expectMarks, field, heading, square, test, turn } from "./fixtures.js";

/** The squares of a puzzle's board, sorted into best and other by the analysis page. */
async function rankSquares(page, site) {
  const cells = await page.getByRole("gridcell").evaluateAll((all) => all.map((cell) => cell.dataset.mark ?? "."));
  const rows = cells.join("").match(new RegExp(`.{${Math.sqrt(cells.length)}}`, "g"));
  const analysis = await page.context().newPage();
  await analysis.goto(`${site.url}/analysis#${rows.join("/")}`);
  await expect(analysis.locator("#outlook")).toContainText("With best play");
  const named = (name) =>
    analysis.getByRole("gridcell", { name }).evaluateAll((all) => all.map((cell) => cell.dataset.square));
  const found = { best: await named(/best$/), other: await named(/empty(?!.*best)/) };
  await analysis.close();
  return found;
}

/** The choices start as those of the day's puzzle. */
async function chooseSmallBoard(page) {
  await expect(page.locator(".playable")).toBeVisible();
  await choose(page, "3×");
}

test("a study has a lettered diagram and its words, and can be played out", async ({ site, page }) => {
  await page.goto(`${site.url}/learn#corner-trap`);
  const study = page.locator("#corner-trap");

  await expect(study).toBeInViewport();
  await expect(study.locator(".letters")).toHaveText("abc");
  await expect(study.locator(".in-words")).toHaveText("3 by 3 board. X has a1. O has b2.");
  await button(study, "Play it out").click();
  for (const name of ["c3", "a3", "b3"]) {
    await expect(study.locator(".turn")).toHaveText("Your turn");
    await square(study, name).click();
    await expect(square(study, name)).toHaveAccessibleName(/X/);
  }
  await expect(study.locator(".turn")).toHaveText("You win!");

  await square(page.locator("#take-the-win"), "c1").click();
  await expect(page.locator("#take-the-win .turn")).toHaveText("You win!");
});

test("a puzzle refutes a wrong move, takes any best one, and keeps progress", async ({ site, page }) => {
  await page.goto(`${site.url}/puzzles`);
  await expect(page.locator("#detail")).toContainText("You play");
  await chooseSmallBoard(page);
  await page.getByLabel("Task").selectOption("Win in 2 moves");
  await button(page, "Next puzzle").click();
  await expect(heading(page)).toHaveText("Puzzle 1");
  await expect(page.getByRole("grid").locator(":focus")).toHaveCount(1);
  const { best, other } = await rankSquares(page, site);
  const before = await page.locator("[data-mark]").count();

  await square(page, other[0]).click();
  await expect(turn(page)).toHaveText("Not quite");
  await expect(page.locator("#why, #detail").filter({ visible: true })).toHaveText(/[XO] (answers|can|plays)/);
  await expect(page.locator("[data-mark]")).toHaveCount(before + 1);

  for (const answer of best) {
    await button(page, "Try again").click();
    await expect(page.locator("[data-mark]")).toHaveCount(before);
    await square(page, answer).click();
    await expect(page.locator("#detail")).toHaveText("That’s it. 1 move to go.");
    await expect(page.locator("[data-mark]")).toHaveCount(before + 2);
    await square(page, (await rankSquares(page, site)).best[0]).click();
    await expect(page.locator("#turn")).toHaveText("Solved!");
  }

  await page.reload();
  await expect(page.locator("#progress")).toHaveText("You’ve solved 1 of this kind");
  await choose(page, "5×");
  await expect(page.getByLabel("Task").locator("option")).toHaveCount(5);
});

test("the puzzle of the day is the same in every time zone", async ({ site, visitor }) => {
  const positions = [];
  for (const [timezoneId, time] of [
    ["Pacific/Auckland", "2027-03-01T23:00Z"],
    ["America/Lima", "2027-03-01T01:00Z"],
    ["UTC", "2027-03-02T01:00Z"],
  ]) {
    const page = await visitor({ timezoneId });
    await page.clock.setFixedTime(time);
    await page.goto(`${site.url}/puzzles`);
    await expect(page.locator(".playable")).toBeVisible();
    positions.push(await page.getByText(/by . board/).textContent());
  }
  expect(positions[0]).toBe(positions[1]);
  expect(positions[0]).not.toBe(positions[2]);
});

test("analysis gives each square's value in words, and its address holds the game", async ({ site, page }) => {
  await page.goto(`${site.url}/analysis`);
  await button(page, "Empty 5×5").click();
  await expect(page.getByRole("gridcell")).toHaveCount(25);

  await square(page, "b2").click();
  await expectMarks(page, "b2 X");

  await expect(page.getByRole("gridcell", { name: "best" })).toHaveAccessibleName("c3, empty, Draw, best");
  await expect(square(page, "b1")).toHaveAccessibleName("b1, empty, Loss in 4");
  await expect(square(page, "b1")).toHaveText("Loss in 4");
  await square(page, "b1").click();
  await expect(page).toHaveURL(`${site.url}/analysis#5x-b2-b1`);
  await page.reload();
  await expect(page.locator(".above p")).toHaveText(["X to move", "With best play X wins in 4 moves."]);
  await expect(page.locator("#moves li")).toHaveText(["X b2", "O b1"]);
  await expect(page.locator(".mistake")).toHaveAccessibleDescription("That loses; c3 would have held the draw.");
  await button(page, "Back").click();
  await expectMarks(page, "b2 X");
});

test("a bad address or position gets a message", async ({ site, page }) => {
  for (const [path, words] of [
    ["/analysis#3x-b2-b2", "Move 2 is on a square that’s taken"],
    ["/analysis#%E0%A4%A", "can’t be shown"],
    ["/games/nothing", "No game is kept"],
    ["/r/222222", "No room has that code"],
    ["/r/nothing", "A code is six letters and digits"],
    ["/nothing", "There is no page"],
  ]) {
    await page.goto(site.url + path);
    await expect(page.getByText(words).first()).toBeVisible();
  }

  await page.goto(`${site.url}/analysis`);
  await page.getByText("Paste a position").click();
  await field(page, "Position or game").fill("xxx/.../...");
  await button(page, "Show").click();
  await expect(field(page, "Position or game")).toHaveAccessibleDescription(/X can’t have 3 while O has 0/);
  await field(page, "Position or game").fill(" X.O/.X./... o ");
  await button(page, "Show").click();
  await expectMarks(page, "a1 X, c1 O, b2 X");
  await square(page, "c3").click();
  await expect(page).toHaveURL(`${site.url}/analysis#x.o/.x./..._o-c3`);
});

test("trying the advised move opens a side line, and the game and the step stay in the address", async ({
  site,
  visitor,
}) => {
  const page = await visitor(PHONE);
  const game = `${site.url}/analysis#3x-a1-a2-b1-b2-c1`;
  await page.goto(game);

  await page.getByRole("button", { name: "O a2" }).tap();
  await expect(page).toHaveURL(`${game}&at=2`);
  await expect(page.getByRole("grid")).toBeInViewport({ ratio: 1 });
  await button(page, "Try b2").tap();
  await expectMarks(page, "a1 X, b2 O");
  await square(page, "c3").tap();
  await expect(page).toHaveURL(`${game}&side=1-b2-c3`);

  await page.reload();
  await expectMarks(page, "a1 X, b2 O, c3 X");
  await expect(page.locator("#moves li")).toHaveCount(5);
  await button(page, "Back to the game").tap();
  await expectMarks(page, "a1 X, a2 O");
  await square(page, "c3").tap();
  await expect(page).toHaveURL(`${game}&side=2-c3`);
});

test("puzzles that are solved in two tabs both count", async ({ site, page }) => {
  const tabs = [page, await page.context().newPage()];
  for (const [place, tab] of tabs.entries()) {
    await tab.goto(`${site.url}/puzzles`);
    await chooseSmallBoard(tab);
    await tab.getByLabel("Task").selectOption("Find the one safe move");
    await button(tab, "Next puzzle").click();
    await expect(heading(tab)).toHaveText(`Puzzle ${place + 1}`);
  }

  for (const tab of tabs) {
    await square(tab, (await rankSquares(tab, site)).best[0]).click();
    await expect(turn(tab)).toHaveText("Solved!");
  }

  for (const tab of tabs) await expect(tab.locator("#progress")).toHaveText("You’ve solved 2 of this kind");
});

test("no 3×3 puzzle comes again until its kind is used up", async ({ site, page }) => {
  await page.goto(`${site.url}/puzzles`);
  await chooseSmallBoard(page);
  await page.getByLabel("Task").selectOption("Win in 3 moves");
  const positions = [];
  const next = async () => {
    const before = await heading(page).textContent();
    await button(page, "Next puzzle").press("Enter");
    await expect(heading(page)).not.toHaveText(before);
    return heading(page).textContent();
  };

  while ((await next()) === `Puzzle ${positions.length + 1}`)
    positions.push(await page.getByText(/by . board/).textContent());

  await expect(page.locator("#notice")).toContainText("You’ve seen every puzzle of this kind");
  await expect(heading(page)).toHaveText("Puzzle 1");
  // So many positions of 3×3 are such a puzzle, as the engine's own tests count.
  expect([positions.length, new Set(positions).size]).toEqual([64, 64]);
});
