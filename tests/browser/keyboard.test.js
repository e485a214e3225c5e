// The site as someone with a keyboard and a screen reader meets it.

import { PASSWORD, button, expect, expectMarks, heading, link, play, said, square, test, turn } from "./fixtures.js";
import { fill, move, use } from "./keyboard.js";

test("sign up, confirm, create, join, play 5×5, rematch and review, by keyboard alone", async ({
  site,
  page: host,
  visitor,
}) => {
  await host.goto(site.url);
  await use(host, link(host, "Play a friend"));
  await expect(heading(host)).toHaveText("Sign up");
  await host.waitForLoadState();
  await fill(host, { "Your name": "Host", "Email address": "host@example.org", Password: PASSWORD });
  await fill(host, { "Or paste the link here": await site.link("confirm") });
  await host.waitForURL("**/create");
  await use(host, host.getByRole("radio", { name: "3×3" }), "ArrowLeft");
  await use(host, button(host, "Create room"));
  await expect(heading(host)).toHaveText("Invite a friend");

  const guest = await visitor();
  await guest.goto(site.url);
  await fill(guest, { "Got a code?": await host.locator("#code").textContent() });
  await fill(guest, { "Your name": "Guest" });
  for (const [ply, name] of "b2 a1 c3 a2 d4 a3 e5".split(" ").entries()) await move(ply % 2 ? guest : host, name);

  await use(guest, button(guest, "Play again"));
  const [review] = await Promise.all([host.waitForEvent("popup"), use(host, link(host, "See why"))]);
  await use(review, review.getByRole("button", { name: "O a1" }));
  await expect(review.locator("#why")).toHaveText(/^If X plays .. next, O can’t stop X getting a line.$/);
  await use(host, button(host, "Yes, play again"));
  await move(guest, "c3");
  await expectMarks(host, "c3 O");
});

test("moves, a result and a rematch request in quick turn are each announced once, in order", async ({
  table: { host, guest },
}) => {
  await play([host, guest], "a1 a2 b1 b2");
  await expect(turn(host)).toHaveText("Your turn");
  const earlier = (await said(host)).length;

  await square(host, "a1").click();
  await play([host, guest], "c3 c2");
  await button(guest, "Play again").click();

  await expect(host.getByRole("status")).toHaveCount(1);
  await expect
    .poll(async () => (await said(host)).slice(earlier).join(" "))
    .toBe(
      "That square’s taken. You played c3. Guest (O) to move. Guest (O) played c2. Guest (O) wins with a2, b2, c2. Guest (O) wants to play again.",
    );
});

test("the focus stays on its square through a reply, a reconnection and the end", async ({
  table: { host, guest },
  network,
}) => {
  await play([host, guest, host], "a1 a2 b1");
  await move(guest, "b2");

  network.setDown(true);
  await expect(guest.locator("#trouble")).toContainText("Not connected");
  await play([host], "c1");
  network.setDown(false);
  await expect(turn(guest)).toContainText("wins");

  await expect(square(guest, "b2")).toBeFocused();
  for (const [key, name] of [
    ["ArrowUp", "b1, X, winning line"],
    ["End", "c1, X, last move, winning line"],
    ["ArrowRight", /^c1/],
    ["Home", /^a1/],
  ]) {
    await guest.keyboard.press(key);
    await expect(guest.locator(":focus")).toHaveAccessibleName(name);
  }
  await guest.keyboard.press("Tab");
  await expect(button(guest, "Play again")).toBeFocused();
  await expect(guest.getByText("3 by 3 board. X has a1, b1, c1. O has a2, b2.")).toBeAttached();
});
