// Leaving a seat, losing it, and taking it along.

import {
  PASSWORD,
  PHONE,
  banner,
  button,
  choose,
  expect,
  field,
  fromMore,
  heading,
  join,
  link,
  play,
  press,
  said,
  signIn,
  square,
  test,
  turn,
} from "./fixtures.js";

/** Records each screen that the page shows from now on, however briefly. */
async function recordScreens(page) {
  await page.evaluate(() => {
    window.screens = [];
    const record = () => window.screens.push(document.querySelector("[data-screen]:not([hidden])").dataset.screen);
    for (const screen of document.querySelectorAll("[data-screen]")) {
      new MutationObserver(record).observe(screen, { attributeFilter: ["hidden"] });
    }
  });
  return () => page.evaluate(() => [...new Set(window.screens)]);
}

test("a guest who leaves sees only that they have, and the host is told", async ({ table: { host, guest } }) => {
  const screens = await recordScreens(guest);

  await fromMore(guest, "Leave");

  await expect(heading(guest)).toHaveText("You’ve left the room");
  await expect(host.locator("#farewell")).toHaveText("Guest left the room.");
  expect((await said(host)).join()).toContain("Guest left the room.");
  expect(await screens()).toEqual(["gone"]);
  await expect(banner(guest)).toHaveText("");
  await host.reload();
  await expect(host.locator("#farewell")).toContainText("Your last guest has gone");
  await button(guest, "I’ve changed my mind").click();
  await expect(field(guest, "Your name")).toHaveValue("Guest");
});

test("removed guests are told so, though signed in, and stay out whoever is removed later", async ({
  site,
  table,
  visitor,
}) => {
  const [{ host, guest: first, code }, second] = [table, await visitor(PHONE)];
  await fromMore(host, "Remove guest");
  await expect(host.locator("#farewell")).toHaveText("You removed Guest.");
  await signIn(second, site.url, site.createAccount("Second"));
  await join(second, `${site.url}/r/${code}`, "Second");
  const screens = await recordScreens(second);

  await fromMore(host, "Remove guest");

  await expect(heading(second)).toHaveText("The host removed you from this room");
  expect(await screens()).toEqual(["gone"]);
  await first.reload();
  await expect(heading(first)).toHaveText("The host removed you from this room");
  await button(first, "Just watch").click();
  await expect(turn(first)).toHaveText("Waiting for a friend");
  await expect(button(first, "Take the free seat")).toBeHidden();
  const body = JSON.stringify({ name: "Disguised" });
  const attempt = (options) =>
    fetch(`/api/v1/rooms/${options.code}/join`, { method: "POST", body: options.body }).then((reply) => reply.status);
  expect(await first.evaluate(attempt, { code, body })).toBe(403);
});

test("someone who is watching can take a seat that is freed", async ({ site, table: { host, code }, visitor }) => {
  const next = await visitor(PHONE);
  await next.goto(`${site.url}/r/${code}`);
  await expect(next.locator("#facts")).toContainText("1 watching");
  await fromMore(host, "Remove guest");

  await button(next, "Take the free seat").click();
  await field(next, "Your name").fill("Next");
  await next.keyboard.press("Enter");

  await expect.poll(() => said(next)).toContain("You play O. Host (X) to move.");
  await expect(square(next, "a1")).toBeFocused();
});

test("when players take turns, each new pairing starts with the host, in round 1", async ({ site, host, visitor }) => {
  await host.goto(`${site.url}/create`);
  await choose(host, "Take turns");
  await button(host, "Create room").click();
  await expect(heading(host)).toHaveText("Invite a friend");
  const [first, second] = [await visitor(PHONE), await visitor(PHONE)];
  await join(first, host.url());
  await fromMore(first, "Leave");
  await expect(heading(host)).toHaveText("Invite a friend");

  await join(second, host.url());

  await expect(second.locator("#facts")).toContainText("Round 1");
  await play([host, second], "a1 a2 b1 b2 c1");
  for (const page of [host, second]) await page.locator("#again").click();
  await expect(second.locator("#facts")).toContainText("Round 2");
  await expect(turn(second)).toHaveText("Your turn");
});

test("a seat link still works after the dialog has been opened again", async ({ table: { host, guest }, visitor }) => {
  const links = [];
  for (const previous of [0, 1]) {
    await fromMore(guest, "Move to another browser", { asks: false });
    await expect(field(guest, "Link")).not.toHaveValue(links[previous - 1] ?? "");
    links.push(await field(guest, "Link").inputValue());
    await guest.keyboard.press("Escape");
  }

  const laptop = await visitor();
  await laptop.goto(new URL("/", links[0]).href);
  await field(laptop, "Got a code?").fill(links[0]);
  await laptop.keyboard.press("Enter");
  await button(laptop, "Take my seat").click();

  await play([host, laptop], "b2 a1");
  await guest.goto(links[1]);
  await button(guest, "Take my seat").click();
  await expect(guest.locator("#take-seat")).toContainText("This seat link has been used or has run out");
});

test("a guest who signs in keeps the seat link, and moves the seat and its games with one tap", async ({
  site,
  table: { host, guest },
}) => {
  await play([host, guest], "a1 a2 b1 b2 c1");
  await guest.locator("#who").click();
  await field(guest, "Email address").fill(site.createAccount("Kim"));
  await field(guest, "Password").fill(PASSWORD);
  await button(guest, "Sign in").click();
  await press(button(guest, "Not now"));
  await press(button(guest, "More"));
  await expect(button(guest, "Move to another browser")).toBeVisible();
  await guest.keyboard.press("Escape");

  await button(guest, "Move it to my account").tap();

  await expect(banner(guest)).toHaveText("This seat and its games are now in your account.");
  await expect(button(guest, "Move it to my account")).toBeHidden();
  for (const page of [host, guest]) await page.locator("#again").click();
  await play([host, guest], "b2 a1");
  await guest.goto(new URL("/history", guest.url()).href);
  await expect(link(guest, "You lost to Host")).toBeVisible();
});
