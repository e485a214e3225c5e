// What people really type and paste.

import { PASSWORD, button, createRoom, expect, expectMarks, field, heading, play, test, turn } from "./fixtures.js";

/** Enters the text as a code, and gives the room that was asked for, or else the message. */
async function tryCode(page, text) {
  const asked = [];
  await page.route("**/v1/codes/*", (route) => {
    asked.push(route.request().url().split("/").at(-1));
    return route.continue();
  });
  await field(page, "Got a code?").fill(text);
  await page.keyboard.press("Enter");
  await expect(page.locator("#code-error")).not.toBeEmpty();
  await page.unrouteAll();
  return asked[0] ?? page.locator("#code-error").textContent();
}

test("a code is found in whatever form it comes, or the page says why not", async ({ site, page }) => {
  await page.goto(site.url);
  for (const text of [
    "4w5 r8t",
    "4W5–R8T",
    "４Ｗ５Ｒ８Ｔ",
    "٤W٥R٨T",
    "۴W۵R۸T",
    "4W5R8Т",
    "4W5R8Τ",
    "\u200f4W5\u200bR8T",
    "Room 4W5R8T",
    "Room 4W5 R8T",
    "Code: “4w5r8t”, please join",
    "Play me in rhythm! https://example.org/games/r/4W5R8T.",
    "Join us in rhythm! https://example.org/t/4W5R8T",
    "https://l.example.com/?u=https%3A%2F%2Fexample.org%2Fr%2F4W5R8T&h=Ab",
  ]) {
    expect(await tryCode(page, text), text).toBe("4W5R8T");
    await expect(page.locator("#code-error")).toContainText("No room or tournament has that code");
    await expect(field(page, "Got a code?")).toHaveValue(text);
  }
  for (const text of ["", "4W5R8", "4W5R8TB", "4W5R0T"])
    expect(await tryCode(page, text), text).toContain("A code is six");
  expect(await tryCode(page, "4W5R8T or K7MPQ4")).toContain("more than one code");
});

test("a link with something added to its end opens the room, the game or the page", async ({
  site,
  table,
  visitor,
}) => {
  const [{ host, guest, code }, page] = [table, await visitor()];
  await play([host, guest], "a1 a2 b1 b2 c1");
  const replay = await host.locator("#replay").getAttribute("href");

  for (const end of [".", "/", "&fbclid=Ab", "?fbclid=Ab", ")", "%20", "%E2%80%8B"]) {
    await page.goto(`${site.url}/r/${code.toLowerCase()}${end}`);
    await expect(turn(page), end).toHaveText("Host wins");
    await expect(page).toHaveURL(`${site.url}/r/${code}`);
    await page.goto(site.url + replay + end);
    await expect(turn(page), end).toHaveText("Host wins");
  }
  for (const end of ["/", ".", "&fbclid=Ab"]) {
    await page.goto(`${site.url}/signin${end}`);
    await expect(heading(page)).toHaveText("Sign in");
  }
  for (const address of ["3x-a1-b1.", "3x-a1-b1)", "3x-a1-b2&side=1-b1.", "xo./.../..._x."]) {
    await page.goto("about:blank");
    await page.goto(`${site.url}/analysis#${address}`);
    await expectMarks(page, "a1 X, b1 O");
  }
});

test("the home page's field opens a room, and says when it has closed", async ({ site, host, visitor }) => {
  const [code, guest] = [await createRoom(host), await visitor()];
  const enterInvitation = async () => {
    await guest.goto(site.url);
    await field(guest, "Got a code?").fill(`Join my game: ${site.url}/r/${code}.`);
    await guest.keyboard.press("Enter");
  };
  await enterInvitation();
  await expect(heading(guest)).toHaveText("Host invites you to play");

  await button(host, "Close room").click();
  await button(host.getByRole("dialog"), "Close room").click();
  await expect(heading(host)).toHaveText("This room has ended");
  await enterInvitation();
  await expect(field(guest, "Got a code?")).toHaveAccessibleDescription(/has closed/);
});

test("an address signs in as it was copied", async ({ site, visitor }) => {
  site.createAccount("Kim");
  for (const text of ["\u200bkim@example.org", "mailto:kim@example.org"]) {
    const page = await visitor();
    await page.goto(`${site.url}/signin`);
    await field(page, "Email address").fill(text);
    await field(page, "Password").fill(PASSWORD);
    await page.keyboard.press("Enter");
    await page.waitForURL(`${site.url}/`);
    await expect(page.locator("#who")).toHaveText("Kim");
  }
});

test("a position may have spaces, an ellipsis, or a phone's dashes", async ({ site, page }) => {
  await page.goto(`${site.url}/analysis`);
  await page.getByText("Paste a position").click();
  for (const text of [
    "x.o / .x. / ...",
    "x.o/.x./…",
    "ｘ.ｏ/.x./... o",
    "3x–a1–c1–b2",
    `${site.url}/analysis#x.o%2F.x.%2F..._o`,
  ]) {
    await button(page, "Empty 3×3").click();
    await expectMarks(page, "");
    await field(page, "Position or game").fill(text);
    await page.keyboard.press("Enter");
    await expectMarks(page, "a1 X, c1 O, b2 X");
  }
});

test("the digit row plays squares on AZERTY, without Shift", async ({ site, page }) => {
  await page.goto(`${site.url}/alden`);
  const keyboard = await page.context().newCDPSession(page);

  for (const [key, code] of [
    ["&", "Digit1"],
    ["ç", "Digit9"],
  ]) {
    await expect(turn(page)).toHaveText("Your turn");
    await keyboard.send("Input.dispatchKeyEvent", { type: "keyDown", key, code, text: key });
    await expect(page.locator("[data-mark=o]")).toHaveCount(code === "Digit1" ? 1 : 2);
  }

  await expectMarks(page, "a1 X, c1 O, b2 O, c3 X");
});
