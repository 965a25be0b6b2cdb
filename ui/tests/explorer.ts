// A small repo to explore, and the parts of the explorer by their roles.

import type { FrameLocator, Locator } from "@playwright/test";
import { expect, type Files, type Host } from "./fixture.ts";

export const STORE = `def save_order(order):
    """Writes one order to the ledger."""
    return encode(order)


def encode(order):
    return repr(order)
`;

export const SHOP: Files = {
  "shop/__init__.py": "",
  "shop/store.py": STORE,
  "shop/checkout.py": "from shop.store import save_order\n\n\ndef checkout(cart):\n    return save_order(cart)\n",
  "shop/web.py": "from shop.checkout import checkout\n\n\ndef handle(request):\n    return checkout(request)\n",
  "tools/lonely.py": "def unrelated():\n    return 1\n",
  "tests/test_web.py": "from shop.web import handle\n\n\ndef test_handle():\n    assert handle(1)\n",
};

export async function explore(host: Host, files = SHOP): Promise<FrameLocator> {
  await host.graph("shop", files);
  const frame = await host.open({ repo: "shop" });
  await shows(frame, "Communities");
  return frame;
}

/** Waits until the view with this heading is listed and drawn. */
export async function shows(frame: FrameLocator, heading: string): Promise<void> {
  await expect(panel(frame).getByRole("heading", { level: 2 })).toHaveText(heading);
  await expect(frame.locator(".explorer")).toHaveAttribute("aria-busy", "false");
}

export async function choose(frame: FrameLocator, name: string): Promise<void> {
  await frame.getByRole("combobox", { name: "Search the graph" }).fill(name);
  await frame
    .getByRole("option")
    .filter({ has: frame.getByText(name, { exact: true }) })
    .first()
    .click();
}

export const panel = (frame: FrameLocator) => frame.getByRole("complementary", { name: "Details" });
export const drawing = (frame: FrameLocator) => frame.getByRole("img", { name: /^Graph of/ });
export const crumbs = (frame: FrameLocator) =>
  frame.getByRole("navigation", { name: "Breadcrumb" }).getByRole("listitem");

export function names(frame: FrameLocator, list: string): Locator {
  return panel(frame).getByRole("region", { name: list, exact: true }).locator(".name");
}

export function rows(frame: FrameLocator, list: string): Locator {
  return panel(frame).getByRole("region", { name: list, exact: true }).getByRole("listitem");
}

export const summary = (frame: FrameLocator) => panel(frame).locator(".summary");

/** Gives a function that returns all the text that has been painted on the drawing since. */
export async function watchLabels(frame: FrameLocator): Promise<() => Promise<string[]>> {
  const painted = await frame.locator("html").evaluateHandle(() => {
    const [texts, paint] = [[] as string[], CanvasRenderingContext2D.prototype.fillText];
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      texts.push(text);
      paint.call(this, text, x, y);
    };
    return texts;
  });
  return () => painted.jsonValue();
}
