// The list of repos shows what is true now, whoever changed it.

import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { APP, badge, button, card, folderSwitch } from "./cards.ts";
import { expect, test } from "./fixture.ts";

test("switches and builds from elsewhere appear, also while the folder is off", async ({ host }) => {
  await host.commit("app", APP);
  const frame = await host.open();
  await expect(frame.getByText("Agents cannot query this folder")).toBeVisible();
  await host.run("on", "app");
  await expect(folderSwitch(frame)).toBeChecked();
  await expect(frame.getByRole("switch", { name: "On for app" })).toBeChecked();
  await expect(frame.getByText("Agents cannot query this folder")).toBeHidden();
  await host.run("build", "app");
  await expect(badge(card(frame, "app"))).toHaveText("Ready");
  await host.run("off", "app");
  await expect(badge(card(frame, "app"))).toHaveText("Off");
});

test("a card names its trouble for what it is, and only while it lasts", async ({ host }) => {
  await host.graph("app", APP);
  const app = card(await host.open(), "app");
  const [here, away] = [join(host.folder, "app"), join(host.folder, ".away")];
  await expect(badge(app)).toHaveText("Ready");
  renameSync(here, away);
  await expect(app.getByRole("alert")).toContainText("This repo cannot be opened");
  renameSync(away, here);
  await expect(badge(app)).toHaveText("Ready");
  await expect(app.getByRole("alert")).toBeHidden();

  host.write({ "graphify-out/graph.db": "This is no database, and it is long enough to be read as one." }, "app");
  await expect(app.getByRole("alert")).toContainText("The graph cannot be read");
  await button(app, "Build").click();
  await expect(badge(app)).toHaveText("Ready");

  // A build from the command line mends a failed one too.
  const lock = join(here, "graphify-out/graph.lock");
  rmSync(lock);
  mkdirSync(lock);
  await button(app, "Rebuild").click();
  await expect(app.getByRole("alert")).toContainText("The build failed");
  rmSync(lock, { recursive: true });
  await host.runDriver("app", "build");
  await expect(badge(app)).toHaveText("Ready");
  await expect(app.getByRole("alert")).toBeHidden();
});

test("a build that could not reach the host is forgotten when the host is back", async ({ host, page }) => {
  await host.graph("app", APP);
  const app = card(await host.open(), "app");
  await expect(badge(app)).toHaveText("Ready");
  await page.route("**/api/plugin-ui/**", (route) => route.abort());
  await button(app, "Rebuild").click();
  await expect(app.getByRole("alert")).toContainText("The build could not run");
  await page.unroute("**/api/plugin-ui/**");
  await expect(app.getByRole("alert")).toBeHidden();
});

test("without the driver, no repo is made up", async ({ host }) => {
  for (const repo of ["one", "two"]) await host.commit(repo, APP);
  host.removeDriver();
  const frame = await host.open();
  await expect(frame.getByText("The repos are listed once the driver works.")).toBeVisible();
  await expect(frame.getByRole("article")).toHaveCount(0);
  host.restoreDriver();
  await expect(frame.getByRole("article")).toHaveCount(2);
});

test("nested repos, worktrees and a repo named build are listed, and any other is added by its path", async ({
  host,
}) => {
  for (const repo of ["outer", "outer/inner", "build", "vendor/library"]) await host.commit(repo, APP);
  host.write({ "worktree/.git": "gitdir: ../outer/.git/worktrees/worktree\n" });
  const frame = await host.open();
  const titles = frame.getByRole("article").getByRole("heading", { level: 2 });
  await expect(titles).toHaveText(["build", "outer", "outer/inner", "worktree"]);

  const add = async (path: string) => {
    await frame.getByRole("textbox", { name: "Path of another repo" }).fill(path);
    await button(frame, "Add and switch on").click();
  };
  await add("nowhere");
  await expect(frame.getByRole("alert")).toContainText(/not added.*nowhere/);
  await add("../outside");
  await expect(frame.getByRole("alert")).toContainText(/not added.*out of the folder/);
  await add("./vendor/library/");
  await expect(titles).toHaveText(["build", "outer", "outer/inner", "vendor/library", "worktree"]);
  await expect(frame.getByRole("switch", { name: "On for vendor/library" })).toBeChecked();
});

test("a list that is cut says so, on the page and in graphify-host", async ({ host }) => {
  for (let index = 0; index <= 200; index++) host.write({ ".git/HEAD": "" }, `repo${index}`);
  expect(await host.run("repos")).toContain("reached its limit");
  await expect((await host.open()).getByText("Some repos may not be listed")).toBeVisible();
});
