// The list of what a slice holds: communities, files or symbols.

import type { Id, Slice } from "../../api/types.ts";
import type { Child } from "../../dom.ts";
import { toSliceNode } from "../destination.ts";
import { type Controls, row, section } from "../rows.ts";
import { shortFolder } from "../short-names.ts";
import { count } from "../wording.ts";

/** `community` gives all the rows its colour. */
export function contents(controls: Controls, heading: string, slice: Slice, community?: Id): Child {
  const rows = slice.nodes
    .filter((node) => node.id !== slice.of)
    .map((node) => {
      const isSymbol = node.kind !== "community" && node.kind !== "file";
      const target = { id: node.id, to: toSliceNode(node) };
      return row(controls, target, {
        name: node.kind === "community" ? shortFolder(slice.nodes, node) : node.label,
        detail: isSymbol || node.detail === node.label ? undefined : node.detail,
        note: isSymbol ? node.kind : node.kind === "file" ? count(node.size, "symbol") : count(node.files, "file"),
        colour: controls.palette.colour(community ?? node.id),
      });
    });
  return section(controls, heading, rows, { cut: slice.cut.nodes, empty: "None passes the filters." });
}
