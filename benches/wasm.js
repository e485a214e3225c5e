// Times the committed WebAssembly in Chromium, from a cold table: node benches/wasm.js "POSITION" [FILE]

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { launchOptions } from "../tests/browser/chromium.js";
import { chromium } from "../tests/browser/node_modules/@playwright/test/index.mjs";

const RUNS = 7;
const wasm = readFileSync(process.argv[3] ?? new URL("../static/engine.wasm", import.meta.url));
const runs = [];

// A new browser each time, so that no run inherits another's optimised code.
for (let run = 0; run < RUNS; run += 1) {
  const browser = await chromium.launch(launchOptions);
  const page = await browser.newPage();
  await page.waitForTimeout(1_500);
  runs.push(await page.evaluate(solve, [[...wasm], process.argv[2]]));
  await browser.close();
}

runs.sort((a, b) => a.ms - b.ms);
const { ms, mebibytes, answer } = runs[Math.floor(RUNS / 2)];
console.log(answer);
console.log(
  `median of ${RUNS}: ${ms.toFixed(1)} ms; ${mebibytes} MiB; ${(gzipSync(wasm).length / 1024).toFixed(1)} KiB gzipped`,
);

/** @param {[number[], string]} input */
async function solve([bytes, position]) {
  const engine = (await WebAssembly.instantiate(Uint8Array.from(bytes))).instance.exports;
  const start = performance.now();
  for (const byte of new TextEncoder().encode(`solve|${position}`)) engine.push(byte);
  const answer = String.fromCharCode(...Array.from({ length: engine.run() }, (_, index) => engine.read(index)));
  return { ms: performance.now() - start, mebibytes: engine.memory.buffer.byteLength / 2 ** 20, answer };
}
