// The real nginx and Caddy, each with its example from docs/proxies.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { connect } from "node:tls";
import { expect } from "@playwright/test";
import { HOST } from "./chromium.js";
import { freePort } from "./site.js";

const example = (name) => readFileSync(new URL(`../../docs/proxies/${name}`, import.meta.url), "utf8");

function nginxCommand(site, server) {
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const config = `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${folders.join(" ")}\n${server} }`;
  writeFileSync(join(site.folder, "nginx.conf"), config);
  return ["nginx", "-p", site.folder, "-c", "nginx.conf", "-e", "stderr"];
}

/** A proxy in front of a site, which it restarts under the proxy's public URL. */
export class ReverseProxy {
  async nginx(site) {
    this.port = await freePort();
    const certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout privkey.pem -out fullchain.pem";
    execFileSync("openssl", certificate.split(" "), { cwd: site.folder, stdio: "ignore" });
    const server = example("nginx.conf")
      .replaceAll("listen 443", `listen 127.0.0.1:${this.port}`)
      .replaceAll("/etc/ssl/example.org/", "")
      .replace("127.0.0.1:8080", `127.0.0.1:${site.port}`);
    await this.#start(site, `https://${HOST}:${this.port}/games/ttt`, nginxCommand(site, server));
  }

  /** A school's filter over plain http, where a browser has six connections. It `refuses` upgrades, or lets them `hang`. */
  async filter(site, upgrades) {
    this.port = await freePort();
    this.sink = createServer((socket) => socket.on("error", () => {})).listen(0, "127.0.0.1");
    await once(this.sink, "listening");
    const hang = `location ~ /socket$ { proxy_pass http://127.0.0.1:${this.sink.address().port}; }`;
    const server = `server {
      listen 127.0.0.1:${this.port};
      location / { proxy_pass http://127.0.0.1:${site.port}; }
      ${upgrades === "hang" ? hang : ""}
    }`;
    await this.#start(site, `http://${HOST}:${this.port}`, nginxCommand(site, server));
  }

  async caddy(site, upstreamPort = site.port) {
    this.port = await freePort();
    const options =
      "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n";
    writeFileSync(join(site.folder, "Caddyfile"), options + example("Caddyfile"));
    const env = { SITE: `https://${HOST}:${this.port}`, UPSTREAM: `127.0.0.1:${upstreamPort}` };
    await this.#start(site, env.SITE, ["caddy", "run"], env);
  }

  async stop() {
    this.sink?.close();
    if (this.process?.kill()) await once(this.process, "exit");
  }

  async #start(site, url, [command, ...args], env = {}) {
    await site.restart({ ...site.settings, NOUGHTS_PUBLIC_URL: url, NOUGHTS_TRUSTED_PROXIES: "127.0.0.1" });
    this.process = spawn(command, args, {
      cwd: site.folder,
      env: { PATH: `${process.env.PATH}:/usr/sbin`, HOME: site.folder, ...env },
      stdio: "ignore",
    });
    await once(this.process, "spawn");
    await expect(async () => {
      const probe = connect({ host: "127.0.0.1", port: this.port, servername: HOST, rejectUnauthorized: false });
      await once(probe, url.startsWith("https") ? "secureConnect" : "connect");
      probe.destroy();
    }).toPass({ timeout: 60_000, intervals: [100] });
  }
}
