// The real binary, in an empty folder, with its mail in its log.

import { spawn, execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { HOST } from "./chromium.js";

export const PASSWORD = "correct horse 7";
const BINARY = process.env.NOUGHTS_BINARY ?? fileURLToPath(new URL("../../target/debug/noughts", import.meta.url));
const STATIC = fileURLToPath(new URL("../../static", import.meta.url));

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

export class Site {
  folder = mkdtempSync(join(tmpdir(), "noughts-"));
  log = "";
  port = 0;
  binary = BINARY;

  async start(settings = {}) {
    const env = { NOUGHTS_LISTEN: `127.0.0.1:${this.port}`, ...settings };
    this.settings = settings;
    const from = this.log.length;
    this.process = spawn(this.binary, [], { cwd: this.folder, env });
    for (const stream of [this.process.stdout, this.process.stderr]) stream.on("data", (text) => (this.log += text));
    await expect.poll(() => this.log.slice(from), { timeout: 60_000, intervals: [20] }).toContain("Database: ");
    this.port = Number(this.log.match(/Listening on [\d.]+:(\d+)/)[1]);
    this.url = settings.NOUGHTS_PUBLIC_URL?.replace(/\/$/, "") ?? `http://${HOST}:${this.port}`;
    return this;
  }

  async stop(signal = "SIGTERM") {
    if (this.process.kill(signal)) await once(this.process, "close");
  }

  /** Starts again on the same port, and with the same data. */
  async restart(settings) {
    await this.stop();
    await this.start(settings);
  }

  async remove() {
    await this.stop("SIGKILL");
    rmSync(this.folder, { recursive: true });
  }

  /** A copy of `static/` that a test may edit, and a program that runs the debug build with the copy mounted in its place. */
  copyClient() {
    const folder = join(this.folder, "static");
    cpSync(STATIC, folder, { recursive: true });
    const binary = join(this.folder, "with-copy");
    const run = `mount --bind "${folder}" "${STATIC}" && exec "${this.binary}"`;
    writeFileSync(binary, `#!/bin/sh\nexec unshare --map-root-user --mount sh -c '${run}'\n`, { mode: 0o755 });
    const edit = (path, old, text) =>
      writeFileSync(join(folder, path), readFileSync(join(folder, path), "utf8").replace(old, text));
    return { binary, edit };
  }

  createAccount(name) {
    const email = `${name.toLowerCase()}@example.org`;
    execFileSync(this.binary, ["user", "create", email, "--name", name, "--password-stdin"], {
      cwd: this.folder,
      env: {},
      input: PASSWORD,
    });
    return email;
  }

  runSql(statement) {
    execFileSync("sqlite3", ["-cmd", ".timeout 10000", "data/noughts.db", statement], { cwd: this.folder });
  }

  /** Holds the database's write lock until the result is called. */
  async blockSaves() {
    const holder = spawn("sqlite3", ["data/noughts.db"], { cwd: this.folder });
    holder.stdin.write(".timeout 10000\nBEGIN IMMEDIATE;\nSELECT 'held';\n");
    await once(holder.stdout, "data");
    return () => holder.stdin.end();
  }

  /** The newest link of this kind in the log, at the address that the tests use. */
  async link(kind) {
    const pattern = new RegExp(`/${kind}#token=\\w+(?=\\s)`, "g");
    await expect.poll(() => this.log).toMatch(pattern);
    return this.url + this.log.match(pattern).at(-1);
  }
}

/** A phone's network: a TCP relay that can lose traffic without a word. */
export class Network {
  #links = new Set();
  #server = createServer((client) => this.#carry(client));
  isDown = false;
  bytesToClient = 0;
  /** Which ends have closed their connections, in order. */
  closers = [];

  async open(site) {
    this.site = site;
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://${HOST}:${this.#server.address().port}`;
    return this;
  }

  /** The connections that are open now lose what goes in these directions, and never close. */
  swallow(...directions) {
    for (const link of this.#links) link.lost = directions;
  }

  setDown(isDown) {
    this.isDown = isDown;
    if (isDown) this.cut();
  }

  /** Closes the connections that are open now. New ones work. */
  cut() {
    for (const link of this.#links) link.close();
  }

  close() {
    this.setDown(true);
    this.#server.close();
  }

  #carry(client) {
    if (this.isDown) return client.destroy();
    const server = connect(this.site.port, "127.0.0.1");
    const link = { lost: [], close: () => [client, server].forEach((end) => end.destroy()) };
    this.#links.add(link);
    for (const [from, to, direction] of [
      [client, server, "up"],
      [server, client, "down"],
    ]) {
      from.on("data", (bytes) => link.lost.includes(direction) || to.write(bytes));
      from.on("close", () => link.lost.includes(direction) || to.end());
      from.on("end", () => this.closers.push(from === client ? "client" : "server"));
      from.on("error", () => {});
    }
    server.on("data", (bytes) => (this.bytesToClient += bytes.length));
  }
}
