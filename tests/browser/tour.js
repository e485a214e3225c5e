// Every page, dialog and state, in any language.

import { enterBots } from "./bots.js";
import { click, onScreen, play, shows, submit } from "./by-id.js";
import { PASSWORD, expect, openPreferences, press } from "./fixtures.js";
import { seedTerm } from "./term.js";

async function openFromMore(page, id, dialog) {
  await click(page, "open-more");
  await click(page, id);
  await shows(page, dialog);
}

/** Calls `look` with the page that shows each state, and a name for it. `only` is a part of the tour. */
export async function tour(site, host, guest, look, only = "") {
  const visit = async (page, path, ready, name = path.slice(1)) => {
    await page.goto(site.url + path);
    await shows(page, "#who[data-known=true]");
    if (ready) await shows(page, ready);
    if (name) await look(page, name);
  };
  if (!only) {
    await alone(guest, visit, look);
    await gettingIn(site, guest, visit, look);
  }
  await visit(host, "/signin", "", "");
  await submit(host, "sign-in", { email: site.createAccount("Ana"), password: PASSWORD });
  await host.waitForURL(`${site.url}/`);
  if (only !== "tournament") await together(site, host, guest, visit, look);
  if (only !== "room") await tournament(site, host, guest, visit, look);
}

async function alone(page, visit, look) {
  await visit(page, "/", ".board", "home");
  await submit(page, "join");
  if (await page.locator("#menu").isVisible()) await click(page, "menu");
  await look(page, "menu-and-error");
  await openPreferences(page);
  await look(page, "preferences");
  await visit(page, "/learn", "#opening-diagonal .board");
  await visit(page, "/puzzles", ".playable");
  await submit(page, "choices");
  await expect(page.locator("#title")).toContainText("1");
  await click(page, "hint");
  await shows(page, ".note.hint");
  await press(page.locator(".square:not([data-mark], :has(.hint))").last());
  await shows(page, "#turn.result");
  await look(page, "puzzle-failed");
  await visit(page, "/analysis#5x-b2-b1-c3-a1&at=2", "#advice", "analysis");
  await click(page, "advice");
  await shows(page, "#side");
  await look(page, "side-line");
  await visit(page, "/review#5x-c3-d2-d4-b2-d3-c2-c5-a2&as=x&vs=Bo", "#why", "see-why");
  await click(page, "try");
  await press(page.locator("[data-square=c2]"));
  await shows(page, "#practise");
  await look(page, "see-why-right");
  await visit(page, "/review#3x-b2-b1-b3&as=o&vs=Kim", "#why-next", "");
  await click(page, "why-next");
  await look(page, "see-why-deep");
  await visit(page, "/alden", ".playable");
  await play([page], "a1 c3 a3 b3");
  await look(page, "alden-won");
  await visit(page, "/progress", "#plot li");
  await visit(page, "/practice", ".playable");
  await visit(page, "/", "#welcome", "home-returning");
  await visit(page, "/play");
  await page.locator("[name=size][value='4']").check();
  await submit(page, "choices");
  await play([page], "b2");
  await shows(page, ".playable");
  await click(page, "hint");
  await shows(page, ".note.hint");
  await page.locator("[data-square=b2]").click();
  await look(page, "play-hint-and-refusal");
  await visit(page, "/about");
  await visit(page, "/offline");
  await visit(page, "/games/nothing", "#missing", "no-game");
  await visit(page, "/nothing");
}

async function gettingIn(site, page, visit, look) {
  const [email, password] = ["new@example.org", PASSWORD];
  await visit(page, "/signup?next=create", "#why", "signup");
  await submit(page, "sign-up", { email, name: "New", password });
  await onScreen(page, "sent");
  await look(page, "sent");
  await visit(page, "/signin");
  await submit(page, "sign-in", { email, password });
  await shows(page, "#resend");
  await look(page, "unconfirmed");
  await visit(page, (await site.link("confirm")).slice(site.url.length), "#user", "confirm");
  await visit(page, "/reset", "#forgot", "");
  await submit(page, "forgot", { email });
  await shows(page, "#asked");
  await look(page, "reset");
  await visit(page, "/reset#token=a", "#dead", "dead-link");
  await visit(page, "/reset", "#forgot", "");
  await submit(page, "forgot", { email: site.createAccount("Al") });
  await visit(page, (await site.link("reset")).slice(site.url.length), "#reset", "new-password");
}

async function together(site, host, guest, visit, look) {
  const create = async (size) => {
    await visit(host, "/create", "#create", size === 5 ? "create" : "");
    await host.locator(`[name=size][value='${size}']`).check();
    await host.locator("[name=starter][value=host]").check();
    if (size === 5) await host.locator("[name=move_seconds][value='300']").check();
    await submit(host, "create");
    await onScreen(host, "waiting");
    return new URL(host.url()).pathname;
  };
  const join = async (path, name, shot) => {
    await visit(guest, path, "#join", shot);
    await submit(guest, "join", { name });
    await onScreen(guest, "room-view");
  };
  await create(4);
  await join(await create(3), "Kim", "");
  await play([host, guest], "b2 a1");

  const room = await create(5);
  await look(host, "waiting");
  await join(room, "Bo", "invitation");
  await play([host, guest], "a1 b2 e5 c3 c1 d4 a5 e4 b1 c4 d1");
  for (const page of [host, guest]) await click(page, "again");
  await play([host, guest], "c2 b2 c3 b3 d3 c4");
  await shows(host, ".playable");
  await look(host, "playing");
  await click(guest, "open-more");
  await look(guest, "more");
  await guest.keyboard.press("Escape");
  for (const [id, dialog, name] of [
    ["resign", "#question", "question"],
    ["move-seat", "#link-dialog", "seat-link"],
  ]) {
    await openFromMore(guest, id, dialog);
    await look(guest, name);
    await guest.keyboard.press("Escape");
  }
  await play([host, guest], "b1 a2 e4");
  await shows(host, "#again");
  await press(guest.locator("#reactions [value=good_game]"));
  await shows(host, "#detail.offer");
  await look(host, "won");
  await click(host, "another");
  await look(host, "another-board");
  await submit(host, "offer");
  await shows(guest, "#accept");
  await expect(guest.locator("#detail")).toContainText("3×");
  await look(guest, "offered");
  await click(host, "again");
  await expect(guest.locator("#accept")).toBeHidden();
  await expect(guest.locator("#detail")).toContainText("Ana");
  await look(guest, "lost");

  const replay = await host.locator("#replay").getAttribute("href");
  await openFromMore(host, "remove", "#question");
  await click(host, "question-yes");
  await onScreen(guest, "gone");
  await look(guest, "removed");
  await click(guest, "gone-watch");
  await look(guest, "watching");
  await click(host, "close-empty");
  await click(host, "question-yes");
  await onScreen(host, "ended");
  await look(host, "ended");
  await visit(guest, replay, ".board .winning >> nth=0", "replay");
  await visit(host, "/", "#rooms .badge", "home-with-rooms");
  await visit(guest, "/history", "#not-you", "guest-history");
  await visit(host, "/history", "#games");
  await visit(host, "/account", "#rename");
  await visit(host, "/email", "#confirm");
}

async function tournament(site, host, guest, visit, look) {
  const project = async (ready, name) => {
    await host.goto(`${site.url}${path}/screen`);
    await shows(host, ready);
    await look(host, name);
  };
  await visit(host, "/organise", "#organise");
  await host.locator("[name=move_seconds][value='120']").check();
  await submit(host, "organise", { title: "Friday cup" });
  await onScreen(host, "organiser");
  const path = new URL(host.url()).pathname;
  await visit(guest, path, "#join", "tournament-join");
  await submit(guest, "join", { name: "Bo" });
  await onScreen(guest, "lobby");
  const names = ["Heron", "Maximiliana", "Lynx", "Otter", "Wren", "Kim", "Gecko"];
  const [opponent, ...bots] = await enterBots(site, path.slice(-6), names);
  await shows(guest, "#lobby-names li >> nth=7");
  await look(guest, "lobby");
  await click(guest, "change-name");
  await look(guest, "change-name");
  await click(guest, "close-own-name");
  await project("#names li >> nth=7", "projector-arrivals");

  await visit(host, path, "#organiser-players tr >> nth=7", "organiser");
  await press(host.locator("#organiser-players button").nth(1));
  await look(host, "organiser-player");
  await click(host, "close-player");
  await click(host, "start");
  const lost = opponent.play();
  await play([guest], "c3");
  await shows(guest, ".playable");
  await look(guest, "tournament-game");
  await click(guest, "open-more");
  await look(guest, "tournament-more");
  await click(guest, "break");
  await project("#boards figcaption >> nth=3", "projector-play");

  await visit(host, path, "#end", "");
  await openFromMore(guest, "resign", "#question");
  await click(guest, "question-yes");
  await shows(guest, "#room-place.new");
  await look(guest, "tournament-result");
  await lost;
  await visit(guest, path, "#pause.primary", "paused");
  await click(host, "pause-all");
  await shows(host, "#pause-all.primary");
  await look(host, "organiser-paused");
  await project("#paused", "projector-paused");
  await visit(host, path, "#end", "");
  await click(host, "end");
  await click(host, "question-yes");
  await expect(host.locator("#end")).toBeHidden();
  await Promise.all(bots.map((bot) => bot.play({ level: "easy" })));
  await shows(guest, "#end-games");
  await look(guest, "podium");
  await project("#podium", "projector-podium");

  await visit(host, `${path}/report`, "#lists", "");
  await press(host.locator("#players .opener").last());
  await host.evaluate(() => scrollTo(0, 0));
  await look(host, "report");
  await press(host.locator("#pitfalls button").first());
  await click(host, "reveal");
  await shows(host, "#lesson-answer");
  await look(host, "lesson");
  await click(host, "lesson-why");
  await shows(host, "#why");
  await look(host, "lesson-why");

  await visit(host, path, "#again", "");
  await press(host.locator("#end-players tr", { hasText: "Gecko" }).locator("button"));
  await click(host, "remove");
  await click(host, "question-yes");
  await click(host, "end-removed");
  await look(host, "removed-player");
  await click(host, "close-removed");
  await click(host, "again");
  await shows(host, "#start");
  await visit(guest, "/", "#join-next", "home-invited");
  await visit(guest, path, "#join-next", "podium-invited");
  await visit(guest, new URL(host.url()).pathname, "#greeting", "welcome-back");

  const pupils = ["Noah", "Uma", "Sam B", "Priya", "Hassan", "Maximiliana"];
  const [first] = seedTerm(site, "ana@example.org", { names: pupils, sizes: [3, 3, 3, 3], rounds: 2 });
  await visit(host, `/t/${first.code}/report#series`, "#series-table", "series");
}
