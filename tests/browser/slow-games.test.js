// Games that are left and come back to, and a computer that is shared.

import {
  button,
  createRoom,
  expect,
  field,
  heading,
  join,
  link,
  openPreferences,
  play,
  press,
  setHidden,
  signIn,
  test,
  turn,
} from "./fixtures.js";

test("the home page puts your turns first, says how long ago, warns of closing, and stays current", async ({
  site,
  network,
  table,
}) => {
  const { host, guest, code } = table;
  await play([host], "b2");
  const sixDaysAgo = Date.now() - 6 * 86_400_000 - 7_200_000;
  site.runSql(`UPDATE rooms SET changed_at = ${sixDaysAgo}, version = version + 1 WHERE code = '${code}'`);
  await join(guest, `${network.url}/r/${await createRoom(host, 4)}`);
  await guest.clock.setSystemTime(Date.now() + 3_600_000);

  await guest.goto(network.url);

  const cards = guest.locator("#rooms li");
  await expect(cards).toHaveText([
    /^Host Your turn Last active 6 days ago Closes in 21 hours/,
    /^Host Host’s turn Last active just now $/,
  ]);
  await expect(cards.first().locator(".mark")).toHaveCount(1);
  await play([host], "a1");
  await guest.clock.runFor(10_000);
  await expect(cards).toHaveText([/Your turn/, /Your turn/]);
  await expect(link(guest, "2 games are waiting for your move")).toBeInViewport();
});

test("with consent, a hidden tab is notified when a guest joins and when its turn comes", async ({ site, visitor }) => {
  const [host, guest, url] = [
    await visitor({ permissions: ["notifications"] }),
    await visitor(),
    `http://localhost:${site.port}`,
  ];
  await host.addInitScript(() => {
    window.raised = [];
    window.Notification = new Proxy(Notification, {
      construct: (Real, [title, options]) =>
        window.raised.push(title.replace(/[\u2068\u2069]/g, "")) && new Real(title, options),
    });
  });
  await signIn(host, url, site.createAccount("Host"));
  await openPreferences(host);
  await host.getByLabel("Notify me when this tab is hidden").check();
  const code = await createRoom(host);
  await setHidden(host, true);

  await join(guest, `${url}/r/${code}`);
  await play([host, guest], "a1 b2");
  await expect(turn(host)).toHaveText("Your turn");
  await setHidden(host, false);
  await play([host, guest], "c3 c1");

  await expect(turn(host)).toHaveText("Your turn");
  expect(await host.evaluate(() => window.raised)).toEqual(["Guest joined.", "Your turn"]);
  await guest.goto(site.url);
  await openPreferences(guest);
  await expect(guest.getByLabel("Notify me when this tab is hidden")).toBeHidden();
});

test("a guest can list their games, and Not you? leaves nothing of them", async ({
  network,
  table: { host, guest, code },
}) => {
  await play([host, guest], "a1 a2 b1 b2 c1");
  const tab = await guest.context().newPage();
  await tab.goto(network.url);
  await play([tab], "c3 a3 b3");
  await openPreferences(tab);
  await tab.getByLabel("Theme").selectOption("Dark");
  await tab.goto(`${network.url}/history`);
  await expect(link(tab, "You lost to Host")).toBeVisible();
  const [cookie] = await guest.context().cookies();

  await button(tab, "Not you?").click();
  await press(button(tab, "Forget"));

  await expect(tab.locator("#no-games")).toBeVisible();
  await expect(guest.locator("#note-o")).toHaveText("Away");
  expect(await tab.evaluate(() => Object.keys(localStorage))).toEqual(["noughts.preferences"]);
  expect((await guest.context().cookies()).map(({ value }) => value)).not.toContain(cookie.value);
  await tab.goBack({ waitUntil: "commit" });
  await expect(tab.locator("#who")).toHaveText("Sign in");
  await expect(tab.locator("#yours")).toBeHidden();
  await guest.goto(`${network.url}/r/${await createRoom(host)}`);
  await expect(heading(guest)).toHaveText("Host invites you to play");
  await expect(field(guest, "Your name")).toHaveValue("");
  expect(await guest.content()).not.toContain(code);
});
