// Makes the PNG icons from `static/icon.svg`.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.js";

const inStatic = (name) => fileURLToPath(new URL(`../../static/${name}`, import.meta.url));
const svg = readFileSync(inStatic("icon.svg"), "utf8");
const browser = await chromium.launch(launchOptions);

for (const size of [192, 512]) {
  const page = await browser.newPage({ viewport: { width: size, height: size } });
  // A launcher may cut away all but a circle four fifths as wide as the icon.
  await page.setContent(
    `<body style="margin: 13%; background: ${svg.match(/<rect .*?fill="(.*?)"/)[1]}; overflow: hidden">${svg}`,
  );
  await page.screenshot({ path: inStatic(`icon-${size}.png`) });
}
await browser.close();
