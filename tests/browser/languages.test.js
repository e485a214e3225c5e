import { click, onScreen, play, shows, submit } from "./by-id.js";
import { CATALOGUES } from "./catalogues.js";
import {
  DESKTOP,
  PASSWORD,
  PHONE,
  banner,
  button,
  createRoom,
  expect,
  heading,
  openPreferences,
  said,
  signIn,
  test,
  turn,
} from "./fixtures.js";

const { ar, de, en, es } = CATALOGUES;

const filled = (message, values) => message.replace(/{{(\w+)}}/g, (_, name) => values[name]);
const withoutMarks = (text) => text.replace(/[\u2066-\u2069]/g, "");
const chooseInFooter = (page, name) => button(page.getByRole("contentinfo"), name).click();

/** An element's characters as the eye meets them, from the left. */
const fromTheLeft = (locator) =>
  locator.evaluate((element) => {
    const [walker, characters] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) {
      for (const { 0: character, index } of walker.currentNode.data.matchAll(/\S/g)) {
        const range = new Range();
        range.setStart(walker.currentNode, index);
        range.setEnd(walker.currentNode, index + 1);
        characters.push({ character, left: range.getBoundingClientRect().left });
      }
    }
    return characters
      .sort((one, other) => one.left - other.left)
      .map(({ character }) => character)
      .join("");
  });

async function sit(guest, invitation, name) {
  await guest.goto(invitation);
  await submit(guest, "join", { name });
  await onScreen(guest, "room-view");
}

test("two players in one room each read, and hear, their own language", async ({ site, host, visitor }) => {
  const [code, guest] = [await createRoom(host), await visitor({ ...PHONE, locale: "ar-EG" })];
  await chooseInFooter(host, "Español");
  await expect(heading(host)).toHaveText(es["invite.title"]);
  await sit(guest, `${site.url}/r/${code}`, "Guest");

  await expect(turn(host)).toHaveText(es["turn.yours"]);
  await play([host], "a1");
  await expect(turn(guest)).toHaveText(ar["turn.yours"]);
  await guest.locator("#board [data-square=a1]").tap();
  await expect(banner(guest)).toHaveText(ar["error.square_taken"]);
  await guest.locator("#reactions [value=hi]").tap();
  await expect.poll(async () => withoutMarks(`${await said(host)}`)).toContain(es["reaction.hi"].replace(/^\S+ /, ""));
  await play([guest, host], "a2 b1 b2 c1");

  await expect(turn(host)).toHaveText(es["result.you_win"]);
  await expect(guest.locator("#detail")).toHaveText(ar["result.three"]);
  const player = filled(ar["say.player"], { name: "Host", mark: "X" });
  expect(withoutMarks(`${await said(guest)}`)).toContain(filled(ar["say.played"], { name: player, square: "c1" }));
});

test("in Arabic the page runs from the right, but not the board, its keys, the code, the score or the clock", async ({
  site,
  host,
  visitor,
}) => {
  const [code, guest] = [await createRoom(host, 3, "30 s"), await visitor({ ...DESKTOP, locale: "ar" })];
  await chooseInFooter(host, "العربية");
  await expect(heading(host)).toHaveText(ar["invite.title"]);
  expect(await fromTheLeft(host.locator("#code"))).toBe(code);
  expect(await fromTheLeft(host.locator("#where [translate=no]"))).toBe(new URL(site.url).host);
  await sit(guest, `${site.url}/r/${code}`, "علي");
  const box = (selector) => guest.locator(selector).boundingBox();

  expect((await box(".brand")).x).toBeGreaterThan((await box("#who")).x);
  const [a1, c1, a3] = await Promise.all(["a1", "c1", "a3"].map((name) => box(`#board [data-square=${name}]`)));
  expect([a1.x < c1.x, a1.y < a3.y]).toEqual([true, true]);
  await guest.locator("#board [data-square=a1]").press("ArrowRight");
  await expect(guest.locator("#board [data-square=b1]")).toBeFocused();
  await expect(guest.locator("#seconds")).toHaveText("0:30");
  expect(await fromTheLeft(guest.locator("#seconds"))).toBe("0:30");

  await play([host, guest], "a1 a2 b1 b2 c1");

  await expect(guest.locator("#score-x")).toHaveText("1");
  expect(await fromTheLeft(guest.locator(".tally > span"))).toBe("1–0");
  expect((await box("#side-x")).x).toBeLessThan((await box("#side-o")).x);
  await host.goto(site.url);
  await shows(host, "#rooms a");
  expect(await fromTheLeft(host.locator("#rooms [translate=no]", { hasText: "–" }))).toBe("1–0");
});

test("a choice of language outlasts the browser's own, a reload and Back", async ({ site, visitor }) => {
  const page = await visitor({ ...PHONE, locale: "de-AT" });
  await page.goto(`${site.url}/learn`);
  await expect(heading(page)).toHaveText(de["learn.title"]);
  await page.evaluate(() => location.assign("signin"));
  await expect(heading(page)).toHaveText(de["signin.title"]);

  await openPreferences(page);
  await button(page.getByRole("dialog"), "English").tap();

  await expect(heading(page)).toHaveText(en["signin.title"]);
  await expect(button(page, "English")).toHaveAttribute("aria-current", "true");
  await page.goBack({ waitUntil: "commit" });
  await expect(heading(page)).toHaveText(en["learn.title"]);
});

test("a language that cannot be chosen says why", async ({ site, page }) => {
  await page.goto(`${site.url}/signin`);
  for (const [answer, words] of [
    [(route) => route.abort(), en["error.offline"]],
    [(route) => route.fulfill({ status: 204 }), en["error.cookies_blocked"]],
  ]) {
    await page.route("**/v1/language", answer, { times: 1 });
    await chooseInFooter(page, "Deutsch");
    await expect(banner(page)).toHaveText(words);
  }
});

test("mail, errors and a tournament's names follow the page, not the browser", async ({ site, page, visitor }) => {
  await page.goto(`${site.url}/signup`);
  await chooseInFooter(page, "Deutsch");
  await expect(heading(page)).toHaveText(de["signup.title"]);

  await submit(page, "sign-up", { name: "New", email: "new", password: PASSWORD });
  await expect(page.locator("#sign-up .error").filter({ hasText: /./ })).toHaveText(de["error.email_malformed"]);
  await submit(page, "sign-up", { email: "new@example.org" });
  await expect.poll(() => site.log).toContain(filled(de["mail.confirm.subject"], { site: "Noughts" }));

  const [organiser, player] = [await visitor(), await visitor(PHONE)];
  await signIn(organiser, site.url, site.createAccount("Host"));
  await organiser.goto(`${site.url}/organise`);
  await chooseInFooter(organiser, "Español");
  await expect(heading(organiser)).toHaveText(es["organise.title"]);
  await organiser.locator("[name=names][value=generated]").check();
  await submit(organiser, "organise");
  await onScreen(organiser, "organiser");
  await player.goto(organiser.url());
  await submit(player, "join");
  await onScreen(player, "lobby");
  expect(es["names.animals"].split(", ")).toContain(await heading(player).locator("[translate=no]").textContent());
});

test("a number takes its own plural form in Arabic", async ({ site, visitor }) => {
  const page = await visitor({ ...DESKTOP, locale: "ar" });
  await page.goto(`${site.url}/play`);
  await page.locator("[name=players][value=two]").check();
  await submit(page, "choices");

  for (const [count, form] of ["zero", "one", "two", "few"].entries()) {
    if (count > 1) await click(page, "again");
    if (count > 0) await play([page], "a1 a2 b1 b2 c1");
    await expect(page.locator("#wins-x")).toHaveText(filled(ar[`score.wins_${form}`], { count }));
  }
});
