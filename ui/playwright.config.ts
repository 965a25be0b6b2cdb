import { existsSync } from "node:fs";
import { defineConfig } from "@playwright/test";

const chromium = process.env.GRAPHIFY_CHROMIUM ?? "/usr/bin/chromium";
if (!existsSync(chromium)) throw new Error(`${chromium} does not exist. Set GRAPHIFY_CHROMIUM to Chromium's path.`);

export default defineConfig({
  testDir: "tests",
  forbidOnly: true,
  reporter: "list",
  workers: 1,
  // Tests wait for what the page shows, so these limits only end a failing one. The first test compiles the plugin.
  timeout: 600_000,
  expect: { timeout: 60_000 },
  use: {
    actionTimeout: 60_000,
    locale: "en-GB",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium },
  },
});
