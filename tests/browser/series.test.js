// A class over three Fridays, as its teacher and its pupils meet it.

import { lineOf } from "./bots.js";
import {
  PHONE,
  button,
  createTournament,
  expect,
  field,
  fromMore,
  heading,
  joinTournament,
  link,
  play,
  press,
  pressAndAgree,
  rowsOf,
  test,
} from "./fixtures.js";
import { recount } from "./term.js";

/** X wins the first. In the second X lets a win go, and O wins. The third is resigned. */
const GAMES = ["b2 b1 a1 c3 a3 a2 c1", "a1 b1 a3 a2 c1 b2 c3 c2", "b2 a1"];

/** Those who have joined play one game each, in the order of joining. Gives the games as the API has them. */
async function playLesson(host, pages, shift) {
  await expect(host.locator(".state.ready")).toHaveCount(pages.length);
  await press(button(host, "Start"));
  await pressAndAgree(host, "End now");
  for (let first = 0; first + 1 < pages.length; first += 2) {
    const moves = GAMES[(first / 2 + shift) % GAMES.length];
    await play(pages.slice(first, first + 2), moves);
    if (moves === GAMES[2]) await fromMore(pages[first], "Resign");
  }
  await expect(link(host, "Open the report")).toBeVisible();
  return new URL(host.url()).pathname.slice(-6);
}

async function gamesOf(host, code) {
  const { games } = await host.evaluate(
    async (path) => (await fetch(path)).json(),
    `/api/v1/tournaments/${code}/games`,
  );
  return games.map((game) => ({
    line: lineOf(game),
    winner: game.result.winner,
    x: game.host.name,
    o: game.guest.name,
  }));
}

async function runAgain(host) {
  await press(button(host, "Run it again"));
  await expect(button(host, "Start")).toBeVisible();
  return host.url();
}

async function comeBack(page, name) {
  await press(link(page, `Welcome back, ${name}! Join Friday cup`));
  await expect(heading(page)).toHaveText(`You’re ${name}`);
}

test("over three Fridays each pupil keeps one row, which equals a recount from the games", async ({
  site,
  host,
  visitor,
}) => {
  test.slow();
  const names = ["Ada", "Ben", "Cy", "Di", "Olivia", "Flo"];
  const codes = [await createTournament(host, ["3×", "2 min"])];
  const pages = [];
  for (const name of names) {
    pages.push(await visitor(PHONE));
    await joinTournament(pages.at(-1), `${site.url}/t/${codes[0]}`, name);
  }
  const [ada, ben, cy, di, olivia, flo] = pages;
  await playLesson(host, pages, 0);

  await test.step("a pupil ends with their accuracy, and can practise their mistakes", async () => {
    await expect(ben.locator("#own-accuracy")).toHaveText("Your accuracy: 0%. Tricky moves you got right: 0 of 1.");
    await expect(ada.locator("#own-accuracy")).toContainText("100%");
    await expect(link(ada, "Practise your mistakes")).toBeHidden();
    await press(link(ben, "Practise your mistakes"));
    await expect(ben.locator("#where")).toHaveText("From your games against Ada · 1 to go");
  });

  const laptop = await visitor();
  await test.step("the teacher takes two taps and a pupil one; Cy is absent, Di has a new device and Olivia mistypes", async () => {
    await cy.goto("about:blank");
    const invitation = await runAgain(host);
    await comeBack(ada, "Ada");
    await ben.goto(site.url);
    await comeBack(ben, "Ben");
    await joinTournament(laptop, invitation, "di");
    await joinTournament(await visitor(PHONE).then((page) => (pages[4] = page)), invitation, "Oliiva");
    await flo.goto(invitation);
    await expect(flo.locator("#greeting")).toHaveText("Welcome back, Flo!");
    await press(button(flo, "Join"));
    await expect(heading(flo)).toHaveText("You’re Flo");
    codes.push(await playLesson(host, [ada, ben, laptop, pages[4], flo], 1));
  });

  await test.step("the first week's link leads to the third, and Ben is removed from it", async () => {
    await runAgain(host);
    for (const [page, name] of [
      [cy, "Cy"],
      [ada, "Ada"],
      [olivia, "Olivia"],
      [ben, "Ben"],
      [flo, "Flo"],
      [di, "Di"],
    ]) {
      await page.goto(`${site.url}/t/${codes[0]}`);
      await comeBack(page, name);
    }
    codes.push(await playLesson(host, [cy, ada, olivia, ben, flo, di], 0));
    await press(button(host, "Edit \u2068Ben\u2069"));
    await pressAndAgree(host, "Remove");
    await expect(host.locator("#end-players tr")).toHaveCount(5);
  });

  await press(link(host, "Open the report"));
  await press(link(host, "All 3 tournaments"));
  await expect(host.locator("#series-table tbody")).toHaveCount(7);
  await press(button(host, "Join two rows"));
  await host.getByLabel("Change this name").selectOption("Oliiva");
  await expect(host.locator("#right-name option")).toHaveText(["Cy", "Flo", "Olivia"]);
  await host.getByLabel("To this one").selectOption("Olivia");
  await press(button(host, "Join them"));
  await expect(host.locator("#series-table tbody")).toHaveCount(6);

  await press(button(host, "Name"));
  const weeks = [];
  for (const code of codes)
    weeks.push((await gamesOf(host, code)).map((game) => ({ ...game, x: game.x?.replace(/^di$/, "Di") })));
  const expected = names
    .toSorted()
    .map((name) => [
      name,
      "–",
      String(recount(weeks.flat(), name).points),
      "",
      ...weeks
        .map((games) => recount(games, name).percent)
        .map((percent) => (percent === undefined ? "–" : `${percent}%`)),
    ]);
  expect((await rowsOf(host, "series-table")).slice(1)).toEqual(expected);
  expect(expected.find(([name]) => name === "Cy")[5]).toBe("–");
  await expect(host.locator("#most-improved")).toHaveText("–");

  await pressAndAgree(host, "Delete the series");
  await expect(host).toHaveURL(`${site.url}/organise`);
  await ada.goto(`${site.url}/t/${codes[0]}`);
  await expect(heading(ada)).toHaveText("We can’t open that tournament");
});

test("an animal comes back with its browser, or by being typed, and Not you? gives a new one", async ({
  site,
  host,
  visitor,
}) => {
  const code = await createTournament(host, ["Animals"]);
  const [phone, other, wiped] = [await visitor(PHONE), await visitor(PHONE), await visitor(PHONE)];
  const animals = [];
  for (const page of [phone, other]) {
    await page.goto(`${site.url}/t/${code}`);
    await press(button(page, "Join"));
    await expect(heading(page)).toHaveText(/^You’re /);
    animals.push(await page.locator("#lobby-name bdi").textContent());
  }
  await host.evaluate(
    (path) => fetch(path, { method: "POST", headers: { "content-type": "application/json" }, body: '{"type":"end"}' }),
    `/api/v1/tournaments/${code}/commands`,
  );
  const invitation = await runAgain(host);

  await comeBack(phone, animals[0]);
  await other.goto(invitation);
  await pressAndAgree(other, "Not you?");
  await expect(other.locator("#given-name")).toBeVisible();
  await press(button(other, "Join"));
  await expect(heading(other)).toHaveText(new RegExp(`^You’re (?!${animals.join("$|")}$)`));
  await wiped.goto(invitation);
  await field(wiped, "Played before? Type the animal you were").fill(animals[1].toLowerCase());
  await press(button(wiped, "Join"));
  await expect(heading(wiped)).toHaveText(`You’re ${animals[1]}`);
});
