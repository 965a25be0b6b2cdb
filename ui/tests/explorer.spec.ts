// The explorer, driven as an operator would, against the real plugin and driver.

import type { FrameLocator, Locator } from "@playwright/test";
import { expect, type Files, type Host, test } from "./fixture.ts";

const STORE = `def save_order(order):
    """Writes one order to the ledger."""
    return encode(order)


def encode(order):
    return repr(order)
`;

const SHOP: Files = {
  "shop/__init__.py": "",
  "shop/store.py": STORE,
  "shop/checkout.py": "from shop.store import save_order\n\n\ndef checkout(cart):\n    return save_order(cart)\n",
  "shop/web.py": "from shop.checkout import checkout\n\n\ndef handle(request):\n    return checkout(request)\n",
  "tools/lonely.py": "def unrelated():\n    return 1\n",
  "tests/test_web.py": "from shop.web import handle\n\n\ndef test_handle():\n    assert handle(1)\n",
};

async function explore(host: Host, files = SHOP): Promise<FrameLocator> {
  await host.graph("shop", files);
  const frame = await host.open({ repo: "shop" });
  await shows(frame, "Communities");
  return frame;
}

/** Waits until the view with this heading is listed and drawn. */
async function shows(frame: FrameLocator, heading: string): Promise<void> {
  await expect(panel(frame).getByRole("heading", { level: 2 })).toHaveText(heading);
  await expect(frame.locator(".explorer")).toHaveAttribute("aria-busy", "false");
}

async function choose(frame: FrameLocator, name: string): Promise<void> {
  await frame.getByRole("combobox").fill(name);
  await frame
    .getByRole("option")
    .filter({ has: frame.getByText(name, { exact: true }) })
    .first()
    .click();
}

const panel = (frame: FrameLocator) => frame.getByRole("complementary", { name: "Details" });
const drawing = (frame: FrameLocator) => frame.getByRole("img", { name: /^Graph of/ });
const crumbs = (frame: FrameLocator) => frame.getByRole("navigation", { name: "Breadcrumb" }).getByRole("listitem");

function names(frame: FrameLocator, list: string): Locator {
  return panel(frame).getByRole("region", { name: list, exact: true }).locator(".name");
}

test("communities open to files, then symbols, and the breadcrumb leads back", async ({ host }) => {
  const frame = await explore(host);
  await expect(frame.locator(".totals")).toContainText("6 files");
  await names(frame, "Communities").first().click();
  await names(frame, "Files").getByText("store.py").click();
  await names(frame, "Symbols").getByText("encode").click();
  await shows(frame, "encode");
  await expect(crumbs(frame)).toHaveText(["All communities", /shop/, "store.py", "encode"]);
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

  await frame.getByRole("combobox").fill("zzzqqq");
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
  await pathTo("unrelated");
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 2 nodes and 0 links");
});

test("one control shows the blast radius of uncommitted changes", async ({ host }) => {
  const frame = await explore(host);
  const control = frame.getByRole("button", { name: "Blast radius" });
  await control.click();
  await shows(frame, "Blast radius");
  await expect(names(frame, "Changed")).toHaveCount(0);
  await control.click();
  await shows(frame, "Communities");

  host.write({ "shop/store.py": STORE.replace("return encode(order)", "return encode([order])") }, "shop");
  await control.click();
  await expect(names(frame, "Changed")).toHaveText(["save_order"]);
  await expect(names(frame, "Affected")).toContainText(["checkout", "handle"]);
  await expect(panel(frame)).not.toContainText("unrelated");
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

test("at a phone's width, nothing spills sideways", async ({ host, page }) => {
  await page.setViewportSize({ width: 375, height: 720 });
  const frame = await explore(host);
  await choose(frame, "save_order");
  await shows(frame, "save_order");
  for (const part of [
    drawing(frame),
    frame.getByRole("combobox"),
    frame.getByRole("button", { name: "Blast radius" }),
  ]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }
  expect(await frame.locator(".explorer").evaluate((root) => root.scrollWidth)).toBeLessThanOrEqual(375);
});

test("without WebGL, the lists still work", async ({ host, page }) => {
  await page.addInitScript(() => {
    const real = HTMLCanvasElement.prototype.getContext;
    Object.assign(HTMLCanvasElement.prototype, {
      getContext(kind: string, options: unknown) {
        return kind.includes("webgl") ? null : Reflect.apply(real, this, [kind, options]);
      },
    });
  });
  const frame = await explore(host);
  await expect(frame.getByText("This browser has no WebGL")).toBeVisible();
  await names(frame, "Communities").first().click();
  await names(frame, "Files").getByText("store.py").click();
  await names(frame, "Symbols").getByText("save_order").click();
  await expect(names(frame, "Callers")).toHaveText(["checkout"]);
});

test("HTML in a file's name and in a doc comment stays text", async ({ host }) => {
  const file = "<img src=x onerror=alert(1)>.py";
  const doc = "Makes <b>bold</b> text. <script>alert(1)</script>";
  const frame = await explore(host, { [file]: `def render():\n    """${doc}"""\n` });
  const injected = frame.locator(".explorer").locator("img, b, script");
  await frame.getByRole("combobox").fill("render");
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
