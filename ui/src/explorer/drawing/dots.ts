// The dots inside a community's circle, one for each file. They are one path, and so one stroke of paint.

import type { PlacedNode } from "./scene.ts";
import { spiral } from "./settle.ts";

/** In the scene's units. */
export function dotsOf({ at, radius, dots = 0 }: PlacedNode): Path2D {
  const path = new Path2D();
  const pitch = (radius - 4) / (Math.sqrt(dots) + 0.7);
  for (let index = 0; index < dots; index++) {
    const offset = dots > 1 ? spiral(index) : { x: 0, y: 0 };
    const [x, y, size] = [at.x + offset.x * pitch, at.y + offset.y * pitch, pitch * (0.7 - (0.25 * index) / dots)];
    path.moveTo(x + size, y);
    path.arc(x, y, size, 0, 2 * Math.PI);
  }
  return path;
}
