import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CATALOGUES } from "./catalogues.js";
import { PHONE, expect, heading, signUp, test } from "./fixtures.js";

test("in a debug build, an edit to a script, style, template or catalogue shows on reload", async ({ site, page }) => {
  const { binary, edit } = site.copyClient();
  site.binary = binary;
  await site.restart();
  await page.goto(`${site.url}/about`);

  edit("js/lib/dom.js", /$/, 'document.body.dataset.edited = "yes";');
  edit("css/site/pages.css", /$/, "h1 { color: rgb(1, 2, 3); }");
  edit("pages/about.html", "<h1>", '<h1 id="edited">');
  edit("locales/en.json", /"about.title": ".*"/, '"about.title": "Edited"');
  edit("locales/en.json", /"site.done": ".*"/, '"site.done": "Edited"');
  await page.reload();

  await expect(page.locator("body")).toHaveAttribute("data-edited", "yes");
  await expect(heading(page)).toHaveCSS("color", "rgb(1, 2, 3)");
  await expect(page.locator("#edited")).toHaveText("Edited");
  expect(await page.evaluate(() => window.catalogue["site.done"])).toBe("Edited");
});

test("English stands in for the messages that a new language has left empty or out", async ({ site, visitor }) => {
  site.binary = site.copyClient().binary;
  const empty = Object.keys(CATALOGUES.en).filter((key) => !key.startsWith("mail."));
  const polish = { ...Object.fromEntries(empty.map((key) => [key, ""])), "about.title": "O stronie" };
  writeFileSync(join(site.folder, "static/locales/pl.json"), JSON.stringify(polish));
  await site.restart();
  const page = await visitor({ ...PHONE, locale: "pl" });

  await page.goto(`${site.url}/about`);
  await expect(heading(page)).toHaveText("O stronie");
  await expect(page.locator("html")).toHaveAttribute("dir", "ltr");
  await expect(page.locator("button[lang=pl]").first()).toHaveText("pl");

  // Three takes a form that English does not have.
  const i18n = await page.locator("link[href$='lib/i18n.js']").getAttribute("href");
  expect(await page.evaluate(async (path) => (await import(path)).t("score.wins", { count: 3 }), i18n)).toBe("3 wins");

  await page.goto(`${site.url}/signup`);
  await signUp(page);
  await site.link("confirm");
  expect(site.log).toContain("Confirm your address for Noughts");
});
