// Times a guest from opening an invitation to being in, through Caddy on a slow network: node benches/first-visit.js BINARY…

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { HOST, launchOptions } from "../tests/browser/chromium.js";
import { chromium } from "../tests/browser/node_modules/@playwright/test/index.mjs";
import { ReverseProxy } from "../tests/browser/proxies.js";
import { PASSWORD, Site } from "../tests/browser/site.js";

const ROUND_TRIP_MS = 400;
const BYTES_PER_MS = 1_600 / 8;
const RUNS = 5;
const KINDS = [
  { name: "room", page: "r", rule: { size: 3, starter: "host" }, goal: "[role=grid]" },
  { name: "tournament", page: "t", rule: {}, goal: "#lobby-name" },
];

const browser = await chromium.launch(launchOptions);
for (const binary of process.argv.slice(2)) {
  const site = Object.assign(new Site(), { binary });
  await site.start({ NOUGHTS_RATE_LIMITS: "off" });
  const proxy = new ReverseProxy();
  await proxy.caddy(site);
  const post = await signIn(site);
  for (const kind of KINDS) await report(site, proxy, post, kind);
  await proxy.stop();
  await site.remove();
}
await browser.close();

async function signIn(site) {
  const headers = { "content-type": "application/json" };
  const post = (path, body) =>
    fetch(`http://127.0.0.1:${site.port}/api/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) });
  const { headers: reply } = await post("/session", { email: site.createAccount("Host"), password: PASSWORD });
  headers.cookie = reply.getSetCookie()[0].split(";")[0];
  return post;
}

async function report(site, proxy, post, { name, page, rule, goal }) {
  const runs = [];
  while (runs.length < RUNS) {
    const created = await post(`/${name}s`, rule);
    const network = await slowNetwork(proxy.port);
    const invitation = `https://${HOST}:${network.port}/${page}/${(await created.json())[name].code}`;
    runs.push({ ...(await visit(invitation, goal)), kib: network.bytes / 1024 });
    network.server.close();
  }
  const { ms, requests, kib } = runs.sort((a, b) => a.ms - b.ms)[Math.floor(RUNS / 2)];
  console.log(
    `${site.binary}, ${name}:`,
    `${(ms / ROUND_TRIP_MS).toFixed(1)} round trips, ${requests} requests, ${kib.toFixed(1)} KiB`,
  );
}

/** The guest is a script in the page, so that no time goes on typing or on driving the browser. */
async function visit(invitation, goal) {
  const context = await browser.newContext({ viewport: { width: 360, height: 640 } });
  const guest = await context.newPage();
  let requests = 0;
  guest.on("request", () => (requests += 1));
  await guest.addInitScript((goal) => {
    const shown = (selector) => [...document.querySelectorAll(selector)].find((each) => each.checkVisibility());
    const watch = setInterval(() => {
      const name = shown("input[name=name]");
      if (name && !name.value) Object.assign(name, { value: "Ada" }).form.requestSubmit();
      if (!shown(goal)) return;
      clearInterval(watch);
      window.arrivedAt = performance.now();
    }, 5);
  }, goal);
  await guest.goto(invitation);
  const ms = await (await guest.waitForFunction(() => window.arrivedAt)).jsonValue();
  await context.close();
  return { ms, requests };
}

/** A relay on which all connections share one line's speed each way. TCP set-up holds a connection's first bytes. */
async function slowNetwork(port) {
  const network = { bytes: 0, server: createServer(carry).listen(0, "127.0.0.1") };
  const busyUntil = { up: 0, down: 0 };
  await once(network.server, "listening");
  return Object.assign(network, { port: network.server.address().port });

  function carry(client) {
    const server = connect(port, "127.0.0.1");
    const opensAt = performance.now() + ROUND_TRIP_MS;
    server.on("data", (bytes) => (network.bytes += bytes.length));
    for (const [from, to, direction] of [
      [client, server, "up"],
      [server, client, "down"],
    ]) {
      let delivered = Promise.resolve();
      const after = (time, act) => {
        const due = new Promise((resolve) => setTimeout(resolve, time - performance.now()));
        delivered = Promise.all([delivered, due]).then(act);
      };
      from.setNoDelay().on("error", () => {});
      from.on("close", () => after(0, () => to.destroy()));
      from.on("data", (bytes) => {
        busyUntil[direction] = Math.max(busyUntil[direction], performance.now()) + bytes.length / BYTES_PER_MS;
        after(Math.max(busyUntil[direction], opensAt) + ROUND_TRIP_MS / 2, () => to.write(bytes));
      });
    }
  }
}
