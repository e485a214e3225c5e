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
  signIn,
  square,
  test,
  turn,
} from "./fixtures.js";

async function signUp(page, site) {
  await page.goto(`${site.url}/signup`);
  await field(page, "Email address").fill("host@example.org");
  await field(page, "Your name").fill("Host");
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Sign up").click();
  await expect(heading(page)).toHaveText("Find your link");
}

test("a host signs up and a guest on a phone finishes a game on each board", async ({ site, page: host, visitor }) => {
  await host.goto(site.url);
  await link(host, "Create a room").click();
  await expect(host.getByText("You need an account to create a room")).toBeVisible();
  await signUp(host, site);
  await expect(host.getByText("prints each one in the server's log")).toBeVisible();
  await host.goto(await site.link("confirm"));
  await field(host, "Password").fill(PASSWORD);
  await button(host, "Confirm").click();
  await expect(heading(host)).toHaveText("Create a room");

  const guest = await visitor(PHONE);
  for (const [size, squares] of [
    [3, "a1 a2 b1 b2 c1"],
    [4, "a1 a2 b1 b2 c1 c2 d1"],
    [5, "b1 a1 c2 a2 d3 a3 e4"],
  ]) {
    const code = await createRoom(host, size);
    await guest.goto(site.url);
    for (const door of [button(guest, "Join"), link(guest, "Create a room"), link(guest, "Play now")]) {
      await expect(door).toBeInViewport({ ratio: 1 });
    }
    await field(guest, "Code or link").fill(code);
    if (size === 3) await field(guest, "Your name").fill("Guest");
    await button(guest, "Join").tap();

    await expect(guest.getByRole("gridcell")).toHaveCount(size * size);
    for (const part of [turn(guest), guest.getByRole("grid"), button(guest, "Resign")])
      await expect(part).toBeInViewport({ ratio: 1 });
    expect((await square(guest, "a1").boundingBox()).width).toBeGreaterThanOrEqual(44);
    await expect(host).toHaveTitle("Your turn · Noughts");
    await expect(link(host, "Review")).toBeHidden();
    await play([host, guest], squares);
    await expect(turn(host)).toHaveText("You win");
    await expect(turn(guest)).toHaveText(/Host.*\(X\) wins/);
    await expect(button(guest, "Rematch")).toBeInViewport({ ratio: 1 });
  }

  await guest.goto(site.url);
  await expect(link(guest, /with .Host/)).toHaveCount(3);
  await host.goto(`${site.url}/account`);
  await link(host, /Won against .Guest. 3×3/).click();
  await button(host, "Back").click();
  await expectMarks(host, "a1 X, b1 X, a2 O, b2 O");
  await link(host, "Review").click();
  await expect(host.locator("#summary")).toHaveText("1 move changed the result.");
});

test("a scanner that runs the link's scripts spoils nothing", async ({ site, page, visitor }) => {
  await signUp(page, site);
  const [scanner, phone, confirmation] = [await visitor(), await visitor(PHONE), await site.link("confirm")];
  await scanner.goto(confirmation, { waitUntil: "networkidle" });

  for (const device of [phone, page]) {
    await device.goto(confirmation);
    await field(device, "Password").fill(PASSWORD);
    await button(device, "Confirm").click();
    await expect(device === phone ? heading(phone) : page.locator(".outcome")).toHaveText(
      /Create a room|confirmed already/,
    );
  }
});

test("a pasted link confirms, and a bad field keeps what was typed", async ({ site, page }) => {
  await signUp(page, site);
  await field(page, "Or paste the link here").fill("not a link!");
  await button(page, "Confirm").click();
  await expect(field(page, "Or paste the link here")).toHaveAccessibleDescription(/Paste the whole link/);
  await expect(field(page, "Or paste the link here")).toBeFocused();
  await expect(field(page, "Or paste the link here")).toHaveValue("not a link!");

  await field(page, "Or paste the link here").fill(` <${await site.link("confirm")}> `);
  await button(page, "Confirm").click();
  await expect(heading(page)).toHaveText("Create a room");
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
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download").click()]);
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
