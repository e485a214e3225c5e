import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** A name that is not localhost, so that pages get none of a secure context's features. */
export const HOST = "noughts.test";

const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

const DISABLED_FEATURES = [
  // Each window loads these two pages for its address bar, at more cost than most tests.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  // This list replaces Playwright's own, of which these matter here.
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
];

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium") ?? onPath("chromium-browser"),
  // Real browsers keep a page alive for Back.
  ignoreDefaultArgs: ["--disable-back-forward-cache"],
  args: [
    `--host-resolver-rules=MAP ${HOST} 127.0.0.1`,
    "--no-proxy-server",
    // Caddy's certificate for that name is its own. A context's option to accept it does not cover a service worker.
    "--ignore-certificate-errors",
    "--disable-background-networking",
    "--disable-component-update",
    `--disable-features=${DISABLED_FEATURES}`,
    "--disable-quic",
    "--disable-sync",
  ],
};
