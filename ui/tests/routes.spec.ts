// An application's routes: the list by prefix, and the way through one.

import type { FrameLocator } from "@playwright/test";
import { choose, crumbs, drawing, explore, names, panel, rows, shows, summary, watchLabels } from "./explorer.ts";
import { expect, type Files, test } from "./fixture.ts";

const VIEWS = `from flask import Flask

from shop.billing import place

app = Flask(__name__)


@app.post("/orders")
def create_order():
    return place(3)


@app.get("/orders/<int:key>")
def show_order(key):
    return str(key)
`;

const APPLICATION: Files = {
  "shop/__init__.py": "",
  "shop/views.py": VIEWS,
  "shop/billing.py": "from shop.models import Order\n\n\ndef place(amount):\n    return Order(amount)\n",
  "shop/models.py": "class Order:\n    pass\n",
  "kiosk.py":
    'import requests\n\n\ndef submit():\n    requests.post("http://localhost/orders")\n\n\ndef on_click():\n    submit()\n',
  "tests/test_orders.py": 'from shop.views import app\n\n\ndef test_create():\n    app.test_client().post("/orders")\n',
};

async function openRoutes(frame: FrameLocator): Promise<void> {
  await frame.getByRole("button", { name: "Routes" }).click();
  await shows(frame, "Routes");
}

test("a route is listed with its handler, clients and tests, and opens into its way to the models", async ({
  host,
  page,
}) => {
  const frame = await explore(host, APPLICATION);
  await openRoutes(frame);
  await expect(summary(frame)).toHaveText("2 routes. No test is known to reach 1 of them.");
  await expect(rows(frame, "/orders")).toHaveText([
    "POST /orderscreate_order · 1 client · 1 test",
    "GET /orders/{key}no known testshow_order",
  ]);
  await frame.getByRole("checkbox", { name: "No known test" }).check();
  await expect(names(frame, "/orders/{key}")).toHaveText(["GET /orders/{key}"]);
  await frame.getByRole("checkbox", { name: "No known test" }).uncheck();

  const labels = await watchLabels(frame);
  await rows(frame, "/orders").first().click();
  await shows(frame, "POST /orders");
  await expect(names(frame, "Clients")).toHaveText(["submit"]);
  await expect(names(frame, "Handlers")).toHaveText(["create_order"]);
  await expect(rows(frame, "Models")).toHaveText([/^Orderin place, shop\/billing.py:5/]);
  await expect(names(frame, "Tests")).toHaveText(["test_create"]);
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 6 nodes and 5 links, 2 handed over");
  expect(await labels()).toEqual(expect.arrayContaining(["on_click", "submit", "create_order", "place", "Order"]));

  // The route is found again by its name, though its id has gone.
  await page.goto((await page.evaluate(() => location.href)).replace(/id=\w+/, "id=n1"));
  await page.reload();
  await shows(frame, "POST /orders");

  await rows(frame, "Handlers").click();
  await shows(frame, "create_order");
  await expect(rows(frame, "Callers")).toHaveText([/^POST \/ordersover HTTP/]);

  await choose(frame, "on_click");
  await shows(frame, "on_click");
  await frame.getByRole("button", { name: "Find a path from here" }).click();
  await choose(frame, "place");
  await expect(names(frame, "Stops")).toHaveText(["on_click", "submit", "POST /orders", "create_order", "place"]);
  await expect(drawing(frame)).toHaveAccessibleName(/, 2 handed over$/);

  host.write({ "shop/billing.py": "def place(amount, currency):\n    return amount\n" }, "shop");
  await frame.getByRole("button", { name: "Blast radius" }).click();
  await expect(rows(frame, "Broken")).toHaveText([/passes too few arguments to place/]);
  await expect(names(frame, "Routes that reach it")).toHaveText(["POST /orders"]);
});

test("many routes are drawn and listed by prefix, and can be narrowed", async ({ host }) => {
  const view = (area: string, index: number) =>
    `@app.get("/api/${area}/r${index}")\ndef ${area}_${index}():\n    pass\n`;
  const views = ["users", "items", "carts", "shops"].flatMap((area) => [0, 1, 2, 3, 4, 5].map((n) => view(area, n)));
  const frame = await explore(host, {
    "app.py": ["from flask import Flask\napp = Flask(__name__)\n", ...views].join("\n"),
  });
  await openRoutes(frame);
  const prefixes = panel(frame).getByRole("heading", { level: 3 });
  await expect(prefixes).toHaveText(["/api/carts6", "/api/items6", "/api/shops6", "/api/users6"]);
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 5 nodes and 4 links");

  const text = frame.getByRole("textbox", { name: "Containing" });
  await text.fill("USERS_3");
  await text.press("Enter");
  await expect(panel(frame).locator(".name")).toHaveText(["GET /api/users/r3"]);
  await panel(frame).locator(".name").click();
  await expect(summary(frame)).toContainText("No test is known to reach it.");
  await expect(crumbs(frame)).toHaveText(["All communities", "Routes", "GET /api/users/r3"]);

  host.write({ "app.py": "" }, "shop");
  await frame.getByRole("button", { name: "Back" }).click();
  await expect(summary(frame)).toContainText("No route is known here.");
});
