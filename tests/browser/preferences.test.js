import {
  DESKTOP,
  button,
  choose,
  createRoom,
  expect,
  join,
  openPreferences,
  play,
  score,
  test,
  turn,
} from "./fixtures.js";

/** Records the loudness of each note that the page really starts. */
const listen = (page) =>
  page.addInitScript(() => {
    const { setValueAtTime } = AudioParam.prototype;
    window.heard = [];
    AudioParam.prototype.setValueAtTime = function (value, time) {
      window.heard.push(Math.round((value / 0.3) * 100));
      return setValueAtTime.call(this, value, time);
    };
  });
const expectHeard = (page, levels) => expect.poll(() => page.evaluate(() => window.heard)).toEqual(levels);
const forget = (page) => page.evaluate(() => (window.heard = []));

test("each cue has its own level, in live rooms too, and all can be turned off", async ({ site, host, visitor }) => {
  await listen(host);
  await openPreferences(host);
  const levels = { "Your move": 10, "Their move": 0, Win: 30, Loss: 40, Draw: 60, "A player joins": 70 };
  for (const [name, level] of Object.entries(levels)) await host.getByRole("slider", { name }).fill(String(level));
  await button(host, "Done").click();
  const [code, guest] = [await createRoom(host), await visitor()];
  await button(host, "Copy link").click();

  await join(guest, `${site.url}/r/${code}`);
  await expectHeard(host, [70, 70]);
  for (const [squares, heard] of [
    ["a1 a2 b1 b2 c1", [10, 10, 30, 30, 30, 30]],
    ["a1 a2 b1 b2 c3 c2", [10, 10, 10, 40, 40, 40]],
    ["a1 b2 c3 b1 b3 a3 c1 c2 a2", [10, 10, 10, 10, 60, 60]],
  ]) {
    await forget(host);
    await play([host, guest], squares);
    await expectHeard(host, heard);
    await button(guest, "Play again").click();
    await button(host, "Yes, play again").click();
  }

  await host.goto(`${site.url}/alden`);
  await openPreferences(host);
  await host.getByRole("slider", { name: "Their move" }).fill("20");
  await button(host, "Done").click();
  await forget(host);
  await play([host], "a1");
  await expectHeard(host, [10, 20]);
  await openPreferences(host);
  await host.getByLabel("Play sounds").uncheck();
  await button(host, "Done").click();
  await play([host], "c3 a3");
  await expectHeard(host, [10, 20]);
});

test("motion and theme follow the system until they are chosen", async ({ site, visitor }) => {
  const page = await visitor({ ...DESKTOP, reducedMotion: "reduce", colorScheme: "dark" });
  const expectLook = async (animation, scheme) => {
    await page.goto(`${site.url}/alden`);
    await play([page], "b2");
    await expect(page.locator(".last path").first()).toHaveCSS("animation-name", animation);
    await expect(page.locator("html")).toHaveCSS("color-scheme", scheme);
  };
  await expectLook("none", "dark");

  await openPreferences(page);
  await page.getByLabel("Reduce motion").uncheck();
  await page.getByLabel("Theme").selectOption("Light");
  await expect(page.locator(".letters")).toBeHidden();
  await page.getByLabel("Show letters and numbers").check();
  await page.reload();

  await expectLook("draw", "light");
  await expect(page.locator(".letters")).toBeVisible();
});

const STORAGES = {
  blocked: () =>
    Object.defineProperty(window, "localStorage", {
      get: () => {
        throw new DOMException("denied", "SecurityError");
      },
    }),
  "not JSON": () => (Storage.prototype.getItem = () => "{rubbish"),
  null: () => (Storage.prototype.getItem = () => "null"),
  "of the wrong types": () =>
    (Storage.prototype.getItem = () => '{"x":"7","o":-1,"draw":0.5,"size":9,"level":[],"theme":1,"win":"loud"}'),
};

for (const [state, spoil] of Object.entries(STORAGES)) {
  test(`with storage ${state}, everything works on defaults`, async ({ site, page }) => {
    await page.addInitScript(spoil);
    await page.goto(`${site.url}/alden`);
    await expect(turn(page)).toHaveText("Your turn");
    await expect(score(page)).toHaveText(["0", "0", "0 draws"]);
    await play([page], "a1 c3 a3 b3");
    await expect(turn(page)).toHaveText("You win!");
    await openPreferences(page);
    await page.getByLabel("Theme").selectOption("Dark");
    if (state === "blocked") await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

    await page.goto(`${site.url}/play`);
    await choose(page, "Easy");
    await button(page, "Start game").click();
    await expect(page.getByRole("gridcell")).toHaveCount(9);
  });
}
