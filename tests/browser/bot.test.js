// examples/bot.py, run as a pupil would.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { enterBots } from "./bots.js";
import {
  button,
  createRoom,
  createTournament,
  expect,
  expectMarks,
  fromMore,
  play,
  press,
  pressAndAgree,
  test,
} from "./fixtures.js";

const SOURCE = readFileSync(new URL("../../examples/bot.py", import.meta.url), "utf8");

/** Gives its exit status and all that it printed. `choice` takes the place of its random one. */
async function runBot(site, code, choice = "random.choice(empty)", page = "") {
  writeFileSync(join(site.folder, "bot.py"), SOURCE.replace("random.choice(empty)", choice));
  const options = { cwd: site.folder, env: { PATH: process.env.PATH }, timeout: 100_000 };
  const bot = spawn("python3", ["bot.py", `http://127.0.0.1:${site.port}/${page}`, code, "Robo"], options);
  let output = "";
  for (const stream of [bot.stdout, bot.stderr]) stream.on("data", (text) => (output += text));
  const [status] = await once(bot, "close");
  return [status, output];
}

test("it plays round after round in a room, by the function that a pupil has edited", async ({ site, host }) => {
  const code = await createRoom(host);
  const underTheirs = 'next(s for s in empty if board.get(s[0] + "1") == "them" or s == "c3")';
  const bot = runBot(site, code.toLowerCase(), underTheirs);

  for (let round = 0; round < 2; round += 1) {
    await play([host], "a1 b1 c1");
    await expectMarks(host, "a1 X, b1 X, c1 X, a2 O, b2 O");
    await press(button(host, "Yes, play again"));
  }
  await expectMarks(host, "");
  await fromMore(host, "Close room");

  expect((await bot)[1]).toMatch(/^Joined the room.\nLost\nLost\n.*room.*\n$/);
});

test("it plays a tournament to the end", async ({ site, host }) => {
  const code = await createTournament(host);
  const [opponent] = await enterBots(site, code, ["Ada"]);
  const bot = runBot(site, code);
  await expect(host.locator(".state.ready")).toHaveCount(2);

  await button(host, "Start").click();
  await opponent.play();
  await opponent.play({ until: (room) => room.moves.length < 2 && pressAndAgree(host, "End now") });

  expect(await bot).toEqual([0, expect.stringMatching(/^Joined the tournament.\n((Won|Drew|Lost)\n){2}The tour/)]);
});

test("it says what is wrong with an address, with a code, and with a choice", async ({ site, host }) => {
  expect(await runBot(site, "222222", undefined, "t/222222")).toEqual([1, expect.stringMatching(/^That is not a/)]);
  expect(await runBot(site, "222222")).toEqual([1, expect.stringMatching(/^No room or tournament has that code/)]);

  const bot = runBot(site, await createRoom(host), '"a1"');
  await play([host], "a1");

  expect(await bot).toEqual([1, "Joined the room.\nchoose() returned 'a1', which is not an empty square.\n"]);
});
