// Decides which labels get room, and where. No label covers another label or a node.

import type { Point, Side } from "./scene.ts";

export interface Box extends Point {
  width: number;
  height: number;
}

/** A circle on the screen, and the sizes that its label can take, fullest first. */
export interface Wish extends Point {
  radius: number;
  side?: Side;
  sizes: { width: number; height: number }[];
}

export interface Granted extends Box {
  side: Side;
  /** An index into the wish's `sizes`. */
  size: number;
}

const SIDES: Side[] = ["below", "right", "left", "above"];
const CLEARANCE = 4;

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function touches(box: Box, { x, y, radius }: Wish): boolean {
  const dx = Math.max(box.x - x, 0, x - box.x - box.width);
  const dy = Math.max(box.y - y, 0, y - box.y - box.height);
  return dx * dx + dy * dy < radius * radius;
}

function beside({ x, y, radius }: Wish, side: Side, { width, height }: Wish["sizes"][number]): Box {
  const reach = radius + CLEARANCE;
  const corners: Record<Side, Point> = {
    below: { x: x - width / 2, y: y + reach },
    above: { x: x - width / 2, y: y - reach - height },
    right: { x: x + reach, y: y - height / 2 },
    left: { x: x - reach - width, y: y - height / 2 },
  };
  return { ...corners[side], width, height };
}

/** Serves `wishes` in order, within `bounds`. One that finds no room gets null. */
export function placeLabels(wishes: Wish[], bounds: Box): (Granted | null)[] {
  const taken: Box[] = [];
  const free = (box: Box) =>
    box.x >= bounds.x &&
    box.x + box.width <= bounds.x + bounds.width &&
    !taken.some((other) => overlap(box, other)) &&
    !wishes.some((wish) => touches(box, wish));
  return wishes.map((wish) => {
    // A label with a side of its own shortens before it moves. Any other moves before it shortens.
    for (const sides of wish.side ? [[wish.side], SIDES] : [SIDES]) {
      for (const [size, dimensions] of wish.sizes.entries()) {
        for (const side of sides) {
          const box = beside(wish, side, dimensions);
          if (!free(box)) continue;
          taken.push(box);
          return { ...box, side, size };
        }
      }
    }
    return null;
  });
}
