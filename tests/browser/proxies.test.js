// The examples in docs/proxies, with the real nginx and Caddy.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join as path } from "node:path";
import { HOST } from "./chromium.js";
import {
  DESKTOP,
  PHONE,
  button,
  createRoom,
  expect,
  field,
  join,
  link,
  play,
  press,
  signIn,
  test as base,
  turn,
} from "./fixtures.js";
import { freePort } from "./site.js";

const example = (name) => readFileSync(new URL(`../../docs/proxies/${name}`, import.meta.url), "utf8");

const test = base.extend({
  /** Restarts the site under a public URL, and starts a proxy that is stopped after the test. */
  async startProxy({ site }, use) {
    let proxy;
    await use(async (publicUrl, file, config, [command, ...args], env = {}) => {
      await site.restart({ NOUGHTS_PUBLIC_URL: publicUrl, NOUGHTS_TRUSTED_PROXIES: "127.0.0.1" });
      writeFileSync(path(site.folder, file), config);
      proxy = spawn(command, args, {
        cwd: site.folder,
        env: { PATH: `${process.env.PATH}:/usr/sbin`, HOME: site.folder, ...env },
      });
      await once(proxy, "spawn");
    });
    if (proxy?.kill()) await once(proxy, "exit");
  },
});

async function nginx(site, startProxy, edit = (text) => text) {
  const port = await freePort();
  const location = edit(example("nginx.conf")).replace("127.0.0.1:8080", `127.0.0.1:${site.port}`);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    .map((kind) => `${kind}_temp_path ${kind};`)
    .join(" ");
  const config = `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${folders} server { listen 127.0.0.1:${port}; ${location} } }`;
  await startProxy(`http://${HOST}:${port}/games/ttt`, "nginx.conf", config, [
    "nginx",
    "-p",
    site.folder,
    "-c",
    "nginx.conf",
    "-e",
    "stderr",
  ]);
}

async function caddy(startProxy, upstreamPort) {
  const url = `https://${HOST}:${await freePort()}`;
  const options =
    "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n";
  await startProxy(url, "Caddyfile", options + example("Caddyfile"), ["caddy", "run"], {
    SITE: url,
    UPSTREAM: `127.0.0.1:${upstreamPort}`,
  });
  return url;
}

async function openRoom(site, host) {
  await expect(() => host.goto(site.url)).toPass();
  await signIn(host, site.url, site.createAccount("Host"));
  return createRoom(host);
}

async function playWholeGame(site, host, guest) {
  const code = await openRoom(site, host);
  await expect(field(host, "Invitation link")).toHaveValue(`${site.url}/r/${code}`);
  await join(guest, `${site.url}/r/${code}`);
  await play([host, guest], "a1 a2 b1 b2 c1");
  await button(guest, "More").click();
  await link(guest, "Replay").click();
  await link(guest, "See why").click();
  await expect(guest.locator("#summary")).toHaveText("1 move changed the result.");
  await press(button(guest, "End"));
  await expect(turn(guest)).toHaveText("X wins");
}

test("nginx carries a game under a path prefix, though it drops the port from Host", async ({
  site,
  startProxy,
  page,
  visitor,
}) => {
  await nginx(site, startProxy);

  await playWholeGame(site, page, await visitor(PHONE));

  expect((await page.context().cookies()).map((cookie) => cookie.path)).toEqual(["/games/ttt", "/games/ttt"]);
});

test("Caddy carries a game over https, and a visit over http is pointed there", async ({
  site,
  startProxy,
  visitor,
}) => {
  const url = await caddy(startProxy, site.port);
  const [host, guest] = [await visitor(DESKTOP), await visitor(PHONE)];

  await playWholeGame(site, host, guest);

  const lost = await visitor();
  await lost.goto(`http://${HOST}:${site.port}/signin`);
  await expect(link(lost, url)).toHaveAttribute("href", `${url}/signin`);
});

test("Caddy gives up an idle connection before the site closes it", async ({ network, startProxy, page }) => {
  const url = await caddy(startProxy, new URL(network.url).port);

  await expect(() => page.goto(`${url}/healthz`)).toPass();

  await expect.poll(() => network.closers[0]).toBe("client");
});

test("when a proxy does not pass upgrades, the page says so", async ({ site, startProxy, page }) => {
  await nginx(site, startProxy, (text) => text.replace(/proxy_set_header (Upgrade|Connection) .*/g, ""));

  await openRoom(site, page);

  await expect(page.locator("#trouble")).toContainText("a proxy may not pass WebSocket upgrades");
  expect(site.log).toContain("a proxy must pass on Upgrade");
});
