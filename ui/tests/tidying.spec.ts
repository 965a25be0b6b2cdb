// Unused code, import cycles, and what a symbol says of its use.

import { choose, drawing, explore, names, panel, rows, SHOP, shows, summary } from "./explorer.ts";
import { expect, test } from "./fixture.ts";

test("unused code opens into the graph, and a symbol says why it may be used", async ({ host }) => {
  const frame = await explore(host, {
    ...SHOP,
    "shop/extras.py":
      "import atexit\n\n\ndef _forgotten():\n    pass\n\n\ndef nightly_report():\n    pass\n\n\n@atexit.register\ndef farewell():\n    pass\n",
    "jobs.yaml": "run: shop.extras.nightly_report\n",
  });
  const usage = panel(frame).getByRole("group", { name: "Usage" });
  await frame.getByRole("button", { name: "Unused" }).click();
  await expect(names(frame, "Unused")).toHaveText(["_forgotten"]);
  await expect(names(frame, "Unused here, but exported")).toHaveText(["unrelated"]);
  await expect(summary(frame)).toContainText("2 others have no resolved use, but may be used.");

  const folder = frame.getByRole("textbox", { name: "Folder" });
  await folder.fill("nowhere");
  await folder.press("Enter");
  await expect(summary(frame)).toHaveText("The graph has no folder or source file “nowhere”.");
  await folder.fill("shop");
  await folder.press("Enter");
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 2 nodes and 1 link");
  await rows(frame, "Unused").click();
  await shows(frame, "_forgotten");
  await expect(usage).toContainText("UnusedNothing in the graph uses it");

  await choose(frame, "nightly_report");
  await expect(rows(frame, "Mentions")).toHaveText(["jobs.yaml:1run: shop.extras.nightly_report"]);
  await expect(usage).toContainText("Possibly used");
  await choose(frame, "farewell");
  await expect(usage).toContainText(/Possibly usedEntry.*A decorator/);
  await choose(frame, "encode");
  await expect(usage).toHaveText("UsedExported");
});

test("an import cycle opens into its round, until it is broken", async ({ host, page }) => {
  const frame = await explore(host, {
    "a.py": "import b\n",
    "b.py": "\nimport c\n",
    "c.py": "import a\n",
    "d.py": "import a\n",
  });
  await frame.getByRole("button", { name: "Cycles" }).click();
  await expect(names(frame, "Cycles")).toHaveText(["a.py → b.py → c.py"]);
  await rows(frame, "Cycles").click();
  await expect(rows(frame, "Imports")).toHaveText(["a.pya.py:1import b", "b.pyb.py:2import c", "c.pyc.py:1import a"]);
  await expect(drawing(frame)).toHaveAccessibleName("Graph of 3 nodes and 3 links");

  host.write({ "c.py": "" }, "shop");
  await page.reload();
  await expect(summary(frame)).toHaveText("No files are known to import each other.");
  await expect(frame.getByText("No cycle that is listed passes through a.py any more.")).toBeVisible();
});
