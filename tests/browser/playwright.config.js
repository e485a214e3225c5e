import { launchOptions } from "./chromium.js";

export default {
  testMatch: "*.test.js",
  fullyParallel: true,
  // Many tests wait for a real clock, so one worker for each of two cores would leave them idle.
  workers: 3,
  forbidOnly: true,
  reporter: "line",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { launchOptions, actionTimeout: 20_000 },
};
