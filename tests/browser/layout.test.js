import {
  DESKTOP,
  PHONE,
  SIDEWAYS,
  TABLET,
  button,
  createRoom,
  expect,
  join,
  play,
  square,
  test,
  turn,
} from "./fixtures.js";

for (const [name, screen, smallest] of [
  ["a desktop", DESKTOP, 580],
  ["a tablet", TABLET, 580],
  ["a sideways phone", SIDEWAYS, 5 * 44],
  ["a phone", PHONE, 5 * 44],
]) {
  test(`on ${name} the board, turn and score are in view, and the board never moves`, async ({
    host,
    network,
    visitor,
  }) => {
    const [code, guest] = [await createRoom(host, 5), await visitor(screen)];
    await join(guest, `${network.url}/r/${code}`, "W".repeat(24));
    const box = await guest.getByRole("grid").boundingBox();
    const check = async () => {
      for (const part of [guest.getByRole("grid"), turn(guest), guest.locator(".score")]) {
        await expect(part).toBeInViewport({ ratio: 1 });
      }
      expect(await guest.getByRole("grid").boundingBox()).toEqual(box);
    };
    expect(box.width).toBeGreaterThanOrEqual(smallest);
    await check();

    await play([host, guest, host], "a1 a2 b1");
    await square(guest, "a1").click();
    await check();
    network.setDown(true);
    await expect(guest.locator("#trouble")).toBeVisible();
    await square(guest, "b2").click();
    await expect(guest.locator("#waiting")).toHaveText("Sending your move…");
    await check();
    network.setDown(false);
    await play([host, guest], "c1 c2 e5 d2");
    await expect(turn(guest)).toHaveText("You win!");
    await expect(button(guest, "Play again")).toBeInViewport({ ratio: 1 });
    await check();
    await button(host, "Play again").click();
    await expect(guest.locator("#detail")).toContainText("wants to play again");
    await check();
  });

  test(`on ${name} New game and First stand above Alden's board, which never moves`, async ({ site, visitor }) => {
    const page = await visitor(screen);
    await page.goto(`${site.url}/alden`);
    const box = await page.getByRole("grid").boundingBox();

    await play([page], "a1 c3 a3 b3");

    await expect(page.getByRole("grid")).toBeInViewport({ ratio: 1 });
    await expect(page.getByRole("link", { name: "Try someone stronger" })).toBeInViewport({ ratio: 1 });
    expect(await page.getByRole("grid").boundingBox()).toEqual(box);
    for (const control of [button(page, "New game"), page.getByLabel("First")]) {
      const { y, height } = await control.boundingBox();
      expect(y + height).toBeLessThanOrEqual(box.y);
    }
  });
}

for (const colorScheme of ["light", "dark"]) {
  test(`in the ${colorScheme} theme every mark of a won board has 3:1 contrast`, async ({ site, visitor }) => {
    const page = await visitor({ colorScheme });
    const luminance = async (selector, property) => {
      const colour = await page
        .locator(selector)
        .first()
        .evaluate((each, name) => getComputedStyle(each)[name], property);
      const linear = (channel) => (channel <= 10 ? channel / 3294.6 : ((channel / 255 + 0.055) / 1.055) ** 2.4);
      const [red, green, blue] = colour.match(/\d+/g).map((channel) => linear(Number(channel)));
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    for (const game of ["3x-a1-b2-c3-c1-a3-a2-b3", "3o-a1-b2-c3-c1-a3-a2-b3"]) {
      await page.goto(`${site.url}/analysis#${game}`);
      await expect(turn(page)).toHaveText(`${game[1].toUpperCase()} wins`);
      for (const [mark, ground] of [
        ["[data-square=a1] .mark", ["html", "backgroundColor"]],
        ["[data-square=b2] .mark", ["html", "backgroundColor"]],
        [".winning .mark", [".highlighter", "color"]],
      ]) {
        const ratio = (await luminance(mark, "color")) / (await luminance(...ground));
        expect(Math.max(ratio, 1 / ratio), `${game} ${mark}`).toBeGreaterThanOrEqual(3);
      }
    }
  });
}
