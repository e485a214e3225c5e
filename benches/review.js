// The time from a game's last move to its explanation in Chromium, for 200 seeded games on 5×5.
//
//   NOUGHTS_BINARY=$PWD/target/release/noughts node benches/review.js

import { askEngine } from "../tests/browser/bots.js";
import { launchOptions } from "../tests/browser/chromium.js";
import { chromium } from "../tests/browser/node_modules/@playwright/test/index.mjs";
import { Site } from "../tests/browser/site.js";

const GAMES = 200;
const LEVELS = ["easy", "medium", "hard", "perfect"];

/** @param {number} seed X plays as Easy or Medium, against each level in turn. */
function playGame(seed) {
  const levels = [LEVELS[(seed >> 2) % 2], LEVELS[seed % 4]];
  let line = "5x";
  for (let ply = 0; askEngine("view", line).status === "playing"; ply += 1) {
    line += `-${askEngine("choose", line, levels[ply % 2], seed * 32 + ply)}`;
  }
  return line;
}

/** In the page: notes when the explanation is on show, and the longest task until then. */
function watch() {
  const measured = { shownAt: 0, longestTask: 0 };
  Object.assign(window, { measured });
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) measured.longestTask = Math.max(measured.longestTask, duration);
  }).observe({ type: "longtask" });
  new MutationObserver(() => {
    if (document.querySelector("#verdict")?.textContent) measured.shownAt ||= performance.now();
  }).observe(document, { subtree: true, childList: true });
}

const site = await new Site().start();
const browser = await chromium.launch(launchOptions);
const context = await browser.newContext();
await context.addInitScript(watch);
const results = [];
for (let seed = 0; seed < GAMES; seed += 1) {
  // As after See why, each opens in a new tab, whose solver knows nothing yet.
  const page = await context.newPage();
  await page.goto(`${site.url}/review#${playGame(seed)}&as=x`);
  await page.locator("#verdict:not(:empty)").waitFor();
  results.push(await page.evaluate("measured"));
  await page.close();
}
await browser.close();
await site.remove();

const times = results.map(({ shownAt }) => Math.round(shownAt)).sort((a, b) => a - b);
const longestTask = Math.max(...results.map(({ longestTask }) => longestTask));
console.log(
  `median ${times[GAMES / 2]} ms, slowest ${times[GAMES - 1]} ms; longest task over 50 ms: ${longestTask} ms`,
);
