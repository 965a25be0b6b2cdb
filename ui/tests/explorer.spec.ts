// The explorer, driven as an operator would, against the real plugin and driver.

import { choose, crumbs, drawing, explore, names, panel, STORE, shows } from "./explorer.ts";
import { expect, test } from "./fixture.ts";

test("communities open to files, then symbols, and the breadcrumb leads back", async ({ host }) => {
  const frame = await explore(host);
  await expect(frame.locator(".totals")).toContainText("6 files");
  await names(frame, "Communities").first().click();
  await names(frame, "Files").getByText("store.py").click();
  await names(frame, "Symbols").getByText("encode").click();
  await shows(frame, "encode");
  await expect(crumbs(frame)).toHaveText(["All communities", /shop.* community/, "shop/store.py", "encode"]);
  await expect(frame.locator(".totals")).toContainText("6 files");
  await crumbs(frame).getByText("All communities").click();
  await shows(frame, "Communities");
});

test("each community has a colour of its own, in both themes", async ({ host }) => {
  const packages = Array.from({ length: 14 }, (_, index) => [
    [`part${index}/store.py`, STORE],
    [`part${index}/use.py`, `from part${index}.store import save_order\n\nsave_order(1)\n`],
  ]);
  await host.graph("shop", Object.fromEntries(packages.flat()));
  for (const theme of ["light", "dark"]) {
    const frame = await host.open({ repo: "shop", theme });
    await expect(names(frame, "Communities")).toHaveCount(14);
    const colours = await panel(frame)
      .locator(".swatch")
      .evaluateAll((all) => all.map((one) => getComputedStyle(one).backgroundColor));
    expect(new Set(colours).size).toBe(14);
  }
});

test("a click on the drawing opens what is under it", async ({ host }) => {
  const frame = await explore(host, { "only.py": STORE });
  await drawing(frame).click();
  await expect(names(frame, "Files")).toHaveText(["only.py"]);
});

test("search selects a symbol, whose callers and callees click through", async ({ host }) => {
  const frame = await explore(host);
  await choose(frame, "save_order");
  await shows(frame, "save_order");
  await expect(panel(frame)).toContainText("shop/store.py:1-3");
  await expect(panel(frame).locator(".signature")).toContainText("def save_order(order)");
  await expect(panel(frame)).toContainText("Writes one order to the ledger.");
  await expect(names(frame, "Callees")).toHaveText(["encode"]);
  await expect(names(frame, "Callers")).toHaveText(["checkout"]);

  await names(frame, "Callers").click();
  await shows(frame, "checkout");
  await expect(names(frame, "Callers")).toHaveText(["handle"]);
  await frame.getByRole("button", { name: "Back", exact: true }).click();
  await shows(frame, "save_order");

  await frame.getByRole("combobox", { name: "Search the graph" }).fill("zzzqqq");
  await expect(frame.getByText("Nothing in the graph matches.")).toBeVisible();
});

test("choosing two symbols shows the path between them, or that there is none", async ({ host }) => {
  const frame = await explore(host);
  const pathTo = async (end: string) => {
    await choose(frame, "handle");
    await shows(frame, "handle");
    await frame.getByRole("button", { name: "Find a path from here" }).click();
    await choose(frame, end);
    await shows(frame, `handle → ${end}`);
  };
  await pathTo("encode");
  await expect(names(frame, "Stops")).toHaveText(["handle", "checkout", "save_order", "encode"]);
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 4 nodes and 3 links");
  await expect(panel(frame).locator(".hop")).toHaveText([
    /^calls at shop\/web.py:5\s*return checkout\(request\)/,
    /^calls at shop\/checkout.py:5/,
    /^calls at shop\/store.py:3/,
  ]);
  await expect(panel(frame).getByRole("listitem").last()).toHaveText(/^encode\s*function\s*shop\/store.py:6$/);
  await pathTo("unrelated");
  await expect(panel(frame).locator(".kind")).toHaveText("No path");
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 2 nodes and 0 links");
});

test("filters change the drawing, but never hide a caller from the lists", async ({ host }) => {
  const frame = await explore(host);
  await choose(frame, "handle");
  await shows(frame, "handle");
  await expect(names(frame, "Callers")).toHaveText(["test_handle"]);
  await frame.getByRole("checkbox", { name: "Imports" }).uncheck();
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 2 nodes and 1 link");
  await frame.getByRole("checkbox", { name: "Tests" }).check();
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 3 nodes and 2 links");
  await frame.getByRole("checkbox", { name: "Calls" }).uncheck();
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 1 node and 0 links");
  await expect(names(frame, "Callers")).toHaveText(["test_handle"]);
});

test("a cut view says so, and search still finds what it left out", async ({ host }) => {
  const functions = Array.from({ length: 200 }, (_, index) => `def step_${index}():\n    pass\n`);
  const frame = await explore(host, { "many.py": functions.join("\n") });
  await choose(frame, "many.py");
  await shows(frame, "many.py");
  await expect(frame.locator(".cuts")).toContainText(/Drawing \d\d of 20\d symbols/);
  await choose(frame, "step_199");
  await shows(frame, "step_199");
});

test("the keyboard alone searches, walks the lists and goes up", async ({ host, page }) => {
  const frame = await explore(host);
  await drawing(frame).focus();
  await expect(drawing(frame)).toBeFocused();
  await page.keyboard.press("/");
  await page.keyboard.type("save_order");
  await page.keyboard.press("Enter");
  await shows(frame, "save_order");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows(frame, "checkout");
  await page.keyboard.press("Escape");
  await shows(frame, "checkout.py");
});

test("at a phone's width, nothing spills sideways, and no button covers the drawing", async ({ host, page }) => {
  await page.setViewportSize({ width: 375, height: 720 });
  const frame = await explore(host);
  await choose(frame, "save_order");
  await shows(frame, "save_order");
  for (const part of [
    drawing(frame),
    frame.getByRole("combobox", { name: "Search the graph" }),
    frame.getByRole("button", { name: "Blast radius" }),
  ]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }
  const canvas = await drawing(frame).boundingBox();
  for (const name of ["Zoom in", "Zoom out", "Fit to view"]) {
    const button = frame.getByRole("button", { name });
    await expect(button).toBeInViewport({ ratio: 1 });
    expect((await button.boundingBox())?.y).toBeGreaterThanOrEqual((canvas?.y ?? 0) + (canvas?.height ?? 1e9));
  }
  expect(await frame.locator(".explorer").evaluate((root) => root.scrollWidth)).toBeLessThanOrEqual(375);
});

test("HTML in a file's name and in a doc comment stays text", async ({ host }) => {
  const file = "<img src=x onerror=alert(1)>.py";
  const doc = "Makes <b>bold</b> text. <script>alert(1)</script>";
  const frame = await explore(host, { [file]: `def render():\n    """${doc}"""\n` });
  const injected = frame.locator(".explorer").locator("img, b, script");
  await frame.getByRole("combobox", { name: "Search the graph" }).fill("render");
  await expect(frame.getByRole("option").first()).toContainText(file);
  await expect(injected).toHaveCount(0);
  await frame.getByRole("option").first().click();
  await shows(frame, "render");
  await expect(panel(frame).locator(".doc")).toHaveText(doc);
  await expect(injected).toHaveCount(0);
  await crumbs(frame).getByRole("button", { name: file, exact: true }).last().click();
  await shows(frame, file);
  await expect(injected).toHaveCount(0);
});

test("at a middle width, the breadcrumb wraps and loses nothing", async ({ host, page }) => {
  await page.setViewportSize({ width: 760, height: 720 });
  const path = "warehouse/inventory/adjustments/reconciliation_service.py";
  const frame = await explore(host, { [path]: "def reconcile_every_adjustment_with_the_ledger():\n    pass\n" });
  await choose(frame, "reconcile_every_adjustment_with_the_ledger");
  await expect(crumbs(frame).nth(2)).toHaveText(path);
  const hidden = await crumbs(frame).evaluateAll((all) => all.map((one) => one.scrollWidth - one.clientWidth));
  expect(hidden).toEqual([0, 0, 0, 0]);
  for (const crumb of await crumbs(frame).all()) await expect(crumb).toBeInViewport({ ratio: 1 });
});

test("the drawing pans, zooms and fits, and a drag opens nothing", async ({ host, page }) => {
  const frame = await explore(host, { "only.py": STORE });
  const pixels = () => frame.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  const fitted = await pixels();
  const drag = async () => {
    await drawing(frame).hover();
    await page.mouse.down();
    await drawing(frame).hover({ position: { x: 30, y: 30 } });
    await page.mouse.up();
  };
  for (const move of [drag, () => frame.getByRole("button", { name: "Zoom in" }).click()]) {
    await move();
    await panel(frame).getByRole("heading", { level: 2 }).hover();
    await expect.poll(pixels).not.toBe(fitted);
    await frame.getByRole("button", { name: "Fit to view" }).click();
    await expect.poll(pixels).toBe(fitted);
  }
  await shows(frame, "Communities");
});

test("a guessed call is told from a resolved one", async ({ host }) => {
  const frame = await explore(host, {
    "app.py": "class Ledger:\n    def post_entry(self):\n        pass\n\n\ndef sure():\n    Ledger().post_entry()\n",
    "plugin.py": "def unsure(anything):\n    anything.post_entry()\n",
  });
  await choose(frame, "Ledger.post_entry");
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 3 nodes and 2 links, 1 guessed");
  await expect(frame.locator(".legend")).toContainText("A dotted line is a guess.");
  await expect(panel(frame).getByRole("button", { name: /^unsure/ })).toContainText("guessed");
});
