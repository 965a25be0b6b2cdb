// Times the page from its address to a repo's first drawing: `node first-drawing.js DIR [REPO]`.
// The programs are taken from GRAPHIFY_HOST and GRAPHIFY_PLUGIN, or else from dist/. The driver lies beside the plugin.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

const LOADS = 9;
const QUIET_SECONDS = 0.015;

const [folder, repo = "."] = process.argv.slice(2);
if (!folder) throw new Error("Usage: node first-drawing.js DIR [REPO]");
const inDist = (name) => fileURLToPath(new URL(`../dist/${name}`, import.meta.url));
const program = process.env.GRAPHIFY_HOST ?? inDist("graphify-host");
const data = mkdtempSync(join(tmpdir(), "graphify-timing-"));
const options = [
  "--folder",
  folder,
  "--plugin",
  process.env.GRAPHIFY_PLUGIN ?? inDist("plugin.wasm"),
  "--data-dir",
  data,
];

/** Runs in the page's frame. */
function reportFirstDrawing() {
  new MutationObserver((_changes, observer) => {
    if (!document.querySelector('.canvas[aria-label^="Graph of"]')) return;
    observer.disconnect();
    requestAnimationFrame(() => console.log(`drawn ${Date.now()}`));
  }).observe(document, { subtree: true, attributeFilter: ["aria-label"] });
}

async function cpuSeconds(session) {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return new Map(processInfo.map(({ id, cpuTime }) => [id, cpuTime]));
}

async function cpuSince(session, before) {
  return [...(await cpuSeconds(session))].reduce((sum, [id, seconds]) => sum + seconds - (before.get(id) ?? 0), 0);
}

/** A new window keeps the browser busy for a while, which is not the page's doing. */
async function untilQuiet(session) {
  for (;;) {
    const before = await cpuSeconds(session);
    await setTimeout(500);
    if ((await cpuSince(session, before)) < QUIET_SECONDS) return;
  }
}

/** One load, in a tab that has nothing cached. */
async function load(browser, session, address) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(reportFirstDrawing);
  await untilQuiet(session);
  const drawn = page.waitForEvent("console", (message) => message.text().startsWith("drawn "));
  const before = await cpuSeconds(session);
  const start = Date.now();
  await page.goto(address, { waitUntil: "commit" });
  const clock = (Number((await drawn).text().split(" ")[1]) - start) / 1000;
  const cpu = await cpuSince(session, before);
  await page.close();
  return { clock, cpu };
}

function report(name, times) {
  const sorted = times.toSorted((a, b) => a - b).map((seconds) => seconds.toFixed(2));
  console.log(`${name}: median ${sorted[Math.floor(sorted.length / 2)]} s, from ${sorted[0]} to ${sorted.at(-1)}`);
}

for (const command of ["on", "build"]) execFileSync(program, [...options, command, repo]);
const host = spawn(program, [...options, "serve", "--port", "0"]);
const browser = await chromium.launch({ executablePath: process.env.GRAPHIFY_CHROMIUM ?? "/usr/bin/chromium" });
try {
  const [line] = await once(createInterface(host.stdout), "line");
  const address = `${line.replace(/^Page:\s*/, "")}&${new URLSearchParams({ repo })}`;
  const session = await browser.newBrowserCDPSession();
  const loads = [];
  while (loads.length < LOADS) loads.push(await load(browser, session, address));
  report(
    "On the clock",
    loads.map(({ clock }) => clock),
  );
  report(
    "Chromium's CPU time",
    loads.map(({ cpu }) => cpu),
  );
} finally {
  await browser.close();
  host.kill();
  rmSync(data, { recursive: true });
}
