import { expect, heading, test } from "./fixtures.js";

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
