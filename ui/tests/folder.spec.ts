// The repos that are on, explored together.

import { button } from "./cards.ts";
import { choose, crumbs, drawing, names, panel, rows, shows, summary } from "./explorer.ts";
import { expect, test } from "./fixture.ts";

const manifest = (name: string, needs = "") => `[project]\nname = "${name}"\ndependencies = [${needs}]\n`;

test("the folder's view shows the calls and requests between repos, and search and paths cross them", async ({
  host,
}) => {
  await host.graph("ledger", {
    "pyproject.toml": manifest("ledger"),
    "ledger/__init__.py": "def post_entry(amount):\n    return amount\n",
  });
  await host.graph("api", {
    "pyproject.toml": manifest("api", '"ledger", "flask"'),
    "server.py":
      'from flask import Flask\nfrom ledger import post_entry\n\napp = Flask(__name__)\n\n\n@app.post("/pay")\ndef pay():\n    return post_entry(1)\n',
  });
  await host.graph("kiosk", {
    "till.py": 'import requests\n\n\ndef ring_up():\n    requests.post("http://api/pay")\n',
  });

  // Alone, the library cannot know of its users, and says so.
  const frame = await host.open({ repo: "ledger" });
  await frame.getByRole("button", { name: "Unused" }).click();
  await expect(names(frame, "Unused here, but exported")).toHaveText(["post_entry"]);
  await button(frame, "Count them").click();
  await expect(summary(frame)).toHaveText("No unused definition was found.");

  await button(frame, "Repos").click();
  await button(frame, "Explore together").click();
  await shows(frame, "All repos");
  await expect(rows(frame, "Between repos")).toHaveText(["api → ledger1 call", "kiosk → api1 request"]);
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 3 nodes and 2 links, 1 handed over");
  await rows(frame, "Between repos").last().click();
  await expect(rows(frame, "Requests")).toHaveText([/^POST \/paycalled by ring_up at kiosk\/till.py:5/]);

  await choose(frame, "ring_up");
  await expect(crumbs(frame).first()).toHaveText("All repos");
  await button(frame, "Find a path from here").click();
  await choose(frame, "post_entry");
  await expect(names(frame, "Stops")).toHaveText(["ring_up", "POST /pay", "pay", "post_entry"]);

  await crumbs(frame).first().click();
  await shows(frame, "All repos");
  await host.run("off", "ledger");
  await expect(names(frame, "Repos")).toHaveText(["api", "kiosk"]);
  await expect(panel(frame)).not.toContainText("ledger");
  await rows(frame, "Repos").first().click();
  await shows(frame, "Communities");
  await expect(frame.locator(".shell-place")).toHaveText("api");
});
