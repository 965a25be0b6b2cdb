// Labels tell things apart, and stay on the stage.

import { expect, test } from "@playwright/test";
import { placeLabels } from "../src/explorer/drawing/label-boxes.ts";
import { abbreviate, distinctEnding } from "../src/explorer/short-names.ts";

test("files of one name keep as many folders as tell them apart", () => {
  const paths = ["django/db/models/lookups.py", "django/contrib/gis/db/models/lookups.py", "django/db/utils.py"];
  expect(paths.map((path) => distinctEnding(paths, path))).toEqual([
    "django/db/models/lookups.py",
    "gis/db/models/lookups.py",
    "utils.py",
  ]);
});

test("long names keep the part that tells them apart", () => {
  for (const names of [
    ["AdminFormTests.test_saving_an_empty_form", "UserFormTests.test_saving_an_empty_form"],
    ["a_rather_long_prefix_create_many_related_manager", "a_rather_long_prefix_delete_many_related_manager"],
    ["django/db/models/lookups.py", "gis/db/models/lookups.py"],
    ["test_a_rather_long_name_one", "test_a_rather_long_name_two"],
  ]) {
    for (const most of [16, 22, 30]) {
      const short = names.map((name) => abbreviate(names, name, most));
      expect(new Set(short).size, short.join(" ")).toBe(2);
      expect(Math.max(...short.map((name) => name.length))).toBeLessThanOrEqual(most);
    }
  }
});

test("a large circle is labelled even when it is hemmed in, and no label leaves the stage", () => {
  const sizes = [{ width: 70, height: 16 }];
  const around = [0, 1, 2, 3].map((side) => ({
    x: 100 + 60 * Math.cos((side * Math.PI) / 2),
    y: 100 + 60 * Math.sin((side * Math.PI) / 2),
    radius: 8,
    sizes,
  }));
  const boxes = placeLabels([{ x: 100, y: 100, radius: 40, sizes }, ...around], {
    x: 20,
    y: 20,
    width: 160,
    height: 160,
  });
  expect(boxes[0]?.side).toBe("over");
  for (const { x, y, width, height } of boxes.filter((box) => box !== null)) {
    expect([x >= 20, y >= 20, x + width <= 180, y + height <= 180]).toEqual([true, true, true, true]);
  }
});
