// The real nginx, Caddy and Traefik, each with its example from docs/proxies.

import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { HOST } from "./chromium.js";
import { composeConfig } from "./compose.js";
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

  /** It is started as Compose starts it. */
  async caddy(site, upstreamPort = site.port, path = "") {
    this.port = await freePort();
    const options =
      "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n";
    writeFileSync(join(site.folder, "Caddyfile"), options + example("Caddyfile"));
    const url = `https://${HOST}:${this.port}${path}`;
    const { services } = composeConfig(site.folder, "COMPOSE_PROFILES=https", `NOUGHTS_PUBLIC_URL=${url}`);
    const command = services.caddy.command.map((part) => part.replaceAll("$$", "$").replace("/etc/caddy/", ""));
    await this.#start(site, url, command, { ...services.caddy.environment, UPSTREAM: `127.0.0.1:${upstreamPort}` });
  }

  /** With Traefik's own self-signed certificate. */
  async traefik(site, upstreamPort = site.port) {
    this.port = await freePort();
    const routes = example("traefik.yml")
      .replaceAll("noughts.example.org", HOST)
      .replace("certResolver: letsencrypt", "")
      .replace("127.0.0.1:8080", `127.0.0.1:${upstreamPort}`);
    writeFileSync(join(site.folder, "routes.yml"), routes);
    await this.#start(site, `https://${HOST}:${this.port}`, [
      "traefik",
      "--global.checkNewVersion=false",
      `--entryPoints.websecure.address=127.0.0.1:${this.port}`,
      "--providers.file.filename=routes.yml",
    ]);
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
    // A refusal comes from the site, and so shows that the proxy has its routes. It leaves no connection open.
    const ask = [
      "-sk",
      "--noproxy",
      "*",
      "--resolve",
      `${HOST}:${this.port}:127.0.0.1`,
      "-H",
      "Origin: null",
      "-d",
      "",
    ];
    await expect(async () => {
      const { stdout } = await promisify(execFile)("curl", [...ask, `${site.url}/api/v1/session`]);
      expect(stdout).toContain("foreign_origin");
    }).toPass({ timeout: 60_000, intervals: [100] });
  }
}
