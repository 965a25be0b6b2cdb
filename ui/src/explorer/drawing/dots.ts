// The dots inside a circle, such as one for each file of a community. Each colour is one path, and so one stroke of paint.

import type { PlacedNode } from "./scene.ts";
import { spiral } from "./settle.ts";

export interface Dots {
  plain: Path2D;
  marked: Path2D;
}

/** In the scene's units. */
export function dotsOf({ at, radius, dots = 0, markedDots = 0 }: PlacedNode): Dots {
  const [plain, marked] = [new Path2D(), new Path2D()];
  const pitch = (radius - 4) / (Math.sqrt(dots) + 0.7);
  for (let index = 0; index < dots; index++) {
    const offset = dots > 1 ? spiral(index) : { x: 0, y: 0 };
    const [x, y, size] = [at.x + offset.x * pitch, at.y + offset.y * pitch, pitch * (0.7 - (0.25 * index) / dots)];
    const path = index < dots - markedDots ? plain : marked;
    path.moveTo(x + size, y);
    path.arc(x, y, size, 0, 2 * Math.PI);
  }
  return { plain, marked };
}
