// What play on the device keeps, and which preferences reach it.

import { askEngine, enterBots } from "./bots.js";
import {
  PHONE,
  SIDEWAYS,
  button,
  choose,
  createTournament,
  expect,
  expectMarks,
  field,
  heading,
  joinTournament,
  openPreferences,
  play,
  press,
  score,
  setHidden,
  square,
  test,
  turn,
} from "./fixtures.js";

const DAY = 86_400_000;
const position = (page) => page.getByText(/by . board/);

const prefer = (page, preferences) =>
  page.addInitScript((json) => (localStorage["noughts.preferences"] = json), JSON.stringify(preferences));

async function startForTwo(page, site) {
  await page.goto(`${site.url}/play`);
  await choose(page, "Two people");
  await button(page, "Start game").click();
}

test("the timer shows wherever there is a game", async ({ site, host, visitor }) => {
  const page = await visitor(PHONE);
  const expectRunning = (part) => expect(part.locator(".timer:visible")).toHaveText(/^0:0[1-9]$/);
  await prefer(page, { timer: true });
  await page.goto(`${site.url}/puzzles`);
  await expectRunning(page);

  await page.goto(`${site.url}/learn`);
  await press(square(page.locator("#open-two"), "b3"));
  await expectRunning(page.locator("#open-two"));

  await page.goto(site.url);
  await press(square(page, "c3"));
  await expectRunning(page);

  const code = await createTournament(host);
  await joinTournament(page, `${site.url}/t/${code}`, "Ada");
  await enterBots(site, code, ["Ben"]);
  await expect(host.locator(".state.ready")).toHaveCount(2);
  await button(host, "Start").click();
  await expectRunning(page);
});

test("Undo after a round adds none of the idle time", async ({ site, page }) => {
  await prefer(page, { timer: true });
  await page.clock.install();
  await startForTwo(page, site);
  await play([page], "a1 a2 b1 b2 c1");

  await page.clock.fastForward(600_000);
  await press(button(page, "Undo"));
  await expect(turn(page)).toHaveText("X to move");
  await page.clock.runFor(60_000);

  await expect(page.locator("#timer")).toHaveText(/^1:/);
});

test("a study's first move is confirmed like any other", async ({ site, page }) => {
  await prefer(page, { confirmMoves: true });
  await page.goto(`${site.url}/learn`);
  const study = page.locator("#take-the-win");

  await press(square(study, "c1"));

  await expect(square(study, "c1")).toHaveAccessibleName("c1, empty, chosen");
  await press(square(study, "c1"));
  await expect(study.locator(".turn")).toHaveText("You win!");
});

test("a round survives Set-up, Back, another page and a change of language", async ({ site, page }) => {
  await startForTwo(page, site);
  await play([page], "a1 a2 b1 b2 c1");
  await press(button(page, "Play again"));
  await play([page], "b2 a1");

  for (const leave of [() => press(button(page, "Set-up")), () => page.goBack()]) {
    await leave();
    await choose(page, "5×");
    await press(button(page, "Back to the game"));
    await expectMarks(page, "a1 O, b2 X");
  }
  await page.goto(`${site.url}/about`);
  await page.goBack({ waitUntil: "commit" });
  await expectMarks(page, "a1 O, b2 X");
  await press(button(page.locator("footer"), "Deutsch"));

  await expect(page.locator("html")).toHaveAttribute("lang", "de");
  await expect(page.locator("[data-mark]")).toHaveCount(2);
  await expect(score(page).first()).toHaveText("1");
  await press(page.locator("#undo"));
  await expect(page.locator("[data-mark]")).toHaveCount(1);
});

test("a tab that is left open overnight offers the new puzzle, and both days count", async ({ site, page }) => {
  const holds = (day) => askEngine("daily", day).goal === 0;
  const day = Array.from({ length: 366 }, (_, at) => 21_000 + at).find((each) => holds(each) && holds(each + 1));
  const solve = async (tab, which) => {
    const { value, squares } = askEngine("solve", askEngine("daily", which).game);
    await expect(tab.locator(".playable")).toBeVisible();
    await press(
      square(
        tab,
        Object.keys(squares).find((name) => squares[name] === value),
      ),
    );
    await expect(turn(tab)).toHaveText("Solved!");
  };
  await page.clock.setSystemTime((day + 0.9) * DAY);
  await page.goto(`${site.url}/puzzles`);
  await expect(page.locator(".playable")).toBeVisible();

  await page.clock.setSystemTime((day + 1.3) * DAY);
  const today = await page.context().newPage();
  await today.goto(`${site.url}/puzzles`);
  await solve(today, day + 1);
  await setHidden(page, false);

  await expect(heading(page)).toHaveText("An earlier day’s puzzle");
  await solve(page, day);
  await press(button(page, "Today’s puzzle is here"));
  await expect(heading(page)).toHaveText("Puzzle of the day");
  await expect(page.locator("#progress")).toContainText("Today’s is done");
  await page.goto(`${site.url}/progress`);
  await expect(page.locator("#run")).toHaveText("2 days running");
});

test("Next follows a daily 5×5 puzzle with its kind, and a reload keeps the puzzle and the choices", async ({
  site,
  page,
}) => {
  const day = [21_000, 21_001, 21_002].find((each) => askEngine("daily", each).game[0] === "5");
  await page.clock.setSystemTime((day + 0.5) * DAY);
  await page.goto(`${site.url}/puzzles`);
  await expect(page.locator(".playable")).toBeVisible();
  const task = await turn(page).textContent();

  await press(button(page, "Next puzzle"));

  await expect(heading(page)).toHaveText("Puzzle 1");
  await expect(turn(page)).toHaveText(task);
  const shown = await position(page).textContent();
  expect(shown).toContain("5 by 5");
  await choose(page, "4×");
  await page.reload();
  await expect(position(page)).toHaveText(shown);
  await expect(heading(page)).toHaveText("Puzzle 1");
  await expect(page.getByRole("radio", { name: /^4×/ })).toBeChecked();
});

test("analysis can be shared, Back undoes a fresh start, and an address that comes early is kept", async ({
  site,
  page,
}) => {
  let release;
  const isReleased = new Promise((resolve) => (release = resolve));
  await page.context().route("**/engine.wasm", (route) => isReleased.then(() => route.continue()));
  await page.goto(`${site.url}/analysis#3x-a1`);
  await page.evaluate(() => (location.hash = "#3x-b2-a1"));
  release();
  await expectMarks(page, "a1 O, b2 X");

  await press(button(page, "Empty 4×4"));
  await expectMarks(page, "");
  await page.goBack();

  await expectMarks(page, "a1 O, b2 X");
  await press(button(page, "Share"));
  await expect(field(page, "Link")).toHaveValue(`${site.url}/analysis#3x-b2-a1`);
});

test("a square that is double-clicked is played, with no complaint", async ({ site, page }) => {
  await page.goto(`${site.url}/alden`);
  await expect(turn(page)).toHaveText("Your turn");

  await square(page, "a1").dblclick({ delay: 50 });

  await expectMarks(page, "a1 X, b2 O");
  expect(await page.locator("#notice").textContent()).toBe("");
});

test("Done is always in view in the preferences", async ({ site, visitor }) => {
  for (const shape of [PHONE, SIDEWAYS]) {
    const page = await visitor(shape);
    await page.goto(site.url);
    await openPreferences(page);
    await expect(button(page, "Done")).toBeInViewport({ ratio: 1 });
  }
});
