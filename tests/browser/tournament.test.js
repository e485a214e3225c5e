// A whole tournament, as its organiser, its projector and five phones meet it.

import { violationsOn } from "./axe.js";
import {
  PHONE,
  PROJECTOR,
  button,
  createTournament,
  expect,
  expectMarks,
  field,
  heading,
  link,
  press,
  pressAndAgree,
  rowsOf,
  said,
  square,
  test,
  turn,
} from "./fixtures.js";
import { fill, move } from "./keyboard.js";
import { scan } from "./qr.js";

const NAMES = ["Ada", "Ben", "Cy", "Di", "Eli"];

async function tap(page, name) {
  await expect(turn(page)).toHaveText("Your turn");
  await press(square(page, name));
}

/** X wins along the third row, after O's first reply has lost. */
const GAME = ["b3", "a1", "c3", "e1", "d3", "a3", "e3"];

test("five phones join by a code, play, and end on the podium and in the report", async ({
  site,
  host,
  network,
  visitor,
}) => {
  test.slow();
  const [ada, ben, cy, di, eli] = await Promise.all(NAMES.map(() => visitor(PHONE)));
  const projector = await visitor(PROJECTOR);
  const check = async (...pages) => {
    for (const page of pages) expect.soft(await violationsOn(page), await page.title()).toEqual([]);
  };
  const playOn = async (players, from, to = GAME.length) => {
    for (let ply = from; ply < to; ply += 1) await (players[ply % 2] === ada ? move : tap)(players[ply % 2], GAME[ply]);
  };
  const expectGame = async (x, o, names) => {
    for (const page of [x, o]) await expect(page.locator("#name-x, #name-o")).toHaveText(names);
  };
  const expectAdaHeard = (...words) => expect.poll(() => said(ada)).toEqual(expect.arrayContaining(words));
  const arrive = async (page, name, url = site.url) => {
    await page.goto(url);
    await field(page, "Got a code?").fill(code.toLowerCase());
    await press(button(page, "Join"));
    await field(page, "Your name").fill(name);
    await press(button(page, "Join"));
    await expect(heading(page)).toHaveText(`You’re ${name}`);
  };

  const code = await createTournament(host);
  await projector.goto(await link(host, "Open projector screen").evaluate((anchor) => anchor.href));
  await expect(projector.locator("#code")).toHaveText(code);
  await expect(projector.locator("#where")).toHaveText(`Join at ${new URL(site.url).host}`);
  await expect.poll(() => scan(projector.locator("#qr"))).toBe(`${site.url}/t/${code}`);
  await expect(projector.locator("a, button, input").filter({ visible: true })).toHaveCount(0);

  await test.step("four join, Ada by keyboard", async () => {
    await ada.goto(site.url);
    await fill(ada, { "Got a code?": code });
    await expect(heading(ada)).toHaveText("Friday cup");
    await check(ada);
    await fill(ada, { "Your name": "Ada" });
    await expect(heading(ada)).toHaveText("You’re Ada");
    await arrive(ben, "Ben", network.url);
    await arrive(cy, "Rude");
    await arrive(di, "Di");
    await expect(projector.locator("#names li")).toHaveText(["Ada", "Ben", "Rude", "Di"]);
    await expect(ada.locator("#lobby-names li")).toHaveText(["Ada", "Ben", "Rude", "Di"]);
    await expectAdaHeard("You’re in, as Ada.", "Waiting for the organiser to start.");
    await expect(host.locator(".state")).toHaveText(Array(4).fill("Ready"));
    await check(ada, host, projector);
  });

  await test.step("one press starts both games, and Eli comes late", async () => {
    await press(button(host, "Start"));
    await expectGame(ada, ben, ["Ada", "Ben"]);
    await expectGame(cy, di, ["Rude", "Di"]);
    await expectAdaHeard("New game, against Ben. You play X. Your turn.");
    await expect(projector.locator("#countdown")).toHaveText(/^9:\d\d$/);
    await arrive(eli, "Eli");
    await expect(eli.locator("#lobby-wait")).toHaveText("Everyone else is playing. You’re next, when a game ends.");
    await playOn([ada, ben], 0, 3);
    await expect(projector.locator("#boards figure").first()).toContainText("X has b3, c3. O has a1.");
    await check(ada, eli, host, projector);
  });

  await test.step("a new name reaches every page in mid-game", async () => {
    await press(button(host, "Edit \u2068Rude\u2069"));
    await check(host);
    await field(host, "Name").fill("Cy");
    await press(button(host, "Rename"));
    await expectGame(cy, di, ["Cy", "Di"]);
    await expect(projector.locator("figcaption")).toHaveText(["Ada · Ben", "Cy · Di"]);
    for (const page of [host, projector, eli])
      await expect(page.locator("main")).not.toContainText("Rude", { useInnerText: true });
    await expect.poll(() => said(cy)).toContain("The organiser has changed your name to Cy.");
  });

  await test.step("Ben drops off the network, and loses no move", async () => {
    network.setDown(true);
    await expect(ben.locator("#trouble")).toHaveText("Not connected. Trying again…");
    await expect(ada.locator("#note-o")).toHaveText("Away");
    await playOn([ada, ben], 3, 4);
    await check(ben);
    await expectMarks(ada, "a1 O, b3 X, c3 X");
    network.setDown(false);
    await playOn([ada, ben], 4);
    await expect(turn(ada)).toHaveText("You win!");
    await expect(ada.locator("#room-place")).toHaveText("Rank 1 of 5, with 3 points.");
    await expectAdaHeard("Rank 1 of 5, with 3 points.");
    await check(ada);
  });

  await test.step("the next games come with no tap", async () => {
    await expectGame(ben, eli, ["Ben", "Eli"]);
    await expect(ada.locator("#lobby-wait")).toHaveText("Everyone else is playing. You’re next, when a game ends.");
    await playOn([cy, di], 0);
    await expectGame(ada, cy, ["Ada", "Cy"]);
    await expectAdaHeard("New game, against Cy. You play X. Your turn.");
  });

  await test.step("the organiser ends it, and the last games count", async () => {
    await pressAndAgree(host, "End now");
    await expect(projector.locator("#shut")).toHaveText("Last games!");
    await expect(di.locator("#lobby-wait")).toHaveText("Time’s up. Waiting for the last games to end.");
    await playOn([ben, eli], 0);
    await playOn([ada, cy], 0);
    await expect(heading(ada)).toHaveText("You came first!");
    for (const page of [host, projector, ben, cy, di, eli]) await expect(heading(page)).toHaveText("Ada wins!");
    await expect(projector.locator("#podium strong")).toHaveText(["Ada", "Ben, Cy"]);
    await expect(projector.locator("#tie-break")).toBeHidden();
    await expect(ben.locator("#end-place")).toHaveText("Rank 2 of 5, with 3 points.");
    await expectAdaHeard("The tournament is over. Ada wins! Rank 1 of 5, with 6 points.");
    await check(ben, host, projector);
  });

  await press(link(host, "Open the report"));
  await expect(host.locator("#summary")).toHaveText(/^4\sgames/);
  const rows = (await rowsOf(host, "players")).slice(1);
  expect(rows.map(([rank, name, points, , ...rest]) => [rank, name, points, ...rest.slice(0, 3)])).toEqual([
    ["1", "Ada", "6", "2", "0", "0"],
    ["2", "Ben", "3", "1", "0", "1"],
    ["2", "Cy", "3", "1", "0", "1"],
    ["4", "Di", "0", "0", "0", "1"],
    ["4", "Eli", "0", "0", "0", "1"],
  ]);
  await expect(host.locator("#report-games strong")).toHaveText([
    "Ada against Ben",
    "Cy against Di",
    "Ben against Eli",
    "Ada against Cy",
  ]);
  await check(host);

  await expect(host.locator("#pitfalls h3").first()).toHaveText("O went wrong here 4 times");
  await press(button(host, "Show full screen").first());
  await expect(host.locator(":fullscreen")).toHaveCount(1);
  await press(button(host, "Show the answer"));
  await expect(host.locator("#lesson-right")).toContainText("Holds the draw: ");
  await check(host);
  await press(button(host, "Done"));
  await expect(host.locator(":fullscreen")).toHaveCount(0);
  await press(button(host, "Eli"));
  await press(link(host, "Against Ben, move 2: a1."));
  await expectMarks(host, "a1 O, b3 X");
  await expect(host.locator("main")).toContainText("a1 lost the game");
});
