// The user keeps their place: through edits, builds, reloads and Back, and in lists longer than a reply.

import type { FrameLocator } from "@playwright/test";
import { choose, crumbs, explore, names, panel, SHOP, STORE, shows } from "./explorer.ts";
import { expect, test } from "./fixture.ts";

const back = (frame: FrameLocator) => frame.getByRole("button", { name: "Back", exact: true }).click();

test("Back finds a symbol that was renamed, or the file of one that was removed", async ({ host }) => {
  const frame = await explore(host);
  await choose(frame, "encode");
  await shows(frame, "encode");
  await frame.getByRole("button", { name: "Blast radius" }).click();
  await shows(frame, "Blast radius");
  host.write({ "shop/store.py": STORE.replaceAll("encode", "serialise") }, "shop");
  await back(frame);
  await shows(frame, "serialise");
  await expect(frame.getByText("encode has been renamed to serialise.")).toBeVisible();

  await names(frame, "Callers").click();
  await shows(frame, "save_order");
  host.write({ "shop/store.py": "def save_order(order):\n    pass\n" }, "shop");
  await back(frame);
  await shows(frame, "store.py");
  await expect(frame.getByText("serialise is no longer in shop/store.py.")).toBeVisible();
});

test("the view, its filters and the way back outlast an agent's build and a reload", async ({ host, page }) => {
  const frame = await explore(host);
  await names(frame, "Communities").first().click();
  await names(frame, "Files").getByText("store.py").click();
  await names(frame, "Symbols").getByText("save_order").click();
  await shows(frame, "save_order");
  await frame.getByRole("checkbox", { name: "Imports" }).uncheck();

  // These sort first and outweigh the shop, so its files and its community get other numbers.
  const steps = Array.from({ length: 30 }, (_, index) => `def step_${index}():\n    pass\n`).join("\n");
  host.write({ "a/steps.py": steps, "a/use.py": "from a.steps import step_1\n\nstep_1()\n" }, "shop");
  await host.run("call", "graphify_build", '{"repo": "shop", "update": false}');
  await expect(frame.locator(".totals")).toContainText(`${Object.keys(SHOP).length + 2} files`);
  await shows(frame, "save_order");
  await expect(frame.getByRole("checkbox", { name: "Imports" })).not.toBeChecked();
  await back(frame);
  await shows(frame, "store.py");
  await back(frame);
  await expect(names(frame, "Files")).toContainText(["store.py"]);

  await choose(frame, "checkout");
  await shows(frame, "checkout");
  await expect(page).toHaveURL(/symbol=checkout/);
  await page.reload();
  await shows(frame, "checkout");
  await expect(frame.getByRole("checkbox", { name: "Imports" })).not.toBeChecked();
  await frame.getByRole("button", { name: "Repos" }).click();
  await expect(page).toHaveURL(/#repo=$/);
  await page.reload();
  await expect(frame.getByRole("article", { name: "shop" })).toBeVisible();
});

test("a long list goes on to its end, with every calling line, and Back returns to the row", async ({ host }) => {
  const callers = Array.from({ length: 230 }, (_, index) => `def use_${index}():\n    log()\n    log()\n`);
  const frame = await explore(host, { "many.py": ["def log():\n    pass\n", ...callers].join("\n") });
  await choose(frame, "log");
  await expect(names(frame, "Callers")).toHaveCount(100);
  await expect(panel(frame).getByRole("button", { name: /^use_0/ })).toContainText("many.py:5, 6");
  await frame.getByRole("button", { name: "Show more (130 are not listed)" }).click();
  await frame.getByRole("button", { name: "Show more (30 are not listed)" }).click();
  await expect(names(frame, "Callers")).toHaveText(callers.map((_, index) => `use_${index}`));

  const row = panel(frame).getByRole("button", { name: /^use_215/ });
  await row.click();
  await shows(frame, "use_215");
  await back(frame);
  await expect(row).toBeFocused();
  await expect(row).toBeInViewport();
});

test("a double click opens one level", async ({ host, page }) => {
  const frame = await explore(host, { "only.py": STORE });
  // The second click comes when the first has opened the next view, with its file under the pointer.
  await frame.locator(".canvas").click();
  await expect(names(frame, "Files")).toHaveText(["only.py"]);
  await expect(frame.locator(".explorer")).toHaveAttribute("aria-busy", "false");
  for (const part of [frame.locator(".canvas"), names(frame, "Files")]) {
    await part.hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  await expect(frame.locator(".explorer")).toHaveAttribute("aria-busy", "false");
  await expect(crumbs(frame)).toHaveCount(2);
});
