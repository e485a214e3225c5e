// Takes the README's picture. Given a folder, it saves every state there instead, at four sizes in both themes.

import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.js";
import { DESKTOP, PHONE, SIDEWAYS, TABLET } from "./fixtures.js";
import { Site } from "./site.js";
import { tour } from "./tour.js";

const SCREENS = { phone: PHONE, sideways: SIDEWAYS, tablet: TABLET, desktop: DESKTOP };
const browser = await chromium.launch(launchOptions);
const [folder, only = ""] = process.argv.slice(2);

async function shoot(options, pathOf = () => undefined) {
  const [site, shots] = [await new Site().start(), new Map()];
  const open = () => browser.newPage({ ...options, reducedMotion: "reduce" });
  const look = async (page, name) => shots.set(name, await page.screenshot({ path: pathOf(name) }));
  await tour(site, await open(), await open(), look).finally(() => site.remove());
  return shots;
}

if (folder) {
  for (const [size, screen] of Object.entries(SCREENS)) {
    for (const colorScheme of ["light", "dark"].filter((theme) => `${size}-${theme}`.match(only))) {
      await shoot({ ...screen, colorScheme }, (name) => `${folder}/${size}-${colorScheme}/${name}.png`);
    }
  }
} else {
  const shots = [(await shoot(DESKTOP)).get("won"), (await shoot({ ...PHONE, colorScheme: "dark" })).get("playing")];
  const page = await browser.newPage({ viewport: { width: 1432, height: 672 } });
  const images = shots.map((png) => `<img height="640" src="data:image/png;base64,${png.toString("base64")}">`);
  const style = "body { margin: 16px; display: flex; gap: 16px } img { border-radius: 16px; outline: 1px solid #999 }";
  await page.setContent(`<style>${style}</style>${images.join("")}`);
  await page.screenshot({
    path: fileURLToPath(new URL("../../docs/screenshot.png", import.meta.url)),
    omitBackground: true,
  });
}
await browser.close();
