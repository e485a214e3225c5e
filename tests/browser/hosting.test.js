// Who can reach a new site, and what its host is told about inviting another device.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { composeConfig } from "./compose.js";
import {
  PHONE,
  button,
  createRoom,
  createTournament,
  expect,
  field,
  fromMore,
  join,
  joinTournament,
  link,
  play,
  signIn,
  test,
  turn,
} from "./fixtures.js";
import { scan } from "./qr.js";

test("Compose publishes the app on loopback alone, until one setting says otherwise", ({ site }) => {
  const published = (...lines) => {
    const { app, db } = composeConfig(site.folder, ...lines).services;
    return [app.ports.map((port) => `${port.host_ip}:${port.published}`), app.environment.NOUGHTS_PUBLISHED, db.ports];
  };

  expect(published()).toEqual([["127.0.0.1:8080"], "127.0.0.1:8080", undefined]);
  expect(published("COMPOSE_PROFILES=https")).toEqual(published());
  expect(published("NOUGHTS_LISTEN=192.168.1.20:9000")).toEqual([
    ["192.168.1.20:9000"],
    "192.168.1.20:9000",
    undefined,
  ]);
});

test("the upgrade step keeps the database's volume in a folder of another name", ({ site }) => {
  const configIn = (folder, ...lines) => composeConfig(joinPath(site.folder, folder), ...lines);
  const old = configIn("noughts-0.1.0");

  expect(configIn("noughts-0.2.0").volumes).not.toEqual(old.volumes);
  expect(configIn("noughts-0.2.0", `COMPOSE_PROJECT_NAME=${old.name}`).volumes).toEqual(old.volumes);
});

test("a server that listens on the network prints its address there", async ({ site }) => {
  await site.stop();
  const network = "ip link set lo up && ip address add 10.9.8.7/24 dev lo && ip route add default dev lo src 10.9.8.7";
  const isolated = ["--map-root-user", "--net", "sh", "-c", `${network} && exec "$0"`, site.binary];
  const env = { PATH: `${process.env.PATH}:/usr/sbin`, NOUGHTS_LISTEN: "0.0.0.0:8080" };
  site.process = spawn("unshare", isolated, { cwd: site.folder, env });
  site.process.stdout.on("data", (text) => (site.log += text));

  await expect.poll(() => site.log).toContain("Other devices can connect at http://10.9.8.7:8080 ");
});

test("on localhost, every invitation has the computer's address on the network", async ({ site, page, visitor }) => {
  await site.restart({ NOUGHTS_PUBLISHED: "192.168.1.20:9000" });
  await signIn(page, `http://localhost:${site.port}`, site.createAccount("Host"));

  const code = await createRoom(page);

  const invitation = `http://192.168.1.20:9000/r/${code}`;
  await expect(field(page, "Invitation link")).toHaveValue(invitation);
  await expect.poll(() => scan(page.getByAltText("QR code"))).toBe(invitation);
  await expect(page.locator("#where")).toContainText("192.168.1.20:9000");
  await expect(page.locator("#local-only")).toBeHidden();

  await join(await visitor(PHONE), `${site.url}/r/${code}`);
  await expect(turn(page)).toHaveText("Your turn");
  const answer = await page.request.post(`http://localhost:${site.port}/api/v1/rooms/${code}/seat-link`);
  expect((await answer.json()).url).toContain(`${invitation}#seat=`);
});

test("a host who has come by a name keeps that name in invitations", async ({ site, page }) => {
  await site.restart({ NOUGHTS_PUBLISHED: "192.168.1.20:9000" });
  await signIn(page, site.url, site.createAccount("Host"));

  const code = await createRoom(page);

  await expect(field(page, "Invitation link")).toHaveValue(`${site.url}/r/${code}`);
  await expect.poll(() => scan(page.getByAltText("QR code"))).toBe(`${site.url}/r/${code}`);
});

test("until other devices can follow an invitation, the page says what to do", async ({ site, page }) => {
  await signIn(page, `http://localhost:${site.port}`, site.createAccount("Host"));
  await createRoom(page);
  await expect(page.locator("#local-only code")).toHaveText(`NOUGHTS_LISTEN=0.0.0.0:${site.port}`);

  await site.restart({ NOUGHTS_PUBLISHED: "192.168.1.20:9000" });
  await expect(page.locator("#where")).toContainText("192.168.1.20:9000");

  // A container cannot find out its host's address.
  await site.restart({ NOUGHTS_PUBLISHED: "0.0.0.0:9000" });

  await expect(page.locator("#local-only")).toContainText("open the site by this computer’s address on the network");
});

test("every spelling of this computer's own address counts as local", async ({ site, page }) => {
  const local = ["localhost", "site.localhost", "127.0.0.1", "127.1.2.3", "0.0.0.0", "[::1]", "[::]"];
  const hosts = [...local, "192.168.1.20", "[fd00::1]", "localhost.example.org", "127.example.org"];
  await page.goto(site.url);
  const dom = await page.locator("link[href$='lib/dom.js']").getAttribute("href");

  const found = await page.evaluate(
    async ([path, all]) => {
      const { isLocal } = await import(path);
      return all.filter((host) => isLocal(`http://${host}:8080/`));
    },
    [dom, hosts],
  );

  expect(found).toEqual(local);
});

test("a guest needs only the paths that the guide lists", async ({ site, host, visitor }) => {
  const guide = readFileSync(new URL("../../docs/hosting.md", import.meta.url), "utf8");
  const listed = guide.split("## A login in front")[1].split("```")[1].match(/\/\S*/g);
  const isListed = (path) =>
    listed.some((each) => path === each || (each.endsWith("*") && path.startsWith(each.slice(0, -1))));
  const [guest, paths] = [await visitor(PHONE), new Set()];
  guest.context().on("request", (request) => paths.add(new URL(request.url()).pathname));
  guest.on("websocket", (socket) => paths.add(new URL(socket.url()).pathname));

  const code = await createRoom(host);
  await guest.goto(site.url);
  await field(guest, "Got a code?").fill(code);
  await field(guest, "Got a code?").press("Enter");
  await field(guest, "Your name").fill("Guest");
  await button(guest, "Join").click();
  await play([host, guest], "a1 a2 b1 b2 c1");
  await fromMore(guest, "Move to another browser", { asks: false });
  await expect(field(guest, "Link")).toHaveValue(/#seat=/);
  await guest.keyboard.press("Escape");
  await button(guest, "More").click();
  await link(guest, "Replay").click();
  await link(guest, "See why").click();
  await expect(guest.locator("#where")).toContainText("1 mistake");
  await joinTournament(guest, `${site.url}/t/${await createTournament(host)}`, "Guest");

  expect(paths.size).toBeGreaterThan(20);
  expect([...paths].filter((path) => !isListed(path))).toEqual([]);
});
