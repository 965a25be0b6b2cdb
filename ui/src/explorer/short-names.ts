// Names for communities, files and symbols that are short, yet tell each from the others on show.

import type { SliceNode } from "../api/types.ts";

/** A community's folder, without the top folders that all of `nodes` share: `src/main/java/org/shop/` says nothing. */
export function shortFolder(nodes: SliceNode[], node: SliceNode): string {
  const parts = node.label.split("/");
  const isOwn = (part: string, depth: number) => nodes.some((other) => other.label.split("/")[depth] !== part);
  const first = parts.findIndex(isOwn);
  return parts.slice(first < 0 ? -1 : first).join("/");
}

/** A community's folder, with its main hub if another of `nodes` has the same folder. */
export function communityName(nodes: SliceNode[], node: SliceNode): string {
  const [folder, hub] = [shortFolder(nodes, node), node.detail.split(", ")[0]];
  return hub && nodes.some((other) => other !== node && other.label === node.label) ? `${folder} · ${hub}` : folder;
}

/** The fewest last parts of `path` that none of the other `paths` ends with: `gis/db/models/lookups.py`. */
export function distinctEnding(paths: string[], path: string): string {
  const parts = path.split("/");
  const endings = parts.map((_, index) => parts.slice(-index - 1).join("/"));
  return endings.find((end) => !paths.some((other) => other !== path && `/${other}`.endsWith(`/${end}`))) ?? path;
}

/** `name` in at most `most` letters. It keeps its end, and whatever else tells it from the rest of `names`. */
export function abbreviate(names: string[], name: string, most: number): string {
  const letters = [...name];
  if (letters.length <= most) return name;
  // Cut a path or a qualified name between its parts, if there is such a place.
  const end = letters
    .slice(1 - most)
    .join("")
    .replace(/^[^/.]*[/.](?=.{5})/, "");
  const rivals = names.filter((other) => other !== name && other.endsWith(end)).map((other) => [...other]);
  if (rivals.length === 0) return `…${end}`;

  // `AdminFormTests.test_save` beside `UserFormTests.test_save` gives `AdminF…test_save`.
  const shared = Math.max(...rivals.map((other) => letters.findLastIndex((_, at) => differs(letters, other, at))));
  const tail = Math.floor(most / 2) - 1;
  const start = Math.max(0, shared + 3 - (most - tail - 2));
  const middle = letters.slice(start, start + most - tail - (start > 0 ? 2 : 1)).join("");
  return `${start > 0 ? "…" : ""}${middle}…${letters.slice(-tail).join("")}`;
}

/** Whether two names, lined up at their ends, differ at the index `at` of the first. */
function differs(name: string[], other: string[], at: number): boolean {
  return name[at] !== other[at + other.length - name.length];
}
