// Every page, dialog and state, in each shape and language that is hard on it.
// A debug build has `en-XA`, in which every message has accents on its letters and is a third longer.

import { violationsOn } from "./axe.js";
import { DESKTOP, NARROW, PHONE, SIDEWAYS, expect, test } from "./fixtures.js";
import { clippedTexts, englishWords } from "./texts.js";
import { tour } from "./tour.js";

const ZOOMED = { viewport: { width: 320, height: 200 } };
/** The browser reports the refusals that the tour asks for. */
const REFUSED = ["/api/v1/games/nothing", "/nothing", "/api/v1/session", "/api/v1/accounts/link"];

const english = (page) => page.evaluate(englishWords);
const clipping = (page) => page.evaluate(clippedTexts);
const barriers = (page) => violationsOn(page);

for (const [name, locale, colorScheme, screen, checks] of [
  ["a phone", "en-XA", "light", PHONE, [english, clipping, barriers]],
  ["a sideways phone", "en-XA", "light", SIDEWAYS, [english, clipping]],
  ["a desktop", "en-XA", "dark", DESKTOP, [english, clipping, barriers]],
  ["320 px", "de", "dark", NARROW, [clipping, barriers]],
  ["320 px", "es", "light", NARROW, [clipping]],
  ["320 px", "ar", "light", NARROW, [clipping, barriers]],
  ["400% zoom", "en", "light", ZOOMED, []],
]) {
  const faults = ["sideways scroll", "console error", ...checks.map((check) => check.name)].join(", ");
  test(`at ${name}, in ${locale} and the ${colorScheme} theme, no page has: ${faults}`, async ({ site, visitor }) => {
    test.slow();
    const open = () => visitor({ ...screen, locale, colorScheme, reducedMotion: "reduce" });
    const [host, guest, errors] = [await open(), await open(), []];
    for (const page of [host, guest])
      page.on("console", (message) => message.type() === "error" && errors.push(message.location().url));

    await tour(site, host, guest, async (page, state) => {
      await expect(page.locator("html")).toHaveAttribute("lang", locale);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), state).toBe(screen.viewport.width);
      for (const check of checks) expect.soft(await check(page), `${check.name} on ${state}`).toEqual([]);
    });

    expect(errors).toEqual(REFUSED.map((path) => site.url + path));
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
