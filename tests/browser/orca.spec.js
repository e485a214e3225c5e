// What a guest hears from a real screen reader. `npm run orca` runs it; CI does not.

import { enterBots } from "./bots.js";
import { button, createRoom, createTournament, expect, play, press, test as base, turn } from "./fixtures.js";
import { Orca } from "./orca.js";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern to find what a fixture needs.
  async orca({}, use) {
    const orca = new Orca();
    await use(await orca.start());
    console.log((await orca.speech()).join("\n"));
    await orca.stop();
  },
});

/** Fails unless each phrase was spoken, in this order. */
function expectSpoken(speech, phrases) {
  let rest = speech.join(" ");
  for (const phrase of phrases) {
    expect(rest).toContain(phrase);
    rest = rest.slice(rest.indexOf(phrase) + phrase.length);
  }
}

test("a guest joins, and wins a round against the clock", async ({ site, host, orca }) => {
  await orca.open(`${site.url}/r/${await createRoom(host, 3, "30 s")}`);
  await orca.press("Tab", "B", "o", "Return");
  await play([host], "a1");
  await orca.listen();
  await orca.press("Home", "Up", "Return", "Down", "Return");
  await play([host], "b1");
  await expect(orca.page.getByRole("status")).toContainText("seconds left", { timeout: 30_000 });
  await orca.press("Right", "space");
  await play([host], "c3");
  await orca.listen();
  await orca.press("6");
  await expect(turn(orca.page)).toHaveText("You win!");
  await press(button(host, "Play again"));

  const speech = await orca.speech();
  expectSpoken(speech, [
    "Host invites you to play",
    "Your name entry",
    "table with 3 rows 3 columns",
    "You play O. Host (X) to move.",
    "Host (X) played a1. Your turn.",
    "That square’s taken.",
    "a2, empty.",
    "You played a2. Host (X) to move.",
    "Host (X) played b1. Your turn.",
    "10 seconds left.",
    "You played b2.",
    "You played c2. You win with a2, b2, c2.",
    "Host (X) wants to play again.",
  ]);
  expect(speech.filter((words) => /second|\d:\d\d/.test(words))).toEqual(["10 seconds left."]);
});

test("a player joins a tournament, is paired, and hears the result and their rank", async ({ site, host, orca }) => {
  const code = await createTournament(host, ["3×", "30 s", "5 min"]);
  await orca.open(`${site.url}/t/${code}`);
  await orca.press("Tab", "B", "o", "Return");
  const [bot] = await enterBots(site, code, ["Heron"]);
  await press(button(host, "Start"));
  const game = bot.play({ level: "perfect", thinkMs: 4000 });
  for (const key of ["1", "2", "4"]) {
    await expect(turn(orca.page)).toHaveText("Your turn");
    await orca.listen();
    await orca.press(key);
  }
  await game;
  await orca.listen();

  expectSpoken(await orca.speech(), [
    "Friday cup heading",
    "Your name entry",
    "You’re in, as Bo.",
    "The tournament has started.",
    "New game, against Heron. You play X. Your turn.",
    "You played a1. Heron (O) to move.",
    "Heron (O) played b2. Your turn.",
    "You played b1.",
    "You played a2.",
    "Heron (O) wins with c1, b2, a3.",
    "Rank 2 of 2, with 0 points.",
  ]);
});
