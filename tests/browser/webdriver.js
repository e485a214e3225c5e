// Firefox and WebKit, which Playwright cannot drive in their distributions' builds.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { Builder, By } from "selenium-webdriver";
import { freePort } from "./site.js";

const BROWSERS = {
  Firefox: {
    driver: ["geckodriver"],
    browserName: "firefox",
    // Its background requests then stay on loopback.
    "moz:firefoxOptions": { args: ["-headless"], prefs: { "network.dns.forceResolve": "127.0.0.1" } },
  },
  WebKit: {
    driver: ["xvfb-run", "--auto-servernum", "WebKitWebDriver"],
    browserName: "MiniBrowser",
  },
};

export class Browser {
  #home = mkdtempSync(join(tmpdir(), "noughts-"));
  #process;

  async start(name) {
    const { driver, ...capabilities } = BROWSERS[name];
    const port = await freePort();
    const env = { PATH: process.env.PATH, HOME: this.#home, TMPDIR: this.#home };
    // In a group of its own, so that all that it starts can be ended with it.
    this.#process = spawn(driver[0], [...driver.slice(1), `--port=${port}`], { env, detached: true, stdio: "ignore" });
    await once(this.#process, "spawn");
    const url = `http://127.0.0.1:${port}`;
    await expect(() => fetch(`${url}/status`)).toPass({ timeout: 60_000 });
    this.driver = await new Builder().usingServer(url).withCapabilities(capabilities).build();
    return this;
  }

  async stop() {
    if (this.#process?.pid) {
      process.kill(-this.#process.pid);
      await once(this.#process, "exit");
    }
    rmSync(this.#home, { recursive: true, maxRetries: 10 });
  }

  async open(url) {
    await this.driver.get(url);
    await this.shows("#who[data-known=true]");
  }

  /** Waits for an element to be on show, with this text if any, and gives it. */
  async shows(selector, text) {
    let found;
    await expect(async () => {
      found = await this.driver.findElement(By.css(selector));
      expect(await found.isDisplayed(), selector).toBe(true);
      // WebKit's `getText` can leave out a name that is on show.
      if (text) expect(await found.getProperty("innerText"), selector).toMatch(text);
    }).toPass({ timeout: 30_000, intervals: [100] });
    return found;
  }

  async click(selector) {
    // As in `press`, lest this be taken for half of a double click.
    await this.driver.executeScript("dispatchEvent(new Event('input'))");
    await (await this.shows(selector)).click();
  }

  async submit(form, fields = {}) {
    for (const [name, text] of Object.entries(fields))
      await (await this.shows(`#${form} [name=${name}]`)).sendKeys(text);
    await this.click(`#${form} [type=submit]`);
  }

  async play(square) {
    await this.click(`#board .playable [data-square=${square}]`);
    await this.shows(`#board [data-square=${square}][data-mark]:not(.pending)`);
  }
}
