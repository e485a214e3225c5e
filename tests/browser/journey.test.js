// From a sign-up to a finished game, and the account around it.

import {
  PASSWORD,
  PHONE,
  button,
  createRoom,
  expect,
  expectMarks,
  field,
  heading,
  link,
  play,
  press,
  signIn,
  signUp,
  score,
  square,
  test,
  turn,
} from "./fixtures.js";

test("a host signs up and a guest on a phone finishes a game on each board", async ({ site, page: host, visitor }) => {
  await host.goto(site.url);
  await link(host, "Play a friend").click();
  await expect(heading(host)).toHaveText("Sign up");
  await expect(host.getByText("You need an account to open a room")).toBeVisible();
  await signUp(host);
  await expect(host.getByText("prints each one in the server’s log")).toBeVisible();
  await host.goto(await site.link("confirm"));
  await field(host, "Password").fill(PASSWORD);
  await button(host, "Confirm").click();
  await expect(heading(host)).toHaveText("Play a friend");

  const guest = await visitor(PHONE);
  for (const [size, squares] of [
    [3, "a1 a2 b1 b2 c1"],
    [4, "a1 a2 b1 b2 c1 c2 d1"],
    [5, "b1 a1 c2 a2 d3 a3 e4"],
  ]) {
    const code = await createRoom(host, size);
    await guest.goto(site.url);
    // After the first visit, the guest's own games come first.
    const ways = [
      button(guest, "Join"),
      ...(size === 3 ? [link(guest, "Play a friend"), guest.getByRole("grid")] : []),
    ];
    for (const way of ways) await expect(way).toBeInViewport({ ratio: 1 });
    await field(guest, "Got a code?").fill(code);
    await button(guest, "Join").tap();
    await expect(heading(guest)).toHaveText("Host invites you to play");
    if (size === 3) await field(guest, "Your name").fill("Guest");
    await press(button(guest, "Join"));

    await expect(guest.getByRole("gridcell")).toHaveCount(size * size);
    for (const part of [turn(guest), guest.getByRole("grid"), button(guest, "More"), score(guest).first()])
      await expect(part).toBeInViewport({ ratio: 1 });
    expect((await square(guest, "a1").boundingBox()).width).toBeGreaterThanOrEqual(44);
    await expect(host).toHaveTitle("Your turn · Noughts");
    await expect(link(host, "See why")).toBeHidden();
    await play([host, guest], squares);
    await expect(turn(host)).toHaveText("You win!");
    await expect(turn(guest)).toHaveText("Host wins");
    await expect(button(guest, "Play again")).toBeInViewport({ ratio: 1 });
  }

  await guest.goto(site.url);
  await expect(link(guest, /^Host Host wins You trail 0–1 Last active/)).toHaveCount(3);
  await link(host, "Your games").click();
  await expect(host.locator(".totals dd")).toHaveText(["3", "0", "0"]);
  await expect(host.locator("#games .picture")).toHaveCount(3);
  await button(host, "Share").last().click();
  await expect(field(host, "Link")).toHaveValue(
    await link(host, "You beat Guest")
      .last()
      .evaluate((game) => game.href.split("#")[0]),
  );
  await button(host, "Done").click();
  await link(host, "You beat Guest").last().click();
  await button(host, "Back").click();
  await expectMarks(host, "a1 X, b1 X, a2 O, b2 O");
  await link(host, "See why").click();
  await expect(heading(host)).toHaveText("You made no mistakes");
  await press(host.getByRole("button", { name: /^O a2/ }));
  await expect(heading(host)).toHaveText("a2 lost the game");
});

test("a scanner that runs the link's scripts spoils nothing", async ({ site, page, visitor }) => {
  await page.goto(`${site.url}/signup`);
  await signUp(page);
  const [scanner, phone, confirmation] = [await visitor(), await visitor(PHONE), await site.link("confirm")];
  await scanner.goto(confirmation, { waitUntil: "networkidle" });

  for (const device of [phone, page]) {
    await device.goto(confirmation);
    await field(device, "Password").fill(PASSWORD);
    await button(device, "Confirm").click();
    await expect(device === phone ? heading(phone) : page.locator(".outcome")).toHaveText(
      /Play a friend|confirmed already/,
    );
  }
});

test("a pasted link confirms, and a bad field keeps what was typed", async ({ site, page }) => {
  await page.goto(`${site.url}/signup`);
  await signUp(page);
  await field(page, "Or paste the link here").fill("not a link!");
  await button(page, "Confirm").click();
  await expect(field(page, "Or paste the link here")).toHaveAccessibleDescription(/Paste the whole link/);
  await expect(field(page, "Or paste the link here")).toBeFocused();
  await expect(field(page, "Or paste the link here")).toHaveValue("not a link!");

  await field(page, "Or paste the link here").fill(` ${await site.link("confirm")} Thanks `);
  await button(page, "Confirm").click();
  await expect(heading(page)).toHaveText("Play a friend");
});

test("an account resets and changes its password, is renamed, exported and deleted", async ({ site, page }) => {
  const email = site.createAccount("Host");
  await page.goto(`${site.url}/reset`);
  await field(page, "Email address").fill(email);
  await button(page, "Ask for a link").click();
  await page.goto(await site.link("reset"));
  await field(page, "New password").fill("a second password");
  await button(page, "Save and sign in").click();
  await expect(page).toHaveURL(`${site.url}/`);

  await page.goto(`${site.url}/account`);
  await field(page, "Your name").fill("  New   name ");
  await button(page, "Save name").click();
  await expect(field(page, "Your name")).toHaveValue("New name");
  await field(page, "Current password").fill("a second password");
  await field(page, "New password").fill(PASSWORD);
  await button(page, "Change password").click();
  await expect(page.locator("#change-password")).toContainText("Your password is changed");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  expect(download.suggestedFilename()).toBe("noughts-export.json");
  await button(page, "Sign out").click();
  await expect(page).toHaveURL(`${site.url}/`);

  await signIn(page, site.url, email);
  await page.goto(`${site.url}/account`);
  await field(page, "Password, to delete your account").fill(PASSWORD);
  await button(page, "Delete account").click();
  await button(page.getByRole("dialog"), "Delete account").click();
  await expect(page).toHaveURL(`${site.url}/`);
  await page.goto(`${site.url}/account`);
  await expect(heading(page)).toHaveText("Sign in");
});
