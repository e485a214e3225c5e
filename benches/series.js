// The time to open the report on a series in Chromium, for 28 players with 12 games each on 5×5.
//
//   NOUGHTS_BINARY=$PWD/target/release/noughts node benches/series.js TOURNAMENTS

import { launchOptions } from "../tests/browser/chromium.js";
import { signIn } from "../tests/browser/fixtures.js";
import { chromium } from "../tests/browser/node_modules/@playwright/test/index.mjs";
import { Site } from "../tests/browser/site.js";
import { seedTerm } from "../tests/browser/term.js";

const LATER_VISITS = 5;
const count = Number(process.argv[2] ?? 12);

const site = await new Site().start();
const email = site.createAccount("Host");
const names = Array.from({ length: 28 }, (_, number) => `Pupil ${number + 1}`);
const weeks = seedTerm(site, email, { names, sizes: Array(count).fill(5), rounds: 12 });
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage();
await signIn(page, site.url, email);

async function visit() {
  await page.goto("about:blank");
  const started = performance.now();
  await page.goto(`${site.url}/t/${weeks[count - 1].code}/report#series`);
  await page.locator("#series-table tbody").first().waitFor({ timeout: 1_200_000 });
  return Math.round(performance.now() - started);
}

const first = await visit();
const later = [];
while (later.length < LATER_VISITS) later.push(await visit());
const stored = Number(await page.evaluate("JSON.stringify(localStorage).length"));
await browser.close();
await site.remove();

console.log(
  `${count} tournaments: first visit ${first} ms, later ones ${later.join(", ")} ms, ${stored} characters stored`,
);
