import { launchOptions } from "./chromium.js";

export default {
  testMatch: "*.test.js",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "line",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { launchOptions, actionTimeout: 20_000 },
};
