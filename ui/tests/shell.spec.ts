// The repo list: switches, builds, the states that block them, and the way to and from a repo's explorer.

import { rmSync } from "node:fs";
import { join } from "node:path";
import type { FrameLocator } from "@playwright/test";
import { APP, badge, button, card, folderSwitch } from "./cards.ts";
import { expect, test } from "./fixture.ts";

const INSTALL = "cargo install --locked --path driver";
const explorer = (frame: FrameLocator) => frame.locator(".shell-stage > *").first();

test("an operator switches on, builds and switches off", async ({ host }) => {
  await host.commit("app", APP);
  await host.commit("other", APP);
  const frame = await host.open();
  const app = card(frame, "app");
  await expect(frame.getByText("Graphify is off for this folder")).toBeVisible();
  await expect(button(app, "Build")).toBeDisabled();

  await folderSwitch(frame).check();
  await app.getByRole("switch").check();
  await expect(badge(app)).toHaveText("No graph");
  await button(app, "Build").click();
  await expect(badge(app)).toHaveText("Ready");
  const { nodes, edges, communities } = JSON.parse(await host.run("call", "graphify_build", '{"repo": "app"}'));
  await expect(app.getByRole("definition")).toHaveText([2, nodes, edges, communities].map(String));
  await expect(app).toContainText("Python 100%");
  await expect(app).toContainText("Extracted 100%");
  await expect(app.locator(".shell-hubs")).toContainText("load");
  await expect(badge(card(frame, "other"))).toHaveText("Off");

  host.write({ "extra.py": "def extra():\n    pass\n" }, "app");
  await button(app, "Rebuild").click();
  await expect(app.getByRole("definition").first()).toHaveText("3");

  await folderSwitch(frame).uncheck();
  await expect(badge(app)).toHaveText("Folder off");
  await expect(button(app, "Rebuild")).toBeDisabled();
  await expect(button(app, "Explore")).toBeHidden();
  expect(await host.run("repos")).toMatch(/^off +folder/);
});

test("a long build shows its progress, and switching off stops it", async ({ host }) => {
  await host.commit("app", APP);
  await host.run("on");
  const release = await host.holdUpBuilds("app");
  const app = card(await host.open(), "app");
  await button(app, "Build").click();
  await expect(app.getByRole("progressbar")).toBeVisible();
  await expect(app.locator(".shell-progress:visible")).toContainText(/[1-9]\d* s/);
  await expect(button(app, "Build")).toBeDisabled();

  await app.getByRole("switch").uncheck();
  await expect(app.getByRole("progressbar")).toBeHidden();
  await app.getByRole("switch").check();
  await expect(badge(app)).toHaveText("No graph");
  await expect(app.getByRole("alert")).toBeHidden();

  await button(app, "Build").click();
  await expect(app.locator(".shell-progress:visible")).toContainText(/[1-9]\d* s/);
  release();
  await expect(badge(app)).toHaveText("Ready");
});

test("a failed build says why, and can be tried again", async ({ host }) => {
  await host.commit("app", APP);
  await host.run("on");
  host.write({ "graphify-out/graph.lock/in-the-way": "" }, "app");
  const app = card(await host.open(), "app");
  await button(app, "Build").click();
  await expect(app.getByRole("alert")).toContainText(/The build failed.*graph\.lock/);
  await expect(badge(app)).toHaveText("Failed");

  rmSync(join(host.folder, "app/graphify-out/graph.lock"), { recursive: true });
  await button(app, "Build").click();
  await expect(badge(app)).toHaveText("Ready");
  await expect(app.getByRole("alert")).toBeHidden();
});

test("a missing or mismatched driver is named with the command that installs it", async ({ host }) => {
  await host.commit("app", APP);
  await host.run("on");
  host.removeDriver();
  const frame = await host.open();
  const alert = frame.getByRole("alert");
  await expect(alert).toContainText("is not on Peckboard's PATH");
  await expect(alert.locator("code")).toHaveText(INSTALL);
  await expect(button(card(frame, "app"), "Build")).toBeDisabled();

  host.mismatchDriver();
  await button(frame, "Check again").click();
  await expect(alert).toContainText("does not match this plugin");
  await expect(alert.locator("code")).toHaveText(INSTALL);

  host.restoreDriver();
  await expect(alert).toBeHidden();
  await expect(button(card(frame, "app"), "Build")).toBeEnabled();
});

test("without a folder there is nothing to switch", async ({ host, page }) => {
  await page.setExtraHTTPHeaders({ "x-peckboard-folder-id": "deleted" });
  const frame = await host.open();
  await expect(frame.getByText("No folder is open")).toBeVisible();
  await expect(folderSwitch(frame)).toBeDisabled();
  await expect(frame.getByRole("article")).toHaveCount(0);
});

test("a lost connection is told, and a switch that was not saved goes back", async ({ host, page }) => {
  await page.route("**/api/plugin-ui/**", (route) => route.abort());
  const frame = await host.open();
  await expect(frame.getByRole("alert")).toContainText(/could not be listed.*Peckboard could not be reached/);
  await expect(frame.getByRole("alert")).not.toContainText(/502|\{/);
  await page.unroute("**/api/plugin-ui/**");
  await expect(card(frame, "folder")).toBeVisible();

  await page.route("**/enable", (route) => route.abort());
  await folderSwitch(frame).click();
  await expect(frame.getByRole("alert")).toContainText("switch was not changed");
  await expect(folderSwitch(frame)).not.toBeChecked();
});

test("HTML in the names of a repo, a skipped file and a query stays text", async ({ host }) => {
  const [repo, file, label] = ["<img src=x onerror=alert(1)>&amp;..x", "<img src=y>.py", "<img src=z>"];
  await host.graph(repo, { ...APP, [file]: "\0" });
  await host.run("call", "graphify_explain", JSON.stringify({ repo, label }));
  const frame = await host.open();
  await expect(card(frame, repo).getByRole("heading", { level: 2 })).toHaveText(repo);
  await frame.getByText("1 file skipped or partly read").click();
  await expect(frame.getByRole("listitem").filter({ hasText: file })).toContainText(/binary/i);
  await expect(frame.getByRole("complementary")).toContainText(label);
  await button(frame, "Explore").click();
  await expect(frame.locator(".shell-place")).toHaveText(repo);
  await expect(frame.locator("img")).toHaveCount(0);
});

test("the agents' queries appear as they are made, with the reasons for misses and errors", async ({ host }) => {
  await host.graph(".", APP);
  const rows = (await host.open()).getByRole("complementary").getByRole("listitem");
  await host.run("call", "graphify_explain", '{"label": "load"}');
  await expect(rows.first()).toContainText(/explain.*Answered.*load/);
  await host.run("call", "graphify_explain", '{"label": "nowhere"}');
  await expect(rows.first()).toContainText(/explain.*Miss.*nowhere/);
  await expect(rows.nth(1)).toContainText("load");
  await host.run("call", "graphify_path", '{"source": "load"}').catch(() => {});
  await expect(rows.first()).toContainText(/path.*Error.*target/);
  // The operator's own build is not among them.
  await expect(rows).toHaveCount(3);
});

test("?repo= opens a repo's graph, or its card while it cannot be drawn", async ({ host }) => {
  await host.graph("app", APP);
  await host.commit("other", APP);
  const frame = await host.open({ repo: "app/" });
  await expect(explorer(frame)).toBeVisible();
  await folderSwitch(frame).uncheck();
  await expect(explorer(frame)).toHaveCount(0);
  await expect(frame.getByRole("article")).toHaveCount(1);
  await button(frame, "Repos").click();
  await expect(frame.getByRole("article")).toHaveCount(2);

  await host.open({ repo: "gone" });
  await expect(frame.getByText("This folder has no repo at “gone”")).toBeVisible();
  await expect(frame.getByRole("article")).toHaveCount(2);
});

test("the keyboard alone switches on, builds, explores and comes back", async ({ host, page }) => {
  await host.commit("app", APP);
  const frame = await host.open();
  const app = card(frame, "app");
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await expect(app).toBeVisible();
  // Focus enters the frame through another process, and a key pressed before it arrives goes to the host's page.
  await press("Tab");
  await expect(folderSwitch(frame)).toBeFocused();
  await press("Space", "Tab", "Tab", "Space", "Tab");
  await expect(badge(app)).toHaveText("No graph");
  await press("Enter");
  await expect(badge(app)).toHaveText("Ready");
  await expect(button(app, "Rebuild")).toBeFocused();
  await press("Tab", "Enter");
  await expect(explorer(frame)).toBeVisible();
  await expect(button(frame, "Repos")).toBeFocused();
  await press("Enter");
  await expect(button(app, "Explore")).toBeFocused();
  await expect(explorer(frame)).toHaveCount(0);
});

test("the theme is the host's, or else the system's, until the operator changes it", async ({ host, page }) => {
  const frame = await host.open({ theme: "dark" });
  const root = frame.locator("html");
  await expect(root).toHaveCSS("color-scheme", "dark");
  await button(frame, "Switch between light and dark").click();
  await expect(root).toHaveCSS("color-scheme", "light");

  await page.emulateMedia({ colorScheme: "dark" });
  await host.open();
  await expect(root).toHaveCSS("color-scheme", "dark");
});

test("nothing overflows a phone's width", async ({ host, page }) => {
  const long = "a_very_long_name".repeat(5);
  await host.graph(long, {
    "app.py": `def ${long}():\n    pass\n\ndef main():\n    ${long}()\n`,
    [`${long}.py`]: "\0",
  });
  await page.setViewportSize({ width: 360, height: 640 });
  const frame = await host.open();
  await frame.getByText("1 file skipped or partly read").click();
  const overflow = (part: string) => frame.locator(part).evaluate((box) => box.scrollWidth - box.clientWidth);
  expect([await overflow(".shell-main"), await overflow(".shell-bar")]).toEqual([0, 0]);
  await button(frame, "Explore").click();
  await expect(explorer(frame)).toBeVisible();
  expect(await overflow(".shell-bar")).toBe(0);
});
