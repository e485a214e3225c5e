// What stays of a result, and who may see it.

import { violationsOn } from "./axe.js";
import { enterBots } from "./bots.js";
import {
  PASSWORD,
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
  signIn,
  test,
  turn,
} from "./fixtures.js";

/** Ada, on this page, wins its only game. */
async function finishedTournament(site, host, ada) {
  const code = await createTournament(host, ["3×", "2 min"]);
  await joinTournament(ada, `${site.url}/t/${code}`, "Ada");
  const [ben] = await enterBots(site, code, ["Ben"]);
  await press(button(host, "Start"));
  await pressAndAgree(host, "End now");
  await expect.poll(() => ben.you.room).toBeTruthy();
  const { room } = ben.you;
  await ben.request(`/rooms/${room}/commands`, { type: "resign", round: 1 });
  await expect(heading(host)).toHaveText("Ada wins!");
  return { code, room };
}

async function askToDeleteAccount(page, site) {
  await page.goto(`${site.url}/account`);
  await page.locator("#delete [name=password]").fill(PASSWORD);
  await press(button(page, "Delete account"));
  return page.getByRole("dialog");
}

test("removing a guest in mid-round is said to be a loss, and is one", async ({ site, table: { host, guest } }) => {
  await play([host, guest], "a1 b2");
  await fromMore(host, "Remove guest", { asks: false });
  await expect(host.getByRole("dialog")).toContainText("This round goes down as your loss.");
  await press(host.locator("#question-yes"));

  await expect(heading(guest)).toHaveText("The host removed you from this room");
  await host.goto(`${site.url}/history`);
  await expect(host.locator("#games li")).toHaveText([/You lost to Guest/]);
});

test("an hour after the finish, an outsider's pages say only that it has ended", async ({ site, host, visitor }) => {
  const [ada, outsider] = [await visitor(PHONE), await visitor(PHONE)];
  const { code, room } = await finishedTournament(site, host, ada);
  site.runSql(`UPDATE tournaments SET settings = json_set(settings, '$.finished_at', ${Date.now() - 3_600_000})`);

  for (const path of [`t/${code}`, `t/${code}/screen`, `r/${room}`]) {
    await outsider.goto(`${site.url}/${path}`);
    await expect(heading(outsider)).toHaveText("This tournament has ended");
    await expect(outsider.locator("body")).not.toContainText(/Ada|Friday cup/);
    expect(await violationsOn(outsider)).toEqual([]);
  }
  await outsider.goto(site.url);
  await field(outsider, "Got a code?").fill(code);
  await press(button(outsider, "Join"));
  await expect(heading(outsider)).toHaveText("This tournament has ended");

  await ada.reload();
  await expect(heading(ada)).toHaveText("You came first!");
  await host.goto(`${site.url}/t/${code}/report`);
  await expect(host.locator("#players")).toContainText("Ada");
});

test("a winner who deletes their account stays on the podium, with no name", async ({ site, host, visitor }) => {
  const ada = await visitor(PHONE);
  await signIn(ada, site.url, site.createAccount("Ada"));
  await finishedTournament(site, host, ada);

  const question = await askToDeleteAccount(ada, site);
  await expect(question).not.toContainText("Your tournaments");
  await press(button(question, "Delete account"));

  await expect(host.locator("#podium strong")).toHaveText(["A former player"]);
  await expect(host.locator("#podium span")).toHaveText(["3 points"]);
  await expect(host.locator("#end-players th")).toHaveText(["A former player", "Ben"]);
});

test("an organiser who would delete their account is told of their tournaments, and led to them", async ({
  site,
  host,
}) => {
  await createTournament(host);

  const question = await askToDeleteAccount(host, site);
  await expect(question).toContainText("Your tournaments will end. Their players can still see");
  expect(await violationsOn(host)).toEqual([]);
  await press(link(question, "Delete my tournaments first"));

  await expect(link(host, "Friday cup")).toBeInViewport();
});

test("two players who lose their network past the deadline come back to a whole allowance", async ({
  host,
  network,
  visitor,
}) => {
  const [code, ada, ben] = [await createTournament(host, ["3×", "5 s"]), await visitor(PHONE), await visitor(PHONE)];
  await joinTournament(ada, `${network.url}/t/${code}`, "Ada");
  await joinTournament(ben, `${network.url}/t/${code}`, "Ben");
  await press(button(host, "Start"));
  await play([ada, ben], "a1 b2");
  await expect(turn(ada)).toHaveText("Your turn");

  network.setDown(true);
  await host.waitForTimeout(9_000);
  network.setDown(false);

  await expect(ada.locator("#detail")).toContainText("the clock has started again");
  await play([ada], "c3");
  await expect(turn(ben)).toHaveText("Your turn");
});
