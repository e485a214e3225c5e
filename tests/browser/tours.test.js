// Every page, dialog and state, in each shape and language that is hard on it.
// A debug build has `en-XA`, in which every message has accents on its letters and is a third longer.

import { violationsOn } from "./axe.js";
import { DESKTOP, NARROW, PHONE, SIDEWAYS, expect, test } from "./fixtures.js";
import { clippedTexts, englishWords } from "./texts.js";
import { tour } from "./tour.js";

const ZOOMED = { viewport: { width: 320, height: 200 } };
/** The browser reports the refusals that the tour asks for. */
const REFUSED = ["/api/v1/games/nothing", "/nothing", "/api/v1/session", "/api/v1/accounts/link"];
/** Each of the two pages asks once why the room has closed. */
const CLOSED = Array(2).fill(expect.stringMatching(/\/api\/v1\/rooms\/\w{6}$/));

const english = (page) => page.evaluate(englishWords);
const clipping = (page) => page.evaluate(clippedTexts);
const barriers = (page) => violationsOn(page);

// Each state is reached once in a language, and then checked at each size. The first size is the device's own.
for (const [locale, colorScheme, ...shapes] of [
  ["en-XA", "light", [PHONE, english, clipping, barriers], [SIDEWAYS, english, clipping], [DESKTOP, english, clipping]],
  ["es", "dark", [DESKTOP, barriers], [NARROW, clipping], [ZOOMED]],
  ["de", "dark", [NARROW, clipping, barriers]],
  ["ar", "light", [NARROW, clipping, barriers]],
]) {
  test(`in ${locale} and the ${colorScheme} theme, every page fits, is accessible and logs no error`, async ({
    site,
    visitor,
  }) => {
    test.slow();
    const [[device]] = shapes;
    const open = () => visitor({ ...device, locale, colorScheme, reducedMotion: "reduce" });
    const [host, guest, errors] = [await open(), await open(), []];
    for (const page of [host, guest])
      page.on("console", (message) => message.type() === "error" && errors.push(message.location().url));

    await tour(site, host, guest, async (page, state) => {
      await expect(page.locator("html")).toHaveAttribute("lang", locale);
      for (const [{ viewport }, ...checks] of shapes) {
        const where = `${state} at ${viewport.width}×${viewport.height}`;
        await page.setViewportSize(viewport);
        expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), where).toBe(viewport.width);
        for (const check of checks) expect.soft(await check(page), `${check.name} on ${where}`).toEqual([]);
      }
      await page.setViewportSize(device.viewport);
    });

    expect(errors).toEqual([...REFUSED.map((path) => site.url + path), ...CLOSED]);
  });
}

test("those checks find English, text that does not fit, and faint text", async ({ site, visitor }) => {
  const page = await visitor({ ...PHONE, locale: "en-XA" });
  await page.goto(`${site.url}/signin`);
  const submit = page.locator("#sign-in [type=submit]");
  expect((await submit.textContent()).length).toBeGreaterThanOrEqual(("Sign in".length * 4) / 3);

  await submit.evaluate((button) => {
    button.textContent = "Sign in";
    button.style.cssText = "width: 20px; white-space: nowrap; overflow: hidden";
  });

  expect(await page.evaluate(englishWords)).toEqual(["Sign", "in"]);
  expect(await page.evaluate(clippedTexts)).toEqual(["sign-in: Sign in"]);
  await submit.evaluate((button) => (button.style.cssText = "width: 20px; padding: 0; overflow-wrap: anywhere"));
  expect(await page.evaluate(clippedTexts)).toEqual(["sign-in: Sign in"]);
  await submit.evaluate((button) => (button.style.cssText = "color: #999; background: #fff; transition: none"));
  expect(await violationsOn(page)).toEqual([expect.stringMatching(/^color-contrast: /)]);
});
