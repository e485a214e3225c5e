// The real nginx and Caddy, each with its example from docs/proxies.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "node:tls";
import { expect } from "@playwright/test";
import { HOST } from "./chromium.js";
import { freePort } from "./site.js";

const example = (name) => readFileSync(new URL(`../../docs/proxies/${name}`, import.meta.url), "utf8");

/** A proxy in front of a site, which it restarts under the proxy's public URL. */
export class ReverseProxy {
  async nginx(site, edit = (text) => text) {
    this.port = await freePort();
    const certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout privkey.pem -out fullchain.pem";
    execFileSync("openssl", certificate.split(" "), { cwd: site.folder, stdio: "ignore" });
    const server = edit(example("nginx.conf"))
      .replaceAll("listen 443", `listen 127.0.0.1:${this.port}`)
      .replaceAll("/etc/ssl/example.org/", "")
      .replace("127.0.0.1:8080", `127.0.0.1:${site.port}`);
    const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
    const config = `daemon off; master_process off; pid nginx.pid; events {}
      http { access_log off; ${folders.join(" ")}\n${server} }`;
    writeFileSync(join(site.folder, "nginx.conf"), config);
    await this.#start(site, "/games/ttt", ["nginx", "-p", site.folder, "-c", "nginx.conf", "-e", "stderr"]);
  }

  async caddy(site, upstreamPort = site.port) {
    this.port = await freePort();
    const options =
      "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n";
    writeFileSync(join(site.folder, "Caddyfile"), options + example("Caddyfile"));
    const env = { SITE: `https://${HOST}:${this.port}`, UPSTREAM: `127.0.0.1:${upstreamPort}` };
    await this.#start(site, "", ["caddy", "run"], env);
  }

  async stop() {
    if (this.process?.kill()) await once(this.process, "exit");
  }

  async #start(site, prefix, [command, ...args], env = {}) {
    const url = `https://${HOST}:${this.port}${prefix}`;
    await site.restart({ ...site.settings, NOUGHTS_PUBLIC_URL: url, NOUGHTS_TRUSTED_PROXIES: "127.0.0.1" });
    this.process = spawn(command, args, {
      cwd: site.folder,
      env: { PATH: `${process.env.PATH}:/usr/sbin`, HOME: site.folder, ...env },
      stdio: "ignore",
    });
    await once(this.process, "spawn");
    await expect(async () => {
      const probe = connect({ host: "127.0.0.1", port: this.port, servername: HOST, rejectUnauthorized: false });
      await once(probe, "secureConnect");
      probe.destroy();
    }).toPass({ timeout: 60_000, intervals: [100] });
  }
}
