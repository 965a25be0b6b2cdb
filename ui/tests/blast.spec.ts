// The blast radius: what it names, counts and draws, and its base, depth and test commands.

import { rmSync } from "node:fs";
import { join } from "node:path";
import type { FrameLocator } from "@playwright/test";
import { drawing, explore, names, panel, rows, SHOP, STORE, shows, summary, watchLabels } from "./explorer.ts";
import { expect, test } from "./fixture.ts";

const EDITED = { "shop/store.py": STORE.replace("repr(order)", "str(order)") };

async function openBlast(frame: FrameLocator): Promise<void> {
  await frame.getByRole("button", { name: "Blast radius" }).click();
  await shows(frame, "Blast radius");
}

test("it follows edits, says where it stopped, and gives the test commands", async ({ host }) => {
  const frame = await explore(host);
  await openBlast(frame);
  await expect(summary(frame)).toHaveText("No symbol has uncommitted changes.");

  host.write(EDITED, "shop");
  await expect(names(frame, "Changed")).toHaveText(["encode"]);
  await expect(summary(frame)).toHaveText(
    "1 changed symbol can affect 3 others within 3 steps. 1 more is further away.",
  );
  await expect(names(frame, "Affected")).toHaveText(["save_order", "checkout", "handle"]);
  await expect(panel(frame).locator(".command").first()).toContainText(/pytest.*test_web/);

  await frame.getByRole("combobox", { name: "Depth" }).selectOption("4");
  await expect(summary(frame)).toHaveText("1 changed symbol can affect 4 others within 4 steps.");
  await expect(names(frame, "Affected tests")).toHaveText(["test_handle"]);
  await frame.getByRole("button", { name: "Blast radius" }).click();
  await shows(frame, "Communities");
});

test("it takes a branch's committed changes from a base", async ({ host }) => {
  const frame = await explore(host);
  await host.commit("shop", EDITED);
  await openBlast(frame);
  const base = frame.getByRole("textbox", { name: "Base branch" });
  await base.fill("nowhere");
  await base.press("Enter");
  await expect(summary(frame)).toContainText("nowhere");
  await base.fill("HEAD~1");
  await base.press("Enter");
  await expect(names(frame, "Changed")).toHaveText(["encode"]);
});

test("a rename's callers are named, counted and drawn as broken, tests included", async ({ host }) => {
  const test = "from shop.store import save_order\n\n\ndef test_save():\n    save_order(1)\n    save_order(2)\n";
  const frame = await explore(host, { ...SHOP, "tests/test_store.py": test });
  host.write({ "shop/store.py": STORE.replace("save_order", "keep_order") }, "shop");
  await openBlast(frame);
  await expect(rows(frame, "Changed")).toHaveText([/^keep_order\s*renamed\s*was save_order/]);
  await expect(names(frame, "Broken")).toHaveText(["checkout", "test_save"]);
  await expect(rows(frame, "Broken").last()).toContainText("tests/test_store.py:5, 6 still uses save_order");
  await expect(rows(frame, "Affected")).toHaveText([/^handle\s*2 steps/]);
  await expect(summary(frame)).toHaveText("1 changed symbol breaks 2 others, and can affect 2 more within 3 steps.");
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 4 nodes and 3 links, 2 broken");
});

test("a deleted file is drawn, with what it broke", async ({ host }) => {
  const frame = await explore(host);
  rmSync(join(host.folder, "shop/shop/checkout.py"));
  await openBlast(frame);
  await expect(names(frame, "Changed")).toContainText(["checkout"]);
  await expect(names(frame, "Broken")).toHaveText(["handle"]);
  const changes = await rows(frame, "Changed").count();
  await expect(drawing(frame)).toHaveAccessibleName(`Graph of ${changes + 1} nodes and 1 link, 1 broken`);
});

test("a change with many callers leaves room in the drawing for another's", async ({ host, page }) => {
  const core = (result: number) => `def busy():\n    return ${result}\n\n\ndef quiet():\n    return ${result}\n`;
  const callers = Array.from({ length: 40 }, (_, index) => `def use_${index}():\n    busy()\n`);
  const frame = await explore(host, {
    "core.py": core(1),
    "use.py": ["from core import busy, quiet\n", ...callers, "def the_only_one():\n    quiet()\n"].join("\n"),
  });
  host.write({ "core.py": core(2) }, "shop");
  const labels = await watchLabels(frame);
  await page.setViewportSize({ width: 1100, height: 600 });
  await openBlast(frame);
  expect(await labels()).toContain("the_only_one");
});
