// Takes the README's screenshot. Given a folder, it saves every page there instead, at two sizes in both themes.

import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.js";
import { DESKTOP, PHONE } from "./fixtures.js";
import { Site } from "./site.js";
import { tour } from "./tour.js";

const browser = await chromium.launch(launchOptions);
const folder = process.argv[2];

async function shoot(options) {
  const [site, shots] = [await new Site().start(), new Map()];
  const open = () => browser.newPage({ ...options, reducedMotion: "reduce" });
  await tour(site, await open(), await open(), async (page, name) => shots.set(name, await page.screenshot())).finally(
    () => site.remove(),
  );
  return shots;
}

async function saveSheet(shots, width, columns, path) {
  const page = await browser.newPage({ viewport: { width: columns * (width + 16) + 16, height: 100 } });
  const images = shots.map((png) => `<img width="${width}" src="data:image/png;base64,${png.toString("base64")}">`);
  const style =
    "body { margin: 16px; display: flex; flex-wrap: wrap; gap: 16px } img { border-radius: 16px; outline: 1px solid #999 }";
  await page.setContent(`<style>${style}</style>${images.join("")}`);
  await page.screenshot({ path, fullPage: true, omitBackground: true });
}

if (folder) {
  for (const [name, screen, width, columns] of [
    ["phone", PHONE, 360, 7],
    ["desktop", DESKTOP, 640, 4],
  ]) {
    for (const colorScheme of ["light", "dark"]) {
      const shots = await shoot({ ...screen, colorScheme });
      await saveSheet([...shots.values()], width, columns, `${folder}/${name}-${colorScheme}.png`);
    }
  }
} else {
  const shots = await shoot(PHONE);
  const path = fileURLToPath(new URL("../../docs/screenshot.png", import.meta.url));
  await saveSheet(
    ["home", "finished", "analysis"].map((name) => shots.get(name)),
    360,
    3,
    path,
  );
}
await browser.close();
