import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** A name that is not localhost, so that pages get none of a secure context's features. */
export const HOST = "noughts.test";

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium") ?? onPath("chromium-browser"),
  // Real browsers keep a page alive for Back.
  ignoreDefaultArgs: ["--disable-back-forward-cache"],
  args: [
    `--host-resolver-rules=MAP ${HOST} 127.0.0.1`,
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
  ],
};
