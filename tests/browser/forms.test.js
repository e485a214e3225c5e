// Forms, on slow networks and under hasty fingers.

import { HOST } from "./chromium.js";
import {
  PASSWORD,
  PHONE,
  button,
  choose,
  createRoom,
  expect,
  expectMarks,
  field,
  heading,
  link,
  play,
  press,
  signIn,
  signOut,
  signUp,
  test,
  turn,
} from "./fixtures.js";

/** Two taps on one spot, the second after `between`. The page's clock stands still, so they are always quick enough. */
async function doubleTap(page, control, between = async () => {}) {
  await control.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await control.boundingBox();
  await page.clock.setFixedTime(Date.now());
  await page.keyboard.press("Shift");
  await page.touchscreen.tap(x + width / 2, y + height / 2);
  await between();
  await page.evaluate(() => {
    window.clicks = 0;
    document.addEventListener("click", () => (window.clicks += 1));
  });
  await page.touchscreen.tap(x + width / 2, y + height / 2);
  return page.evaluate(() => window.clicks);
}

test("Enter before a form's script has loaded puts nothing in a URL, and is acted on once it has", async ({
  site,
  page,
}) => {
  const [email, urls] = [site.createAccount("Host"), []];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/js/pages/*.js", (route) => released.then(() => route.continue()));
  page.on("request", (request) => urls.push(request.url()));
  await page.goto(`${site.url}/signin`, { waitUntil: "commit" });

  await field(page, "Email address").fill(email);
  await field(page, "Password").fill(PASSWORD);
  await page.keyboard.press("Enter");

  await expect(field(page, "Password")).toHaveValue(PASSWORD);
  release();
  await page.waitForURL(`${site.url}/`);
  await expect(page.locator("#who")).toHaveText("Host");
  expect(urls.filter((url) => /horse|example\.org/.test(url))).toEqual([]);
});

test("with no script at all, no form on any page can be sent anywhere", async ({ site, visitor }) => {
  const page = await visitor({ javaScriptEnabled: false });
  const paths = `/ /signup /signin /confirm /reset /account /history /create /r/X /organise /t/X /t/X/report
    /play /puzzles /analysis`;
  for (const path of paths.split(/\s+/)) {
    const response = await page.goto(site.url + path);
    expect(response.headers()["content-security-policy"]).toContain("form-action 'none'");
    await expect(page.locator("form:not([method=dialog])")).toHaveCount(0);
  }
  await page.goto(`${site.url}/signin`);
  await field(page, "Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(field(page, "Password")).toHaveValue(PASSWORD);
  await expect(page).toHaveURL(`${site.url}/signin`);
});

test("a double tap on Create room makes one room, however slowly its page comes", async ({ site, visitor }) => {
  const host = await visitor(PHONE);
  await signIn(host, site.url, site.createAccount("Host"));
  await host.goto(`${site.url}/create`);
  let created = 0;
  host.on("request", (request) => request.method() === "POST" && (created += 1));
  // A navigation that is answered with 204 leaves the page in place, as one still on its way does.
  await host.route("**/r/*", (route) => route.fulfill({ status: 204 }), { times: 1 });

  const leaving = host.waitForRequest("**/r/*");
  await doubleTap(host, button(host, "Create room"), () => leaving);

  await expect(button(host, "Create room")).toBeDisabled();
  await host.goto(site.url);
  await expect(host.locator("#rooms li")).toHaveCount(1);
  expect(created).toBe(1);
  await link(host, "Play a friend").click();
  const arrived = () => expect(heading(host)).toHaveText("Invite a friend");
  expect(await doubleTap(host, button(host, "Create room"), arrived)).toBe(0);
});

test("a double tap on Start game plays no move, and one on Sign up opens no other page", async ({ site, visitor }) => {
  const page = await visitor({ ...PHONE, viewport: { width: 360, height: 760 } });
  await page.goto(`${site.url}/play`);
  await choose(page, "Two people");

  expect(await doubleTap(page, button(page, "Start game"), () => expect(turn(page)).toHaveText("X to move"))).toBe(0);
  await expectMarks(page, "");

  await page.goto(`${site.url}/signup`);
  for (const [name, text] of Object.entries({
    "Your name": "Host",
    "Email address": "host@example.org",
    Password: PASSWORD,
  })) {
    await field(page, name).fill(text);
  }
  const sent = () => expect(heading(page)).toHaveText("Find your link");
  expect(await doubleTap(page, button(page, "Sign up"), sent)).toBe(0);
  await sent();
});

test("a double tap on Play again asks once, and accepts once", async ({ table: { host, guest } }) => {
  await play([host, guest], "a1 a2 b1 b2 c1");
  const asked = () => expect(button(guest, "Never mind")).toBeEnabled();
  expect(await doubleTap(guest, button(guest, "Play again"), asked)).toBe(0);
  await button(host, "Yes, play again").click();
  await play([host, guest], "a1 a2 b1 b2 c1");
  await press(button(host, "Play again"));
  await expect(guest.locator("#detail")).toContainText("wants to play again");

  expect(await doubleTap(guest, button(guest, "Yes, play again"), () => expectMarks(guest, ""))).toBe(0);

  await expect(guest.getByRole("dialog")).toHaveCount(0);
});

test("two quick taps on a button that stays are two taps", async ({ site, visitor }) => {
  const page = await visitor(PHONE);
  await page.goto(`${site.url}/analysis#3x-a1-b2-c3`);
  await expectMarks(page, "a1 X, b2 O, c3 X");

  await doubleTap(page, button(page, "Back"));

  await expectMarks(page, "a1 X");
});

test("a password manager is told the address on sign-up, confirm, reset and change of password", async ({
  site,
  page,
}) => {
  const expectUserName = async (form) => {
    await expect(page.locator(`#${form} [autocomplete=username]`)).toHaveValue("host@example.org");
    await expect(page.locator(`#${form} [autocomplete$="-password"]`).first()).toBeAttached();
  };
  await page.goto(`${site.url}/signup`);
  await signUp(page);
  await expectUserName("sign-up");

  await page.goto(await site.link("confirm"));
  await expectUserName("confirm");
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Confirm").click();
  await expect(heading(page)).toHaveText("Play a friend");

  await page.goto(`${site.url}/account`);
  await expectUserName("change-password");
  await expectUserName("delete");

  await page.goto(`${site.url}/reset`);
  await field(page, "Email address").fill("host@example.org");
  await button(page, "Ask for a link").click();
  await page.goto(await site.link("reset"));
  await expectUserName("reset");
});

test("someone who signs up again is led out of the loop, in the words that a stranger gets", async ({
  site,
  visitor,
}) => {
  site.createAccount("Host");
  const seen = [];
  for (const email of ["host@example.org", "nobody@example.org"]) {
    const page = await visitor();
    const read = async () =>
      (await page.locator("[data-screen]:visible, .sheet:visible").innerText()).replaceAll(email, "");
    await page.goto(`${site.url}/signup`);
    await signUp(page, email, "a second password");
    const sent = await read();
    await page.goto(`${site.url}/signin`);
    await field(page, "Email address").fill(email);
    await field(page, "Password").fill("a second password");
    await button(page, "Sign in").click();
    await expect(page.getByText("no link will come: sign in with your earlier password")).toBeVisible();
    const refused = await read();
    await link(page, "Forgot your password?").click();
    await field(page, "Email address").fill(email);
    await button(page, "Ask for a link").click();
    await expect(page.getByText("Never confirmed your address?")).toBeVisible();
    seen.push([sent, refused, await read()]);
  }

  expect(seen[0]).toEqual(seen[1]);
  for (const words of seen[0]) expect(words).toContain("at most five mails an hour");
  expect(seen[0][0]).toContain("If the mail says that you have an account already");
  expect(site.log).toContain("the password that you just chose won't work");
});

test("a mistyped address is shown, and can be put right with the rest kept", async ({ site, page }) => {
  await page.goto(`${site.url}/signup`);
  await signUp(page, "host@exmaple.org");
  await expect(page.locator("#sent-to")).toContainText("host@exmaple.org");

  await button(page, "Wrong address?").click();
  await expect(field(page, "Email address")).toBeFocused();
  await field(page, "Email address").fill("host@example.org");
  await page.keyboard.press("Enter");

  await expect(page.locator("#sent-to")).toContainText("host@example.org");
});

test("Download says on the page that it is over the limit, or signed out", async ({ site, host }) => {
  await host.goto(`${site.url}/account`);
  await expect(button(host, "Download")).toBeVisible();
  const exportStatus = () => host.evaluate(async () => (await fetch("/api/v1/me/export")).status);
  await expect.poll(exportStatus, { intervals: [0] }).toBe(429);

  await button(host, "Download").click();
  await expect(host.locator("#export .outcome")).toHaveText(/^Too many tries. Wait \d+ \w+, and try again.$/);

  await host.context().clearCookies({ domain: HOST });
  await button(host, "Download").click();
  await expect(heading(host)).toHaveText("Sign in");
  await expect(host).toHaveURL(`${site.url}/signin?next=account`);
});

test("a destination is kept through a mailed link, and another site's is not followed", async ({
  site,
  host,
  visitor,
}) => {
  const [code, guest] = [await createRoom(host), await visitor()];
  await guest.goto(`${site.url}/signin?next=r/${code}`);
  await link(guest, "New here? Sign up").click();
  await signUp(guest, "guest@example.org");
  await guest.goto(await site.link("confirm"));
  await field(guest, "Password").fill(PASSWORD);
  await button(guest, "Confirm").click();
  await expect(guest).toHaveURL(`${site.url}/r/${code}`);
  await signOut(guest, site.url);

  await guest.goto(`${site.url}/signin?next=/elsewhere.example`);
  await field(guest, "Email address").fill("guest@example.org");
  await field(guest, "Password").fill(PASSWORD);
  await button(guest, "Sign in").click();
  await expect(guest).toHaveURL(`${site.url}/`);
});

test("a double press of Enter on Start game plays no move", async ({ site, page }) => {
  await page.goto(`${site.url}/play`);
  await choose(page, "Two people");
  await page.clock.setFixedTime(Date.now());

  await button(page, "Start game").press("Enter");
  await expect(turn(page)).toHaveText("X to move");
  for (const key of ["Enter", "ArrowRight", "Enter"]) await page.keyboard.press(key);

  await expectMarks(page, "b1 X");
});
