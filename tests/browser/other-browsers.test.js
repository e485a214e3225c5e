import { Key } from "selenium-webdriver";
import { PASSWORD, expect, test as base } from "./fixtures.js";
import { Browser } from "./webdriver.js";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern to find what a fixture needs.
  async launch({}, use) {
    const browsers = [];
    await use((name) => browsers[browsers.push(new Browser()) - 1].start(name));
    for (const browser of browsers) await browser.stop();
  },
});

async function play(players, squares) {
  for (const [ply, square] of squares.split(" ").entries()) await players[ply % players.length].play(square);
}

async function joinWithCode(guest, url, host) {
  const code = await (await host.shows("#code", /^\w{6}$/)).getText();
  await guest.open(url);
  await guest.submit("join", { code: code.toLowerCase() });
  await guest.shows("#join-title", /./);
  await (await guest.shows("#join [name=name]")).clear();
  await guest.submit("join", { name: "Zoë" });
}

for (const [hosts, joins] of [
  ["Firefox", "WebKit"],
  ["WebKit", "Firefox"],
]) {
  test(`${hosts} hosts a round and a tournament, and ${joins} joins them and plays Alden`, async ({ site, launch }) => {
    test.slow();
    const url = `http://127.0.0.1:${site.port}`;
    const [host, guest] = [await launch(hosts), await launch(joins)];

    await test.step("sign up and confirm", async () => {
      await host.open(`${url}/signup?next=create`);
      await host.submit("sign-up", { name: "Host", email: "host@example.org", password: PASSWORD });
      await host.open((await site.link("confirm")).replace(site.url, url));
      await host.submit("confirm", { password: PASSWORD });
      await host.shows("#who", "Host");
    });

    await test.step("a round", async () => {
      await host.open(`${url}/create`);
      await host.submit("create");
      await joinWithCode(guest, url, host);
      await play([host, guest], "a1 a2 b1");
      await guest.shows("#turn", "Your turn");
      await guest.driver.actions().sendKeys(Key.ARROW_RIGHT, Key.ENTER).perform();
      await host.shows("[data-square=b2][data-mark=o]");
      await host.play("c1");
      await host.shows("#turn", "You win!");
      await guest.shows("#turn", "Host wins");
      const isInView = `const { top, bottom, width, height } = arguments[0].getBoundingClientRect();
        return top >= 0 && bottom <= innerHeight && width > 200 && Math.abs(width - height) < 1`;
      expect(await guest.driver.executeScript(isInView, await guest.shows("[role=grid]"))).toBe(true);
    });

    await test.step("a tournament game", async () => {
      await host.open(`${url}/organise`);
      await host.click("label:has([name=move_seconds][value='120'])");
      await host.submit("organise");
      await joinWithCode(guest, url, host);
      await guest.shows("#lobby-name", "You’re Zoë");
      await host.click("#play-too");
      await host.shows("#organiser-players tr:nth-child(2)");
      await host.click("#start");
      const opens = (await (await host.shows("#turn", "turn")).getText()).includes("Your");
      const [winner, loser] = opens ? [host, guest] : [guest, host];
      await play([winner, loser], "a1 a2 b1 b2 c1 c2 d1");
      await winner.shows("#turn", "You win!");
      await winner.shows("#room-place", "3 points");
    });

    await test.step("Alden, and then with no server", async () => {
      await guest.open(`${url}/alden`);
      await play([guest], "a1 c3 a3 b3");
      await guest.shows("#turn", "You win!");
      await expect.poll(() => guest.driver.executeScript("return !!navigator.serviceWorker.controller")).toBe(true);
      await site.stop();
      await guest.driver.get(`${url}/analysis#3x-a1-b1`);
      await guest.shows("[data-square=b2] .note", "Win");
    });
  });
}
