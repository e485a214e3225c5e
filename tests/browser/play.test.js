import {
  PHONE,
  button,
  choose,
  expect,
  expectMarks,
  link,
  play,
  press,
  score,
  square,
  test,
  turn,
} from "./fixtures.js";

async function start(page, site, ...choices) {
  await page.goto(`${site.url}/play`);
  for (const choice of choices) await choose(page, choice);
  await button(page, "Start game").click();
  await expect(page.getByRole("grid").locator(":focus")).toHaveCount(1);
}

/** Plays a whole 3×3 game as X. */
async function followHints(page) {
  for (let move = 0; move < 5; move += 1) {
    await expect(turn(page)).toHaveText("Your turn");
    await button(page, "Hint").click();
    const hinted = await page.getByRole("gridcell", { name: "hint" }).getAttribute("data-square");
    await play([page], hinted);
    await expect(square(page, hinted)).not.toHaveAccessibleName(/hint/);
  }
}

test("with two people the computer never moves, and Undo takes a point back", async ({ site, page }) => {
  await page.clock.install();
  await start(page, site, "Two people", "4×");

  await play([page], "a1");
  await page.clock.runFor(60_000);
  await play([page], "a2 b1 b2 c1 c2 d1");

  await expect(turn(page)).toHaveText("X wins");
  await expect(score(page)).toHaveText(["1", "0", "0 draws"]);
  await button(page, "Undo").click();
  await expect(score(page)).toHaveText(["0", "0", "0 draws"]);
  await play([page], "a4 d2");
  const [review] = await Promise.all([page.waitForEvent("popup"), link(page, "See why").click()]);
  await expect(review.locator("#where")).toHaveText("Move 7 of 8 · 2 mistakes");
  await button(page, "Play again").click();
  await expectMarks(page, "");
  await expect(score(page)).toHaveText(["0", "1", "0 draws"]);
});

test("a new visit has the saved choices and a fresh round", async ({ site, visitor }) => {
  const page = await visitor(PHONE);
  await start(page, site, "5×", "Perfect", "O");
  await expect(turn(page)).toHaveText("Your turn");
  for (const part of [turn(page), page.getByRole("grid"), button(page, "Set-up")])
    await expect(part).toBeInViewport({ ratio: 1 });
  await page.getByRole("gridcell", { name: "empty" }).first().tap();
  await expect(page.locator("[data-mark]")).toHaveCount(3);

  await page.reload();

  await expect(page.getByRole("radio", { checked: true })).toHaveCount(4);
  for (const name of [/^5×5/, /^Perfect/, /^O/]) await expect(page.getByRole("radio", { name })).toBeChecked();
  await button(page, "Start game").click();
  await expect(turn(page)).toHaveText("Your turn");
  await expect(page.locator("[data-mark]")).toHaveCount(1);
});

test("with the network gone, hints draw against Perfect and Undo takes back both moves", async ({ site, page }) => {
  const engine = page.context().waitForEvent("requestfinished", (request) => request.url().endsWith("engine.wasm"));
  await page.goto(`${site.url}/play`);
  await engine;
  await site.stop();
  await choose(page, "Perfect");
  await button(page, "Start game").click();
  await play([page], "b2");
  await expect(turn(page)).toHaveText("Your turn");
  await button(page, "Undo").click();
  await expectMarks(page, "");

  await followHints(page);

  await expect(turn(page)).toHaveText("Draw");
});

test("a draw against Hard, who cannot be beaten on 3×3, offers Perfect", async ({ site, page }) => {
  await start(page, site, "3×", "Hard", "X");
  await followHints(page);

  await expect(turn(page)).toHaveText("Draw");
  await press(button(page, "Move up to Perfect"));
  await expectMarks(page, "");
  await expect(page.locator("#note-o")).toHaveText("Perfect");
});
