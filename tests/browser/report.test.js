// A tournament's report. `tests/engine/wasm.rs` shows that the engine asked here answers as `Solver::review` does.

import { askEngine, enterBots, lineOf } from "./bots.js";
import { button, createTournament, expect, heading, press, pressAndAgree, rowsOf, signIn, test } from "./fixtures.js";

async function gamesOf(bot) {
  const games = [];
  for (let next = ""; next !== null;) {
    const page = await bot.request(`${bot.path}/games${next && `?before=${next}`}`);
    games.push(...page.games);
    next = page.next;
  }
  return games;
}

// That is more than one page of games.
test("the mistakes of 105 games on 5×5 are the solver's, and are found off the page's thread", async ({
  site,
  host,
}) => {
  test.slow();
  const code = await createTournament(host, ["Animals", "2 min"]);
  const bots = await enterBots(site, code, Array(70).fill(""));
  const playAll = () => Promise.all(bots.map((bot, at) => bot.play({ level: at % 2 ? "easy" : "medium" })));
  await press(button(host, "Start"));
  await host.goto("about:blank");
  // Each round waits for all its pairings, so that everyone plays just three games.
  const allPaired = () =>
    expect
      .poll(() => bots.every((bot) => bot.you.room && bot.you.room !== bot.lastRoom), { timeout: 60_000 })
      .toBe(true);
  const pause = (paused) => Promise.all(bots.map((bot) => bot.command({ type: "pause", paused })));
  for (let round = 0; round < 3; round += 1) {
    await pause(false);
    await allPaired();
    await pause(true);
    await playAll();
  }
  const games = await gamesOf(bots[0]);
  expect(games).toHaveLength(105);

  await host.addInitScript(() => {
    window.longestTask = 0;
    new PerformanceObserver((tasks) => {
      window.longestTask = Math.max(window.longestTask, ...tasks.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });
  });
  const started = Date.now();
  await host.goto(`${site.url}/t/${code}/report`);
  // The page draws, and answers, while the solver is still at work.
  await host.waitForFunction(
    () => document.querySelector("progress").position > 0 && document.querySelector("progress").position < 1,
  );
  expect(host.workers().map((worker) => worker.url())).toEqual([expect.stringContaining("/js/engine/worker.js")]);
  await host.locator("#summary").waitFor({ timeout: 120_000 });
  console.log(
    `105 games: ${Date.now() - started} ms, longest task ${await host.evaluate(() => window.longestTask)} ms`,
  );

  const expected = games.flatMap((game) =>
    askEngine("review", lineOf(game)).mistakes.map(({ ply, kind, position, square }) => {
      const { follows, instead } = askEngine("explain", `${position}-${square}`);
      const [first] = /^missed_(line|fork|win)/.test(kind) ? instead : follows;
      return `${(ply % 2 ? game.guest : game.host).name} #${lineOf(game)}&move=${ply + 1} ${first}`;
    }),
  );
  await host.locator("#players .opener").evaluateAll((all) => all.forEach((opener) => opener.click()));
  await expect(host.locator("#players li")).toHaveCount(expected.length, { timeout: 120_000 });
  const listed = await host.locator("#players li").evaluateAll((items) =>
    items.map((item) => {
      const name = item.closest("tbody").querySelector("th").textContent;
      return `${name} ${item.querySelector("a").hash} ${item.textContent.slice(item.firstChild.textContent.length).match(/[a-e][1-5]/)[0]}`;
    }),
  );
  expect(expected.length).toBeGreaterThan(105);
  expect(listed.sort()).toEqual(expected.sort());
  await expect(host.locator("#summary")).toHaveText(`105 games · ${expected.length} mistakes`);
  await press(host.locator("#lists summary"));
  while (await button(host, "Show more games").isVisible()) await press(button(host, "Show more games"));
  await expect(host.locator("#report-games li")).toHaveCount(105);
});

test("a position counts as one however it was turned, and each player has their own mistakes", async ({
  site,
  host,
}) => {
  const code = await createTournament(host, ["3×", "2 min"]);
  const bots = await enterBots(site, code, ["Ada", "Ben", "Cy", "Di", "Eli", "Flo"]);
  await press(button(host, "Start"));
  await pressAndAgree(host, "End now");
  // Three corners are answered on a side, twice beside the corner. In the last game X then lets the win go.
  for (const [at, moves] of ["a1 b1", "c3 c2", "c1 a2 c2"].entries()) {
    const pair = bots.slice(2 * at, 2 * at + 2);
    const send = (bot, command) => bot.request(`/rooms/${bot.you.room}/commands`, { round: 1, ...command });
    for (const [ply, square] of moves.split(" ").entries()) await send(pair[ply % 2], { type: "move", square, ply });
    await send(pair[1], { type: "resign" });
  }
  await expect(heading(host)).toHaveText("First place is shared!");
  await host.goto(`${site.url}/t/${code}/report`);

  await expect(host.locator("#pitfalls h3")).toHaveText(["O went wrong here 3 times", "X went wrong here once"]);
  await press(button(host, "Missed wins"));
  expect((await rowsOf(host, "players")).slice(1).map((row) => [row[1], row[3], row[7], row[8]].join(" "))).toEqual([
    "Eli 0% 1 0",
    "Ada – 0 0",
    "Cy – 0 0",
    "Ben 0% 0 1",
    "Di 0% 0 1",
    "Flo 0% 0 1",
  ]);
  await press(button(host, "Show full screen").first());
  await expect(host.locator("#lesson-title")).toHaveText("O to move. Which squares hold the draw?");
  await expect(host.locator("#lesson .note:not(:empty)")).toHaveCount(0);
  await press(button(host, "Show the answer"));
  await expect(host.locator("#lesson-right, #lesson-played")).toHaveText([
    "Holds the draw: b2",
    "Played instead: a2, b3",
  ]);
  await press(button(host, "Why not a2?"));
  await expect(host.locator("#why")).toHaveText(/^If X plays .. next, O can’t stop X getting a line.$/);
});

test("only the organiser gets the report, even before any game", async ({ site, host, visitor }) => {
  const [report, other] = [`${site.url}/t/${await createTournament(host)}/report`, await visitor()];
  await other.goto(report);
  await expect(other).toHaveURL(/signin\?next=t\/\w{6}\/report$/);
  await signIn(other, site.url, site.createAccount("Other"));
  await other.goto(report);
  await expect(other.locator("#refusal")).toHaveText("Only the organiser’s account can open this.");

  await host.goto(report);
  await expect(host.locator("#unfinished")).toBeVisible();
  await expect(host.locator("#no-games")).toBeVisible();
});
