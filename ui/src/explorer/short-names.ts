// Names for communities and files that are short, yet tell each from the others on show.

import type { SliceNode } from "../api/types.ts";

function repeated(nodes: SliceNode[], node: SliceNode): boolean {
  return nodes.some((other) => other !== node && other.label === node.label);
}

/** A community's folder, without a top folder that all of `nodes` share. */
export function shortFolder(nodes: SliceNode[], node: SliceNode): string {
  const [top, ...rest] = node.label.split("/");
  return rest.length > 0 && nodes.every((other) => other.label.split("/")[0] === top) ? rest.join("/") : node.label;
}

/** A community's folder, with its main hub if another of `nodes` has the same folder. */
export function communityName(nodes: SliceNode[], node: SliceNode): string {
  const [folder, hub] = [shortFolder(nodes, node), node.detail.split(", ")[0]];
  return hub && repeated(nodes, node) ? `${folder} · ${hub}` : folder;
}

/** A file's name, with its folder if another of `nodes` has the same name. */
export function fileLabel(nodes: SliceNode[], node: SliceNode): string {
  return repeated(nodes, node) ? node.detail.split("/").slice(-2).join("/") : node.label;
}
