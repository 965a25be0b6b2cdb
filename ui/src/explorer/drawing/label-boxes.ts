// Decides which labels get room, and where. No label covers another, and only a large circle's may cover a node.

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
  side: Side | "over";
  /** An index into the wish's `sizes`. */
  size: number;
}

const SIDES: Side[] = ["below", "right", "left", "above"];
const CLEARANCE = 4;
/** A circle of this radius that finds no room beside it is labelled across itself. */
const LARGE = 15;

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function touches(box: Box, { x, y, radius }: Wish): boolean {
  const dx = Math.max(box.x - x, 0, x - box.x - box.width);
  const dy = Math.max(box.y - y, 0, y - box.y - box.height);
  return dx * dx + dy * dy < radius * radius;
}

function beside({ x, y, radius }: Wish, side: Granted["side"], { width, height }: Wish["sizes"][number]): Box {
  const reach = radius + CLEARANCE;
  const corners: Record<Granted["side"], Point> = {
    over: { x: x - width / 2, y: y - height / 2 },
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
  const isFree = (box: Granted, wish: Wish) =>
    box.x >= bounds.x &&
    box.x + box.width <= bounds.x + bounds.width &&
    box.y >= bounds.y &&
    box.y + box.height <= bounds.y + bounds.height &&
    !taken.some((other) => overlap(box, other)) &&
    !wishes.some((other) => (box.side !== "over" || (other !== wish && other.radius >= LARGE)) && touches(box, other));
  return wishes.map((wish) => {
    // A label with a side of its own shortens before it moves. Any other moves before it shortens.
    const attempts: Granted["side"][][] = wish.side ? [[wish.side], SIDES] : [SIDES];
    if (wish.radius >= LARGE) attempts.push(["over"]);
    for (const sides of attempts) {
      for (const [size, dimensions] of wish.sizes.entries()) {
        for (const side of sides) {
          const box = { ...beside(wish, side, dimensions), side, size };
          // A label that is centred on its circle slides sideways to stay in bounds.
          const slid = Math.max(bounds.x, Math.min(box.x, bounds.x + bounds.width - box.width));
          if (side !== "left" && side !== "right" && Math.abs(slid - box.x) < box.width / 2) box.x = slid;
          if (!isFree(box, wish)) continue;
          taken.push(box);
          return box;
        }
      }
    }
    return null;
  });
}
