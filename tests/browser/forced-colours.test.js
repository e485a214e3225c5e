import { expect, square, test } from "./fixtures.js";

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
