import {
  PHONE,
  button,
  createRoom,
  expect,
  field,
  fromMore,
  join,
  play,
  said,
  signIn,
  square,
  test,
  turn,
} from "./fixtures.js";
import { scan } from "./qr.js";

test("the waiting room gives the code, a QR code and the link, and stays the host's in another tab", async ({
  site,
  host,
}) => {
  const code = await createRoom(host);
  const tab = await host.context().newPage();
  await tab.goto(`${site.url}/r/${code}`);

  await expect(tab.getByRole("img", { name: `Code: ${[...code].join(", ")}` })).toBeVisible();
  await expect(field(tab, "Invitation link")).toHaveValue(`${site.url}/r/${code}`);
  await expect(tab.getByText(`Ask them to go to ${site.url.slice(7)} and type this code:`)).toBeVisible();
  await expect(tab.getByText("open the link in a private window")).toBeVisible();
  await expect(tab.getByText("Only this computer")).toBeHidden();
  await expect.poll(() => scan(tab.getByAltText("QR code"))).toBe(`${site.url}/r/${code}`);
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
  await field(host, "Got a code?").press("Control+V");
  await expect(field(host, "Got a code?")).toHaveValue(`${site.url}/r/${code}`);
});

test("on localhost, Share gets the link and the page says that only this computer can open it", async ({
  site,
  page,
}) => {
  await page.addInitScript(() => (navigator.share = async (data) => (window.shared = data)));
  await signIn(page, `http://localhost:${site.port}`, site.createAccount("Host"));
  const code = await createRoom(page);

  await button(page, "Share").click();

  const text = expect.stringContaining(`go to localhost:${site.port} and type the code ${code}`);
  expect(await page.evaluate(() => window.shared)).toEqual({ url: page.url(), text });
  await expect(page.getByText("Only this computer can open this link")).toBeVisible();
});

test("of two guests at the join form one sits, and the other is offered watching", async ({ site, host, visitor }) => {
  const [invitation, late] = [`${site.url}/r/${await createRoom(host)}`, await visitor(PHONE)];
  await late.goto(invitation);
  await field(late, "Your name").fill("Guest");
  await join(await visitor(PHONE), invitation);

  await button(late, "Join").click();

  await expect(late.locator("#join")).toContainText("Someone else just took the seat");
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
  await expect(guest.locator("#join")).toContainText("can’t reach the site");
  await expect(turn(host)).toHaveText("Your turn");

  await button(guest, "Join").click();

  await play([host, guest], "b2 a1");
});

test("a guest's other browser watches, until a seat link moves the seat there", async ({ site, table, visitor }) => {
  const { host, guest, code } = table;
  const usual = await visitor(PHONE);
  await usual.goto(`${site.url}/r/${code}`);
  await usual.getByText("Were you the guest, in another browser?").click();
  await expect(usual.getByText(/get a seat link.*ask the host for one/)).toBeVisible();

  await fromMore(guest, "Move to another browser", { asks: false });
  await expect(field(guest, "Link")).toHaveValue(/#seat=/);
  await usual.goto(await field(guest, "Link").inputValue());
  await button(usual, "Take my seat").click();

  await play([host, usual], "b2 a1");
  await expect(guest.locator("#detail")).toHaveText(
    "A seat link has moved your seat to another browser, so you’re watching.",
  );
});

test("names stay text, keep to themselves, and are told apart by mark", async ({ site, host, visitor }) => {
  for (const name of ["<b>Al</b>", "ضيف", "Host"]) {
    const guest = await visitor(PHONE);
    await join(guest, `${site.url}/r/${await createRoom(host)}`, name);
    await play([host], "b2");
    await expect(host.locator(".score bdi[translate=no]")).toHaveText(["Host", name]);
    await expect(turn(host)).toHaveText(`${name}’s turn`);
    await expect(turn(host).locator("bdi")).toHaveText(name);
    await expect(turn(host).locator("svg.ink-o")).toBeVisible();
    expect((await said(host)).join()).toContain(`${name} (O) to move.`);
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
    await button(page, "More").press("Enter");
    await button(page, name).press("Enter");
    await expect(button(page.getByRole("dialog"), "Cancel")).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(button(page, "More")).toBeFocused();
  }
  await play([host, guest], "b2 a1");
});
