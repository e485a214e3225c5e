import {
  PASSWORD,
  button,
  choose,
  createRoom,
  expect,
  field,
  join,
  link,
  openPreferences,
  play,
  signIn,
  turn,
} from "./fixtures.js";

/** Visits every page, dialog and state, and calls `look` with the page that shows each and a name for it. */
export async function tour(site, host, guest, look) {
  const visit = async (page, path, name = path.slice(1)) => {
    await page.goto(site.url + path, { waitUntil: "networkidle" });
    await expect(page.getByText("Loading…").filter({ visible: true })).toHaveCount(0);
    await look(page, name);
  };
  await visit(guest, "/", "home");
  await button(guest, "Join").click();
  await guest.getByText("Menu", { exact: true }).click();
  await look(guest, "menu-and-error");
  await guest.keyboard.press("Escape");
  await openPreferences(guest);
  await look(guest, "preferences");
  for (const path of ["/signin", "/confirm", "/reset", "/learn", "/puzzles", "/signup"]) await visit(guest, path);
  for (const [name, text] of [
    ["Email address", "new@example.org"],
    ["Your name", "New"],
    ["Password", PASSWORD],
  ])
    await field(guest, name).fill(text);
  await button(guest, "Sign up").click();
  await expect(button(guest, "Confirm")).toBeVisible();
  await look(guest, "sent");
  await visit(guest, "/reset#token=a", "new-password");
  await visit(guest, "/analysis#5x-b2-b1", "analysis");
  await visit(guest, "/alden");
  await play([guest], "a1 c3 a3 b3");
  await look(guest, "alden-won");
  await visit(guest, "/play");
  await choose(guest, "4×");
  await button(guest, "Start game").click();
  await play([guest], "b2");
  await expect(turn(guest)).toHaveText("Your turn");
  await button(guest, "Hint").click();
  await expect(guest.getByRole("gridcell", { name: "hint" })).toBeVisible();
  await look(guest, "play-hint");

  await signIn(host, site.url, site.createAccount("Host"));
  await visit(host, "/create");
  const code = await createRoom(host, 5);
  await look(host, "waiting");
  await visit(guest, `/r/${code}`, "invitation");
  await join(guest, `${site.url}/r/${code}`);
  await play([host, guest], "b2 a1 c3 a2 d4");
  await look(guest, "playing");
  for (const [name, state] of [
    ["Resign", "question"],
    ["Move to another browser", "seat-link"],
  ]) {
    await button(guest, name).click();
    await expect(guest.getByRole("dialog")).toBeVisible();
    await look(guest, state);
    await guest.keyboard.press("Escape");
  }
  await play([guest, host], "a3 e5");
  await button(host, "Rematch").click();
  await expect(button(guest, "Accept rematch")).toBeVisible();
  await guest.evaluate(() => scrollTo(0, 0));
  await look(guest, "finished");
  await visit(guest, await link(guest, "Replay").getAttribute("href"), "replay");
  await visit(guest, "/", "home-with-rooms");
  await button(host, "Close room").click();
  await button(host.getByRole("dialog"), "Close room").click();
  await expect(link(host, "Join with a code")).toBeVisible();
  await look(host, "ended");
  await visit(host, "/account");
  await visit(guest, "/nothing");
}
