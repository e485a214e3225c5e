// Takes the pictures in the docs. Given a folder, it saves every state there instead, at five sizes in both themes.

import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { enterBots } from "./bots.js";
import { launchOptions } from "./chromium.js";
import { DESKTOP, NARROW, PHONE, PROJECTOR, SIDEWAYS, TABLET, button, createTournament, signIn } from "./fixtures.js";
import { Site } from "./site.js";
import { seedTerm } from "./term.js";
import { tour } from "./tour.js";

const SCREENS = { narrow: NARROW, phone: PHONE, sideways: SIDEWAYS, tablet: TABLET, desktop: DESKTOP };
const browser = await chromium.launch(launchOptions);
const [folder, only = "", part] = process.argv.slice(2);
const locale = process.env.LOCALE;

const inDocs = (name) => fileURLToPath(new URL(`../../docs/${name}`, import.meta.url));

async function shoot(options, part, pathOf = () => undefined) {
  const [site, shots] = [await new Site().start(), new Map()];
  const open = () => browser.newPage({ ...options, reducedMotion: "reduce" });
  const look = async (page, name) => shots.set(name, await page.screenshot({ path: pathOf(name) }));
  await tour(site, await open(), await open(), look, part).finally(() => site.remove());
  return shots;
}

async function shootRoom() {
  const [wide, narrow] = [await shoot(DESKTOP, "room"), await shoot({ ...PHONE, colorScheme: "dark" }, "room")];
  const page = await browser.newPage({ viewport: { width: 1432, height: 672 } });
  const images = [wide.get("won"), narrow.get("playing")].map(
    (png) => `<img height="640" src="data:image/png;base64,${png.toString("base64")}">`,
  );
  const style = "body { margin: 16px; display: flex; gap: 16px } img { border-radius: 16px; outline: 1px solid #999 }";
  await page.setContent(`<style>${style}</style>${images.join("")}`);
  await page.screenshot({ path: inDocs("screenshot.png"), omitBackground: true });
}

async function shootReview(site) {
  const page = await browser.newPage({ ...DESKTOP, reducedMotion: "reduce" });
  await page.goto(`${site.url}/review#5x-c3-d2-d4-b2-d3-c2-c5-a2&as=x`);
  await page.locator("#why").waitFor();
  await page.screenshot({ path: inDocs("see-why.png") });
}

async function shootSeries(site) {
  const page = await browser.newPage({ ...DESKTOP, reducedMotion: "reduce" });
  const email = site.createAccount("Ana");
  const names = ["Noah", "Uma", "Sam B", "Priya", "Hassan", "Chloe", "Vik", "Zoë"];
  const [first] = seedTerm(site, email, { names, sizes: Array(6).fill(5), rounds: 12 });
  await signIn(page, site.url, email);
  await page.goto(`${site.url}/t/${first.code}/report#series`);
  await page.locator("#series-table tbody").first().waitFor();
  await page.screenshot({ path: inDocs("series.png") });
}

/** 28 bots, part of the way through their sixth games. */
async function shootProjector(site) {
  const page = await browser.newPage({ ...PROJECTOR, deviceScaleFactor: 2 / 3, reducedMotion: "reduce" });
  await signIn(page, site.url, site.createAccount("Host"));
  const code = await createTournament(page, ["Animals"]);
  const bots = await enterBots(site, code, Array(28).fill(""));
  await button(page, "Start").click();
  for (let round = 0; round < 5; round += 1) {
    await Promise.all(bots.map((bot, at) => bot.play({ level: ["easy", "medium", "hard"][at % 3] })));
  }
  for (const [at, bot] of bots.entries())
    void bot.play({ until: (room) => room.moves.length < 4 + (at % 5) || new Promise(() => {}) });
  await page.goto(`${site.url}/t/${code}/screen`);
  await page.locator("#boards figure:last-child .halo").waitFor();
  // The picture shows a site's usual kind of address, and not this one's.
  await page.locator("#where bdi").evaluate((address) => (address.textContent = "play.example.org"));
  await page.screenshot({ path: inDocs("projector.png") });
}

if (folder) {
  for (const [size, screen] of Object.entries(SCREENS)) {
    for (const colorScheme of ["light", "dark"].filter((theme) => `${size}-${theme}`.match(only))) {
      await shoot({ ...screen, colorScheme, locale }, part, (name) => `${folder}/${size}-${colorScheme}/${name}.png`);
    }
  }
} else {
  await shootRoom();
  const site = await new Site().start();
  await shootReview(site);
  await shootSeries(site);
  await shootProjector(site).finally(() => site.remove());
}
await browser.close();
