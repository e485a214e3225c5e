// The report on a series, and its files for a spreadsheet.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, link, press, rowsOf, test } from "./fixtures.js";
import { recount, seedTerm } from "./term.js";

const HOST = "host@example.org";

test("change compares the last weeks with the first on one board, and a second visit solves nothing", async ({
  site,
  host,
}) => {
  const names = ["Noah", "Uma", "Sam B", "Priya"];
  const weeks = seedTerm(site, HOST, { names, sizes: [5, 5, 3, 5, 5, 5], rounds: 4 });
  const share = (name, ...chosen) => {
    const { right, choices } = recount(
      chosen.flatMap((week) => weeks[week].games),
      name,
    );
    return right / choices;
  };
  const changes = names.map((name) => [name, Math.round(100 * (share(name, 4, 5) - share(name, 0, 1)))]);
  changes.sort(([, a], [, b]) => b - a);
  const shownChanges = async () =>
    (await rowsOf(host, "series-table")).slice(1).map(([name, change]) => [name, Number(change.replace("−", "-"))]);

  await host.goto(`${site.url}/t/${weeks[5].code}/report#series`);

  await expect(host.getByRole("progressbar")).toBeVisible();
  await expect(host.locator("#most-improved")).toHaveText(changes[0][0]);
  expect(await shownChanges()).toEqual(changes);
  await expect(host.locator("#class-accuracy")).toHaveText(/^\d+% → \d+%$/);
  await expect(host.getByRole("columnheader", { name: "3×3" })).toHaveCount(1);
  await press(button(host, "Change"));
  await expect(host.getByRole("columnheader", { name: "Change" })).toHaveAttribute("aria-sort", "ascending");
  expect((await shownChanges()).map(([, change]) => change)).toEqual(changes.map(([, change]) => change).reverse());

  const requests = [];
  host.on("request", (request) => requests.push(request.url()));
  await host.reload();
  await expect(host.locator("#most-improved")).toHaveText(changes[0][0]);
  expect(requests.filter((url) => url.includes("/games?"))).toEqual([]);
  await press(link(host, "This tournament"));
  await expect(host.locator("#players tbody")).toHaveCount(4);
  expect(host.workers()).toEqual([]);
  expect(await host.evaluate(() => JSON.stringify(localStorage))).not.toContain("Priya");
});

/** The cells as LibreOffice reads them: text as a string, a number as a number, and a formula or a date as an object. */
function openInLibreOffice(file, folder, language) {
  // With no window there is no import dialog, so these are its usual settings: tab, comma and semicolon all separate.
  const filter = `--infilter=CSV:9/44/59,34,65535,1,,${language},false,false`;
  const options = { cwd: folder, env: { ...process.env, HOME: folder }, stdio: "pipe" };
  execFileSync("soffice", ["--headless", filter, "--convert-to", "fods", file], options);
  const sheet = readFileSync(file.replace(/csv$/, "fods"), "utf8");
  const cellsOf = (row) =>
    [...row.matchAll(/<table:table-cell([^>]*?)(?:\/>|>(.*?)<\/table:table-cell>)/gs)].flatMap(
      ([, attributes, inside]) => {
        const attribute = (name) => attributes.match(new RegExp(`${name}="(.*?)"`))?.[1];
        const text = inside
          ?.match(/<text:p>(.*)<\/text:p>/)[1]
          .replaceAll("&apos;", "'")
          .replaceAll("&quot;", '"');
        const [formula, date, number] = ["table:formula", "office:date-value", "office:value"].map(attribute);
        const cell = formula ? { formula } : date ? { date } : number ? Number(number) : text;
        return Array(Number(attribute("number-columns-repeated") ?? 1)).fill(cell);
      },
    );
  return sheet.match(/<table:table-row.*?<\/table:table-row>/gs).map(cellsOf);
}

for (const [locale, language, words] of [
  ["en-GB", 2057, { rank: "Rank", points: "Points", accuracy: "Accuracy (%)" }],
  ["de-DE", 1031, { rank: "Rang", points: "Punkte", accuracy: "Genauigkeit (%)" }],
]) {
  test(`both tables open in columns in LibreOffice set to ${locale}, with every name as text`, async ({
    site,
    host,
    visitor,
  }) => {
    const names = ["Zoë", "ليلى", "=1+1", 'A;B, "C"', "Jan 2", "007"];
    const cells = ["Zoë", "ليلى", "'=1+1", 'A;B, "C"', "'Jan 2", "'007"];
    const weeks = seedTerm(site, HOST, { names, sizes: [3, 3], rounds: 2 });
    const page = await visitor({ locale, storageState: await host.context().storageState() });
    const download = async (hash, table) => {
      await page.goto(`${site.url}/t/${weeks[1].code}/report${hash}`);
      await expect(page.locator(`#${table} tbody`).first()).toBeVisible();
      const [file] = await Promise.all([page.waitForEvent("download"), press(page.locator("#csv"))]);
      await file.saveAs(join(site.folder, file.suggestedFilename()));
      return openInLibreOffice(join(site.folder, file.suggestedFilename()), site.folder, language);
    };

    const [headings, ...standings] = await download("", "players");
    const ranks = (await rowsOf(page, "players")).slice(1).map(([rank]) => Number(rank));
    const [seriesHeadings, ...series] = await download("#series", "series-table");

    expect(headings.slice(0, 4)).toEqual([words.rank, "Name", words.points, words.accuracy]);
    expect(standings.map(([rank]) => rank)).toEqual(ranks);
    expect(seriesHeadings[3]).toBe(`${words.accuracy} ${seriesHeadings[3].match(/\d{4}-\d\d-\d\d/)} 3×3`);
    for (const [at, name] of names.entries()) {
      const [first, second] = weeks.map(({ games }) => recount(games, name));
      const standing = standings.find((row) => row[1] === cells[at]);
      expect([standing[2], standing[3], standing[9]]).toEqual([
        second.points,
        second.percent,
        { date: expect.any(String) },
      ]);
      const figures = [
        undefined,
        first.points + second.points,
        first.percent,
        first.points,
        second.percent,
        second.points,
      ];
      expect(series.find((row) => row[0] === cells[at]).slice(1)).toEqual(figures);
    }
  });
}
