// The broken lines of a blast radius, gathered by what holds them.

import type { Broken, Placed } from "../../api/types.ts";

export interface Holder {
  node: Placed;
  lines: Broken[];
}

export interface Breakage {
  /** The definitions that hold broken lines, and the files that are broken only at their top level. */
  holders: Holder[];
  /** The top levels of the other files: imports, as a rule, which are mended along with the definitions. */
  topLevels: Holder[];
}

export function breakage(broken: Broken[]): Breakage {
  const all = new Map<string, Holder>();
  for (const line of broken) {
    const holder = all.get(line.node.id) ?? { node: line.node, lines: [] };
    holder.lines.push(line);
    all.set(line.node.id, holder);
  }
  const covered = new Set(broken.filter(({ node }) => node.id !== node.file).map(({ node }) => node.file));
  const holders = [...all.values()];
  return {
    holders: holders.filter(({ node }) => !covered.has(node.id)),
    topLevels: holders.filter(({ node }) => covered.has(node.id)),
  };
}
