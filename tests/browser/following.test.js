// Games and an account follow their owner: from guest to account, and to a new address.

import {
  PASSWORD,
  PHONE,
  banner,
  button,
  expect,
  field,
  fromMore,
  heading,
  link,
  play,
  press,
  signIn,
  signUp,
  test,
} from "./fixtures.js";

const X_WINS = "a1 a2 b1 b2 c1";

test("a guest who signs up is asked once, and one tap adds a closed room's games", async ({
  site,
  table: { host, guest },
}) => {
  await play([host, guest], X_WINS);
  await fromMore(host, "Close room");
  await guest.goto(`${site.url}/signup`);
  await signUp(guest, "kim@example.org");
  await guest.goto(await site.link("confirm"));
  await field(guest, "Password").fill(PASSWORD);
  await press(button(guest, "Confirm"));

  await expect(guest.locator("#question-detail")).toContainText("(finished games: 1)");
  await press(button(guest, "Add them to my account"));

  await expect(banner(guest)).toHaveText("This browser’s games are now in your account.");
  await guest.goto(`${site.url}/history`);
  await expect(link(guest, "You lost to Host")).toBeVisible();
  await expect(button(guest, "Add them to my account")).toBeHidden();
});

test("nothing moves without a yes, and Your games offers it again", async ({ site, table: { host, guest } }) => {
  await play([host, guest], X_WINS);
  await guest.goto(`${site.url}/signin?next=history`);
  await field(guest, "Email address").fill(site.createAccount("Kim"));
  await field(guest, "Password").fill(PASSWORD);
  await press(button(guest, "Sign in"));
  await press(button(guest, "Not now"));
  await expect(guest.locator("#lost")).toHaveText("0");

  await press(button(guest, "Add them to my account"));

  await expect(link(guest, "You lost to Host")).toBeVisible();
});

test("an address is changed by its link, also in a browser that has to sign in first", async ({
  site,
  host,
  visitor,
}) => {
  await host.goto(`${site.url}/account`);
  await field(host, "New address").fill("new@example.org");
  await field(host, "Password, to change your address").fill(PASSWORD);
  await press(button(host, "Change address"));
  await expect(host.locator("#change-email .outcome")).toContainText("Until then nothing changes.");
  const phone = await visitor(PHONE);

  await phone.goto(await site.link("email"));
  await field(phone, "Email address").fill("host@example.org");
  await field(phone, "Password").fill(PASSWORD);
  await press(button(phone, "Sign in"));
  await press(button(phone, "Change address"));

  await expect(phone.locator("#address")).toContainText("new@example.org");
  await phone.goto(await site.link("email"));
  await press(button(phone, "Change address"));
  await expect(phone.locator("#confirm .outcome")).toContainText("This link is used");
  await signIn(await visitor(), site.url, "new@example.org");
});

test("a sign-up survives a reload and a mistyped password, and its used link leads on", async ({ site, page }) => {
  await page.goto(`${site.url}/signup`);
  await signUp(page);
  await page.reload();
  await expect(page.locator("#sent-to")).toContainText("host@example.org");

  await page.goto(await site.link("confirm"));
  await field(page, "Password").fill("correct horse 8");
  await press(button(page, "Confirm"));
  await expect(page.locator("#password-error")).toHaveText(/^That isn’t the password that you chose/);
  await field(page, "Password").fill(PASSWORD);
  await press(button(page, "Confirm"));
  await expect(heading(page)).toHaveText("Play a friend");

  await page.goto(await site.link("confirm"));
  await expect(banner(page)).toHaveText("That address is confirmed already, and you’re signed in.");
});

test("once sign-up has closed, an earlier sign-up is told so at once, with the contact", async ({ site, page }) => {
  await page.goto(`${site.url}/signup`);
  await signUp(page);
  await site.restart({ NOUGHTS_SIGNUP: "closed", NOUGHTS_CONTACT: "help@example.org" });

  await page.goto(`${site.url}/signin`);
  await expect(link(page, "help@example.org")).toBeVisible();
  await field(page, "Email address").fill("host@example.org");
  await field(page, "Password").fill(PASSWORD);
  await press(button(page, "Sign in"));

  await expect(page.locator("#sign-in .outcome")).toHaveText(/^Sign-up is closed here.*help@example.org$/);
  await press(link(page, "Forgot your password?"));
  await expect(field(page, "Email address")).toHaveValue("host@example.org");
});

test("when the reply to a new password is lost, both pages say that it may have changed", async ({ site, host }) => {
  await host.goto(`${site.url}/account`);
  await host.route("**/api/v1/me", async (route) => {
    const request = route.request();
    const { cookie } = await request.allHeaders();
    const headers = { cookie, "content-type": "application/json" };
    await fetch(`http://127.0.0.1:${site.port}/api/v1/me`, { method: "PATCH", headers, body: request.postData() });
    await route.abort();
  });
  await field(host, "Current password").fill(PASSWORD);
  await host.locator("#new-password").fill("another horse 8");

  await press(button(host, "Change password"));
  await expect(host.locator("#change-password .outcome")).toContainText("your password may have changed");
  await press(button(host, "Change password"));

  await expect(heading(host)).toHaveText("Sign in");
  await expect(host.locator("#in-doubt")).toBeVisible();
});

test("the account page follows a name that the operator changes, and confirms a deletion", async ({ site, host }) => {
  await host.goto(`${site.url}/account`);
  await field(host, "Your name").fill("Stinker");
  await press(button(host, "Save name"));
  await expect(host.locator("#who")).toHaveText("Stinker");
  site.runSql("UPDATE accounts SET name = 'Sam'");
  await host.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(field(host, "Your name")).toHaveValue("Sam");

  await field(host, "Password, to delete your account").fill(PASSWORD);
  await press(button(host, "Delete account"));
  await press(host.locator("#question-yes"));

  await expect(banner(host)).toHaveText("Your account has been deleted.");
});

test("Your games keeps its place after a replay, and is current on return", async ({ site, host }) => {
  const addGames = (from, to) =>
    site.runSql(`INSERT INTO games (id, host_id, host_name, guest_name, starter, notation, winner, cause, finished_at)
      SELECT printf('game%012d', value), id, name, 'Guest ' || value, 'host', '3x-a1-a2-b1-b2-c1', 'x', 'line', value
      FROM accounts, generate_series(${from}, ${to})`);
  addGames(100, 169);
  await host.goto(`${site.url}/history`);
  await expect(button(host, "Show older games")).toBeVisible();
  const listed = await host.locator("#games li").count();
  await press(button(host, "Show older games"));
  const chosen = link(host, `Guest ${165 - listed}`);
  await press(chosen);
  await expect(host.getByRole("grid")).toBeVisible();

  await host.goBack({ waitUntil: "commit" });
  await expect(chosen).toBeInViewport();

  addGames(170, 170);
  await host.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(host.locator("#games li").first()).toContainText("Guest 170");
});
