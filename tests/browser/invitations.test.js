import { createRequire } from "node:module";
import {
  PHONE,
  button,
  createRoom,
  expect,
  field,
  heading,
  join,
  link,
  play,
  said,
  setHidden,
  signIn,
  square,
  test,
  turn,
} from "./fixtures.js";

test("the waiting room gives the code, a QR code and the link, and stays the host's in another tab", async ({
  site,
  host,
}) => {
  const code = await createRoom(host);
  const tab = await host.context().newPage();
  await tab.goto(`${site.url}/r/${code}`);

  await expect(tab.getByRole("img", { name: `Room code: ${[...code].join(", ")}` })).toBeVisible();
  await expect(field(tab, "Invitation link")).toHaveValue(`${site.url}/r/${code}`);
  await expect(tab.getByText("open the link in a private window")).toBeVisible();
  await expect(tab.getByText("Only this computer")).toBeHidden();
  const pixels = await tab.getByAltText("QR code").evaluate(async (image) => {
    await image.decode();
    const canvas = new OffscreenCanvas(200, 200).getContext("2d");
    canvas.drawImage(image, 0, 0, 200, 200);
    return [...canvas.getImageData(0, 0, 200, 200).data];
  });
  expect(createRequire(import.meta.url)("jsqr")(Uint8ClampedArray.from(pixels), 200, 200).data).toBe(
    `${site.url}/r/${code}`,
  );
});

test("on plain http, Copy falls back and says Copied only when it was", async ({ site, host }) => {
  const code = await createRoom(host);
  expect(await host.evaluate(() => [navigator.clipboard, navigator.share])).toEqual([undefined, undefined]);
  await expect(button(host, "Share")).toBeHidden();

  await button(host, "Copy link").click();
  await expect(host.locator("#copied")).toHaveText("Copied.");
  await host.evaluate(() => (document.execCommand = () => false));
  await button(host, "Copy link").click();
  await expect(host.locator("#copied")).toHaveText("The link is selected. Copy it from there.");

  await host.goto(site.url);
  await field(host, "Code or link").press("Control+V");
  await expect(field(host, "Code or link")).toHaveValue(`${site.url}/r/${code}`);
});

test("on localhost, Share gets the link and the page says that only this computer can open it", async ({
  site,
  page,
}) => {
  await page.addInitScript(() => (navigator.share = async (data) => (window.sharedUrl = data.url)));
  await signIn(page, `http://localhost:${site.port}`, site.createAccount("Host"));
  await createRoom(page);

  await button(page, "Share").click();

  expect(await page.evaluate(() => window.sharedUrl)).toBe(page.url());
  await expect(page.getByText("Only this computer can open this link")).toBeVisible();
});

test("a loose code and a whole link both join, and each refusal has its own words", async ({ site, host, visitor }) => {
  const [first, second] = [await createRoom(host), await createRoom(host)];
  const enter = async (page, text) => {
    await page.goto(site.url);
    await field(page, "Code or link").fill(text);
    await field(page, "Your name").fill("Guest");
    await button(page, "Join").click();
  };
  const [guest, late] = [await visitor(PHONE), await visitor(PHONE)];
  for (const text of [
    `${first.slice(0, 3)} ${first.slice(3)}`.toLowerCase(),
    `Join my game: ${site.url}/r/${second}.`,
  ]) {
    await enter(guest, text);
    await expect(button(guest, "Leave")).toBeVisible();
  }

  await button(host, "Close room").click();
  await button(host.getByRole("dialog"), "Close room").click();
  await expect(heading(guest)).toHaveText("This room has ended");
  for (const [code, words] of [
    ["222222", "No room has that code"],
    [second, "has closed"],
    [first, "Both seats are taken"],
  ]) {
    await enter(late, code);
    await expect(late.locator(".outcome")).toContainText(words);
  }
  await link(late, "Watch the game").click();
  await expect(late.locator("#facts")).toContainText("1 watching");
});

test("of two guests at the door one sits, and the other is offered watching", async ({ site, host, visitor }) => {
  const [invitation, late] = [`${site.url}/r/${await createRoom(host)}`, await visitor(PHONE)];
  await late.goto(invitation);
  await field(late, "Your name").fill("Guest");
  await join(await visitor(PHONE), invitation);

  await button(late, "Join").click();

  await expect(late.locator("#join")).toContainText("Both seats are taken");
  await button(late, "Just watch").click();
  await play([host], "b2");
  await expect(square(late, "b2")).toHaveAccessibleName("b2, X, last move");
});

test("a join whose reply is lost can be pressed again", async ({ site, host, visitor }) => {
  const [code, guest] = [await createRoom(host), await visitor(PHONE)];
  await guest.goto(`${site.url}/r/${code}`);
  await guest.route(
    "**/join",
    async (route) => {
      const [url, headers] = [
        `http://127.0.0.1:${site.port}/api/v1/rooms/${code}/join`,
        await route.request().allHeaders(),
      ];
      await fetch(url, { method: "POST", headers: { cookie: headers.cookie }, body: route.request().postData() });
      await route.abort();
    },
    { times: 1 },
  );
  await field(guest, "Your name").fill("Guest");
  await button(guest, "Join").click();
  await expect(guest.locator("#join")).toContainText("cannot be reached");
  await expect(turn(host)).toHaveText("Your turn");

  await button(guest, "Join").click();

  await play([host, guest], "b2 a1");
});

test("a guest's other browser watches, until a seat link moves the seat there", async ({ site, table, visitor }) => {
  const { host, guest, code } = table;
  const usual = await visitor(PHONE);
  await usual.goto(`${site.url}/r/${code}`);
  await expect(usual.getByText(/get a seat link.*ask the host to free the seat/)).toBeVisible();

  await button(guest, "Move to another browser").click();
  await expect(field(guest, "Seat link")).toHaveValue(/#seat=/);
  await usual.goto(await field(guest, "Seat link").inputValue());
  await button(usual, "Take my seat").click();

  await play([host, usual], "b2 a1");
  await expect(guest.getByText("so you are watching")).toBeVisible();
});

test("names stay text, keep to themselves, and are told apart by mark", async ({ site, host, visitor }) => {
  for (const name of ["<b>Al</b>", "ضيف", "Host"]) {
    const guest = await visitor(PHONE);
    await join(guest, `${site.url}/r/${await createRoom(host)}`, name);
    await play([host], "b2");
    await expect(host.locator("#players bdi")).toHaveText(["Host", name]);
    await expect(turn(host)).toHaveText(`\u2068${name}\u2069 (O) to move`);
  }
});

test("Resign, Leave, Remove and Close ask first, and Escape gives the focus back", async ({
  table: { host, guest },
}) => {
  for (const [page, name] of [
    [host, "Resign"],
    [guest, "Leave"],
    [host, "Remove guest"],
    [host, "Close room"],
  ]) {
    await button(page, name).press("Enter");
    await expect(button(page.getByRole("dialog"), "Cancel")).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(button(page, name)).toBeFocused();
  }
  await play([host, guest], "b2 a1");

  await button(guest, "Leave").click();
  await button(guest.getByRole("dialog"), "Leave").click();
  await expect(heading(host)).toHaveText("Invite a friend");
  await expect(field(guest, "Your name")).toHaveValue("Guest");
});

test("a guest's first visit to a room transfers at most 60 KiB", async ({ host, network, visitor }) => {
  const guest = await visitor(PHONE);
  await join(guest, `${network.url}/r/${await createRoom(host)}`);
  await expect(guest.locator("#connection")).toHaveText("Connected");
  await guest.waitForLoadState("networkidle");

  console.log(`a guest's first visit: ${(network.bytesToClient / 1024).toFixed(1)} KiB`);
  expect(network.bytesToClient).toBeLessThanOrEqual(60 * 1024);
});

test("losing a seat is explained, and taking one is announced", async ({
  site,
  table: { host, guest, code },
  visitor,
}) => {
  const next = await visitor(PHONE);
  await next.goto(`${site.url}/r/${code}`);
  await button(host, "Remove guest").click();
  await button(host.getByRole("dialog"), "Remove").click();
  await expect(guest.locator("#unseated")).toHaveText(/You no longer have the seat/);

  await button(next, "Take the free seat").click();
  await field(next, "Your name").fill("Next");
  await button(next, "Join").click();
  await expect.poll(() => said(next)).toContain("You play O. Host (X) to move.");
  await expect(square(next, "a1")).toBeFocused();

  const tab = await host.context().newPage();
  await tab.goto(`${site.url}/account`);
  await button(tab, "Sign out").click();
  await expect(host.locator("#unseated")).toContainText("You are signed out");
  await signIn(tab, site.url, "host@example.org");
  await setHidden(host, false);
  await play([host, next], "b2 a1");
});
