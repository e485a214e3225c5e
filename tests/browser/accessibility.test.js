import { violationsOn } from "./axe.js";
import { DESKTOP, PHONE, expect, square, test } from "./fixtures.js";
import { tour } from "./tour.js";

for (const [colorScheme, screen] of [
  ["light", PHONE],
  ["dark", DESKTOP],
]) {
  test(`no page has a WCAG 2.2 AA violation or a console error in the ${colorScheme} theme`, async ({
    site,
    visitor,
  }) => {
    test.slow();
    const [host, guest, errors] = [
      await visitor({ ...screen, colorScheme }),
      await visitor({ ...screen, colorScheme }),
      [],
    ];
    for (const page of [host, guest])
      page.on("console", (message) => message.type() === "error" && errors.push(message.location().url));

    await tour(site, host, guest, async (page, name) => {
      expect.soft(await violationsOn(page), name).toEqual([]);
    });

    // The browser reports the refusals that the tour asks for.
    const refused = ["/api/v1/games/nothing", "/nothing", "/api/v1/session", "/api/v1/accounts/link"];
    expect(errors).toEqual(refused.map((path) => site.url + path));
  });
}

test("at 400% zoom no page scrolls sideways", async ({ site, visitor }) => {
  test.slow();
  const zoomed = { viewport: { width: 320, height: 200 } };

  await tour(site, await visitor(zoomed), await visitor(zoomed), async (page, name) => {
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(320);
  });
});

for (const colorScheme of ["light", "dark"]) {
  test(`in ${colorScheme} forced colours the marks, grid, focus ring, last move and winning line are all drawn`, async ({
    site,
    visitor,
  }) => {
    const page = await visitor({
      viewport: { width: 320, height: 640 },
      forcedColors: "active",
      colorScheme,
      reducedMotion: "reduce",
    });
    await page.goto(`${site.url}/analysis#3x-a1-a2-b1-b2-c1`);
    await square(page, "a1").press("ArrowDown");
    const board = page.locator(".board");
    await expect(square(page, "c1")).toHaveAccessibleName(/last move/);

    const ring = await square(page, "c1").evaluate((last) => getComputedStyle(last, "::before").borderTopWidth);
    expect(ring).toBe("2px");
    // Taking each away must change the picture.
    for (const part of ['[data-mark="x"] svg', '[data-mark="o"] svg', ".ruling", ".highlighter", ":focus"]) {
      const before = await board.screenshot();
      await board
        .locator(part)
        .evaluateAll((all) => all.forEach((each) => (each.matches(":focus") ? each.blur() : each.remove())));
      expect(before.equals(await board.screenshot()), part).toBe(false);
    }
  });
}
