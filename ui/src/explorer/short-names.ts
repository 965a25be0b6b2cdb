// Names for communities and files that are short, yet tell each from the others on show.

import type { Id, SliceNode } from "../api/types.ts";

function repeated(nodes: SliceNode[], node: SliceNode): boolean {
  return nodes.some((other) => other !== node && other.label === node.label);
}

/** Drops a top folder that all share, and adds the main hub to a name that then says too little. */
export function communityNames(nodes: SliceNode[]): Map<Id, string> {
  const tops = new Set(nodes.map((node) => node.label.split("/")[0]));
  return new Map(
    nodes.map((node) => {
      const folder = (tops.size === 1 && node.label.split("/").slice(1).join("/")) || node.label;
      const hub = node.detail.split(", ")[0];
      return [node.id, hub && repeated(nodes, node) ? `${folder} · ${hub}` : folder];
    }),
  );
}

/** A file's name, with its folder if another of `nodes` has the same name. */
export function fileLabel(nodes: SliceNode[], node: SliceNode): string {
  return repeated(nodes, node) ? node.detail.split("/").slice(-2).join("/") : node.label;
}
