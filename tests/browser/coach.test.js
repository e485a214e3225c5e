// See why, practice and progress. A service worker needs localhost, so the offline test uses that name.

import { violationsOn } from "./axe.js";
import { askEngine } from "./bots.js";
import {
  PHONE,
  button,
  choose,
  expect,
  expectMarks,
  heading,
  link,
  play,
  press,
  pressAndAgree,
  said,
  square,
  test,
  turn,
} from "./fixtures.js";
import { move, pick, use } from "./keyboard.js";

const DAY = 86_400_000;
const FORKED = "5x-c3-d2-d4-b2-d3-c2-c5-a2";
const why = (page) => page.locator("#why");
const stored = (page, key) => page.evaluate((name) => JSON.parse(localStorage.getItem(`noughts.${name}`)), key);

/** The board on show, in the engine's notation. */
async function positionOn(page, mover) {
  const cells = await page.getByRole("gridcell").evaluateAll((all) => all.map((cell) => cell.dataset.mark ?? "."));
  const rows = cells.join("").match(new RegExp(`.{${Math.sqrt(cells.length)}}`, "g"));
  return `${rows.join("/")} ${mover}`;
}

async function squaresOn(page, mover) {
  const { value, squares } = askEngine("solve", await positionOn(page, mover));
  const isRight = (name) => squares[name][0] === value[0];
  return { right: Object.keys(squares).filter(isRight), wrong: Object.keys(squares).filter((name) => !isRight(name)) };
}

/** X fails to block a3, which is the game's one mistake. */
async function loseToAlden(page, url, mover = (tab, name) => play([tab], name)) {
  await page.goto(`${url}/alden`);
  for (const name of ["a1", "b1", "c3"]) await mover(page, name);
  await expect(turn(page)).toHaveText("Alden wins");
  await expect.poll(async () => Object.values((await stored(page, "games")) ?? {}).at(-1)?.review).toBeTruthy();
}

test("with the server stopped and by keyboard, a lost game is explained, put right, and practised until learnt", async ({
  site,
  page,
}) => {
  const url = `http://localhost:${site.port}`;
  const noon = Date.parse("2027-03-01T12:00");
  const check = async (tab) => expect.soft(await violationsOn(tab), tab.url()).toEqual([]);
  await page.goto(`${url}/progress`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await site.stop();
  await page.clock.setSystemTime(noon);
  await loseToAlden(page, url, move);

  const [review] = await Promise.all([page.waitForEvent("popup"), use(page, link(page, "See why"))]);

  await expect(heading(review)).toHaveText("c3 lost the game");
  await expect(why(review)).toHaveText("You didn’t block a3, so O can finish a line there.");
  await expect(square(review, "a3")).toHaveAccessibleName("a3, empty, O threatens to win here");
  expect((await said(review)).at(-1)).toBe("c3 lost the game. You didn’t block a3, so O can finish a line there.");
  await check(review);
  await use(review, button(review, "Find a better move"));
  await expectMarks(review, "a1 X, b1 X, c1 O, b2 O");
  await pick(review, "a3");
  await expect(heading(review)).toHaveText("That’s it!");
  await check(review);
  await review.close();

  for (const [day, outcome] of [
    [0, "You’ll get this puzzle again tomorrow."],
    [1, "You’ll get this puzzle again in 3 days."],
    [3, undefined],
    [4, "You’ll get this puzzle again in 7 days."],
    [10, undefined],
    [11, "You’ve learnt this one."],
    [60, undefined],
  ]) {
    await page.clock.setSystemTime(noon + day * DAY);
    await page.goto(`${url}/progress`);
    await expect(page.locator("#next-title")).toHaveText(outcome ? "1 mistake to put right" : "Puzzle of the day");
    if (!outcome) continue;
    await check(page);
    await use(page, link(page, "Practise"));
    await expect(heading(page)).toHaveText("You play X");
    expect(await positionOn(page, "x")).not.toBe("xxo/.o./... x");
    await expect(page.locator("[data-mark]")).toHaveCount(4);
    await pick(page, (await squaresOn(page, "x")).right[0]);
    await expect(page.locator("#returns")).toHaveText(outcome);
    await check(page);
    await use(page, button(page, "Next"));
    await expect(heading(page)).toHaveText("Nothing to practise now");
  }
});

test("a fork is drawn on the board, a wrong try is refuted, and the values are one tap away", async ({
  site,
  visitor,
}) => {
  const page = await visitor(PHONE);

  await page.goto(`${site.url}/review#${FORKED}&as=x`);

  await expect(page.locator("#where")).toHaveText("Move 5 of 8 · you made 1 mistake");
  await expect(why(page)).toHaveText("If O plays c2, O has two ways to win: a2 and e2. You can block only one.");
  await expect(page.locator(".threats path")).toHaveCount(2);
  await expect(square(page, "d3")).toHaveAccessibleName("d3, X, last move, the mistake");
  await expect(square(page, "c2")).toHaveAccessibleName("c2, empty, O can play here");
  for (const part of [heading(page), page.getByRole("grid"), why(page), button(page, "Find a better move")])
    await expect(part).toBeInViewport({ ratio: 1 });
  await press(button(page, "Find a better move"));
  await press(square(page, "a5"));
  await expect(heading(page)).toHaveText("Not quite");
  await expect(why(page)).toContainText("If O plays c2");
  await press(button(page, "Show the answer"));
  await expect(why(page)).toHaveText("Playing a2, c2, or e2 stops you losing.");
  await press(button(page, "Play on from here"));
  await press(square(page.locator(".playable"), "c2"));
  await expect(page.locator("[data-mark]")).toHaveCount(6);
  await press(link(page, "See which squares win or lose"));
  await expect(square(page, "d3")).toHaveAccessibleName(/Loss in 2/);
});

test("a deep mistake is played through, and a missed win is not given away before the try", async ({ site, page }) => {
  await page.goto(`${site.url}/review#3x-b2-b1-b3&as=o`);
  await expect(why(page)).toHaveText("If X plays a1 next, you can’t stop X getting a line.");
  await press(button(page, "Play it out"));
  for (const words of [
    "X plays a1, and can win next at c3.",
    "O has to block at c3.",
    "X plays a3, and can now win at a2 and c1. Only one can be blocked.",
    "O has to block at c1.",
  ]) {
    await expect(why(page)).toHaveText(words);
    expect((await said(page)).at(-1)).toBe(words);
    await press(button(page, "Next move"));
  }
  await expect(page.locator(".winning")).toHaveCount(3);

  await page.goto(`${site.url}/review#3x-b2-b1-a1-c3-c1&as=x`);
  await expect(heading(page)).toHaveText("c1 missed a win");
  await expect(why(page)).toHaveText("One move would have given you two ways to win, at a2 and c1.");
  await expect(square(page, "a3")).toHaveAccessibleName("a3, empty");
  await press(button(page, "Show the answer"));
  await expect(why(page)).toContainText("Play a3");
});

test("it opens on the reader's own mistake, says so when there is none, and refuses a bad game", async ({
  site,
  page,
}) => {
  for (const [address, words] of [
    [`${FORKED}&as=o`, "You made no mistakes"],
    [FORKED, "d3 lost the game"],
    ["4x-a1-a2-b1-b2-c1-c2-a4-d2&as=o", "c2 was a losing move"],
    ["4x-a1-a2-b1-b2-c1-c2-a4-d2&as=x", "a4 lost the game"],
    ["3x-a1-b2-c3-b1-b3-a3-c1-c2-a2", "Nobody made a mistake"],
    ["3x-b2-b2", "We can’t find that game"],
  ]) {
    await page.goto(`${site.url}/review#${address}`);
    await expect(heading(page)).toHaveText(words);
  }
  expect(await stored(page, "practice")).toBeNull();
});

test("a live game's mistake is practised once it has been reviewed, and a wrong try brings it back tomorrow", async ({
  site,
  table: { host, guest },
}) => {
  await play([host, guest], "a1 b2 b1 c3 c1");
  const [review] = await Promise.all([guest.waitForEvent("popup"), press(link(guest, "See why"))]);
  await expect(why(review)).toHaveText("You didn’t block c1, so X can finish a line there.");
  const address = review.url();

  await review.goto(new URL("/practice", address).href);

  await expect(review.locator("#where")).toHaveText("From your games against Host · 1 to go");
  const { right, wrong } = await squaresOn(review, "o");
  await press(square(review, wrong[0]));
  await press(button(review, "Try again"));
  await press(square(review, right[0]));
  await expect(heading(review)).toHaveText("That’s it!");
  await expect(review.locator("#returns")).toHaveText("You’ll get this puzzle again tomorrow.");
  await review.goto(address);
  await expect(why(review)).toBeVisible();
  expect(Object.values(await stored(review, "practice"))).toMatchObject([{ stage: 0 }]);
  await review.goto(new URL("/practice", address).href);
  await expect(heading(review)).toHaveText("Nothing to practise now");
  expect(site.log).not.toContain("a1-b2");
});

test("games in two tabs are all kept, lead the home page, and go with a reset", async ({ site, page }) => {
  const [other, progress] = [await page.context().newPage(), await page.context().newPage()];
  await progress.goto(`${site.url}/progress`);
  await expect(progress.locator("#next-title")).toHaveText("Beat Alden on 3×3");
  await other.goto(`${site.url}/alden`);
  await play([other], "a1 c3 a3");

  await loseToAlden(page, site.url);
  await play([other], "b3");

  await expect(progress.locator("#games strong")).toHaveText(["You beat Alden", "You lost to Alden"]);
  await expect(link(progress.locator("#ladder"), "Alden")).toContainText("Passed. Won: 1. Drawn: 0. Lost: 1.");
  await expect(link(progress.locator("#ladder"), "Easy")).toContainText("Try this next.");
  await expect(progress.locator("#plot li")).toHaveText(["0%", "100%"]);
  await page.goto(`${site.url}/history`);
  await expect(page.getByText("No finished games yet")).toBeHidden();
  await expect(page.locator("#on-device")).toBeVisible();
  await page.goto(site.url);
  await expect(page.locator("#latest-games li")).toHaveCount(2);
  expect((await link(page, "Practise").boundingBox()).y).toBeLessThan((await heading(page).boundingBox()).y);

  await pressAndAgree(progress, "Reset progress");
  await expect(progress.locator("#no-games")).toBeVisible();
  await page.reload();
  await expect(page.locator("#welcome")).toBeHidden();
});

test("a draw passes only a level that cannot be beaten, and a round that is undone counts once", async ({
  site,
  page,
}) => {
  await page.addInitScript(() => (localStorage["noughts.record"] ??= '{"3-easy-drew": 1}'));
  await page.goto(`${site.url}/play`);
  await choose(page, "Hard");
  await button(page, "Start game").click();
  for (let ply = 0; ply < 6; ply += 1) {
    if (ply === 5) await press(button(page, "Undo"));
    await expect(turn(page)).toHaveText("Your turn");
    await play([page], (await squaresOn(page, "x")).right[0]);
  }
  await expect(turn(page)).toHaveText("Draw");

  await page.goto(`${site.url}/progress`);

  const ladder = page.locator("#ladder");
  await expect(link(ladder, "Easy")).toContainText("Not passed yet. Won: 0. Drawn: 1.");
  await expect(link(ladder, "Hard")).toContainText("Passed. Won: 0. Drawn: 1.");
  await expect(page.locator("#ladder-hint")).toContainText("Draw with Perfect on 3×3");
  await expect(page.locator("#games li")).toHaveCount(1);
});

test("the counts of an earlier version carry over, 200 games are kept, and Not you? clears it all", async ({
  site,
  page,
}) => {
  await page.goto(`${site.url}/about`);
  await page.evaluate(() => {
    const game = (at) => [`game-${at}`, { line: "3x-b2", winning: "", own: "x", level: "easy", outcome: "drew", at }];
    localStorage["noughts.games"] = JSON.stringify(
      Object.fromEntries(Array.from({ length: 200 }, (_, at) => game(at))),
    );
    localStorage["noughts.alden"] = '{"x": 2, "o": 1, "draw": 4}';
    localStorage["noughts.puzzles"] = JSON.stringify({
      daily: Math.floor(Date.now() / 86_400_000),
      "3-2": 5,
      "3-2-last": 9,
    });
  });

  await loseToAlden(page, site.url);

  const games = Object.values(await stored(page, "games"));
  expect([games.length, games[0].at]).toEqual([200, 1]);
  await page.goto(`${site.url}/progress`);
  await expect(link(page.locator("#ladder"), "Alden")).toContainText("Passed. Won: 2. Drawn: 4. Lost: 2.");
  await expect(page.locator("#run, #totals")).toHaveText(["1 day running", "Other puzzles solved: 5"]);
  await pressAndAgree(page, "Not you?");
  await expect(page.locator("#no-games")).toBeVisible();
  await expect(page.locator("#next-title")).toHaveText("Beat Alden on 3×3");
});

for (const [fault, spoil] of Object.entries({
  blocked: () => Object.defineProperty(window, "localStorage", { get: () => window.none.none }),
  full: () => (Storage.prototype.setItem = () => window.none.none),
  "full of rubbish": () => {
    const game = { line: "3x-a1-a1", winning: "", own: "x", level: "easy", outcome: "won", at: 1 };
    const card = { line: "3x-a1-a1", depth: 1, stage: 0, due: 0, against: { level: "none" } };
    const rubbish = { a: null, b: 7, c: { line: "<b>" }, d: game, e: card, f: { ...game, review: "yes", at: 1e99 } };
    for (const key of ["games", "practice", "record", "puzzle-days"])
      localStorage[`noughts.${key}`] = JSON.stringify(rubbish);
  },
})) {
  test(`with storage that is ${fault}, a game is still played and explained`, async ({ site, page }) => {
    await page.context().addInitScript(spoil);
    await page.goto(`${site.url}/alden`);
    await play([page], "a1 b1 c3");
    await expect(turn(page)).toHaveText("Alden wins");

    await page.goto(await link(page, "See why").evaluate((anchor) => anchor.href));

    await expect(heading(page)).toHaveText("c3 lost the game");
    for (const [path, words] of [
      ["/progress", "Your progress"],
      ["/practice", "Nothing to practise now"],
      ["/", "Tic-tac-toe for two, wherever you are"],
    ]) {
      await page.goto(site.url + path, { waitUntil: "networkidle" });
      await expect(heading(page)).toHaveText(words);
    }
  });
}

test("a move that loses and misses a win is explained as the loss, and a second try needs no button", async ({
  site,
  page,
}) => {
  await page.goto(`${site.url}/review#3x-a1-b1-a3-a2-c1-b2-c3-c2&as=x&move=5`);

  await expect(why(page)).toHaveText(/^If O plays b2, .* And you had a winning move.$/);
  await expect(square(page, "c1")).toHaveAccessibleName(/^c1, X/);
  await press(button(page, "Find a better move"));
  await press(square(page.locator(".playable"), "c1"));
  await expect(heading(page)).toHaveText("Not quite");
  await press(square(page, "b2"));
  await expect(heading(page)).toHaveText("That’s it!");
});
