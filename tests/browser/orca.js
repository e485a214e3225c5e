// A Chromium window that Orca reads aloud, and real key presses for it. It needs an X display and a session bus.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, expect } from "@playwright/test";
import { launchOptions } from "./chromium.js";

export class Orca {
  #home = mkdtempSync(join(tmpdir(), "noughts-"));
  #log = join(this.#home, "orca.log");

  async start() {
    // Orca needs Debian's own Python.
    const options = { env: { ...process.env, HOME: this.#home, PATH: "/usr/bin:/bin" }, stdio: "ignore" };
    this.orca = spawn("orca", ["--debug-file", this.#log], options);
    await this.listen(5000);
    const args = [...launchOptions.args, "--force-renderer-accessibility"];
    this.browser = await chromium.launch({ ...launchOptions, args, env: process.env, headless: false });
    this.page = await this.browser.newPage({ viewport: null });
    execFileSync("xdotool", ["search", "--sync", "--onlyvisible", "--class", "chromium", "windowfocus", "--sync"]);
    await this.listen();
    return this;
  }

  /** Orca tells nobody when it has finished, so this waits as a listener would. */
  listen = (ms = 2000) => sleep(ms);

  async open(url) {
    await this.page.goto(url);
    await this.listen(5000);
  }

  async press(...keys) {
    for (const key of keys) {
      execFileSync("xdotool", ["key", key]);
      await this.listen(800);
    }
    await this.listen();
  }

  /** Ends Orca, which writes its log out only then, and gives all that it spoke. */
  async speech() {
    await this.listen();
    this.orca.kill();
    await expect.poll(() => readFileSync(this.#log, "utf8")).toContain("Screen reader off");
    const lines = readFileSync(this.#log, "utf8").matchAll(/SPEECH OUTPUT: '(.*?)' ?(?:voice=\w+)?\{/g);
    return [...lines].map(([, words]) => words.replace(/[\u2068\u2069]/g, "").trim());
  }

  async stop() {
    await this.browser?.close();
    if (this.orca?.kill("SIGKILL")) await once(this.orca, "exit");
    rmSync(this.#home, { recursive: true, maxRetries: 10 });
  }
}
