import { launchOptions } from "./chromium.js";
import config from "./playwright.config.js";

export default {
  ...config,
  testMatch: "orca.spec.js",
  workers: 1,
  timeout: 300_000,
  // The host's browser gets no display and no bus, or Orca would read it too.
  use: { ...config.use, launchOptions: { ...launchOptions, env: { PATH: process.env.PATH } } },
};
