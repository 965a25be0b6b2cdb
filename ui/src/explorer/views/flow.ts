// The parts of the scenes that have a direction, and so place their own nodes in rows and columns.

import type { Id, Placed, Related } from "../../api/types.ts";
import { toNode } from "../destination.ts";
import type { Room, SceneLink, SceneNode } from "../drawing/scene.ts";
import type { Palette } from "../palette.ts";
import { fileName, title } from "../wording.ts";

/** The height of a label with its caption, and some air. */
export const ROW = 38;
export const MARGIN = 50;

export function isNarrow(room: Room): boolean {
  return room.width < 560;
}

export function drawn(node: Placed, palette: Palette, rest: Partial<SceneNode>): SceneNode {
  return {
    id: node.id,
    label: title(node),
    caption: `${fileName(node.path)}:${node.start_line}`,
    radius: 5 + Math.min(7, Math.log2(1 + node.degree)),
    colour: palette.colour(node.community),
    look: "disc",
    opens: toNode(node),
    ...rest,
  };
}

export function linkFrom(
  near: Id,
  { node, direction, confidence, through }: Related,
  look: SceneLink["look"],
): SceneLink {
  const [source, target] = direction === "in" ? [node.id, near] : [near, node.id];
  return { source, target, weight: 1, look, guessed: confidence === "AMBIGUOUS", through, tag: through };
}

export function rowsIn(room: Room): number {
  return Math.max(4, Math.floor((room.height - MARGIN) / ROW));
}

/** The height of row `index` of `rows`, centred on zero. */
export function rowAt(index: number, rows: number, room: Room): number {
  return (index - (rows - 1) / 2) * Math.min(2 * ROW, Math.max(ROW, (room.height - MARGIN) / rows));
}
