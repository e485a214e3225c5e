// A club's own site.

import { writeFileSync } from "node:fs";
import { join as path } from "node:path";
import { violationsOn } from "./axe.js";
import { DESKTOP, NARROW, PASSWORD, button, expect, field, heading, link, test } from "./fixtures.js";
import { clippedTexts } from "./texts.js";

const NAME = "St <b>Mary’s</b> games club";
const CONTACT = "games@example.org";

async function becomeClub(site, settings = {}) {
  writeFileSync(path(site.folder, "notice.txt"), "Be kind.\n\n<script>alert(1)</script>");
  await site.restart({
    NOUGHTS_SITE_NAME: NAME,
    NOUGHTS_CONTACT: CONTACT,
    NOUGHTS_NOTICE_FILE: "notice.txt",
    ...settings,
  });
}

test("the name, the notice and the contact show as text, and fit", async ({ site, visitor }) => {
  await becomeClub(site);
  const widths = [704, 992, 1200].map((width) => ({ viewport: { width, height: 800 } }));

  for (const screen of [NARROW, ...widths, DESKTOP]) {
    const page = await visitor({ ...screen, locale: screen === DESKTOP ? "en" : "de" });
    await page.goto(`${site.url}/signin`);
    await page.getByRole("contentinfo").getByRole("link").click();

    await expect(page.locator("#own-notice")).toHaveText("Be kind. <script>alert(1)</script>");
    await expect(page.locator("#who")).toHaveAttribute("data-known", "true");
    await expect(page.locator(".brand")).toHaveText(NAME);
    await expect(link(page, CONTACT)).toHaveAttribute("href", `mailto:${CONTACT}`);
    expect(await page.title()).toContain(NAME);
    expect(await page.evaluate(clippedTexts), `${screen.viewport.width} px`).toEqual([]);
    expect(await violationsOn(page)).toEqual([]);
  }
});

test("sign-up names the domains, and keeps what was typed for another", async ({ site, page }) => {
  await becomeClub(site, { NOUGHTS_SIGNUP_DOMAINS: "example.org, students.example.org" });
  await page.goto(`${site.url}/signup`);
  await expect(page.locator("#domains")).toContainText("example.org, students.example.org");
  await field(page, "Your name").fill("Kim");
  await field(page, "Password").fill(PASSWORD);

  await field(page, "Email address").fill("kim@example.com");
  await button(page, "Sign up").click();
  await expect(field(page, "Email address")).toHaveAccessibleDescription(/that domain can’t sign up/);
  await field(page, "Email address").fill("kim@students.example.org");
  await button(page, "Sign up").click();

  await expect(heading(page)).toHaveText("Find your link");
  await expect(link(page, CONTACT)).toBeVisible();
});

test("each message that says to ask whoever runs the site says how", async ({ site, page }) => {
  await becomeClub(site, { NOUGHTS_SIGNUP: "closed" });
  await page.goto(`${site.url}/signup`);
  await expect(page.getByText("Sign-up is closed here")).toContainText(CONTACT);

  const messages = await page.evaluate(async () => {
    const { Problem } = await import(`/assets/${document.documentElement.dataset.build}/js/lib/problem.js`);
    const keys = Object.keys(window.catalogue);
    const errors = keys.filter((key) => key.startsWith("error.")).map((key) => key.slice("error.".length));
    return errors.map((code) => new Problem(code).message).filter((words) => words.includes("whoever runs"));
  });

  expect(messages).toHaveLength(4);
  for (const words of messages) expect(words).toContain(CONTACT);
});
