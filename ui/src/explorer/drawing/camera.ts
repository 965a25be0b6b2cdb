// Which part of a scene is on the stage. A scene's point is shown at `origin + point * scale`.

import type { PlacedNode, Point, Room } from "./scene.ts";

/** As multiples of the scale at which the whole scene fits. */
const [LEAST_ZOOM, MOST_ZOOM] = [0.5, 8];
/** A small map is enlarged no further than this. */
const LARGEST_FIT = 1.25;
/** The pixels left round a map for its labels. */
const SPILL = { x: 46, y: 36 };

export class Camera {
  room: Room = { width: 1, height: 1 };
  origin: Point = { x: 0, y: 0 };
  scale = 1;
  /** The user has neither panned nor zoomed. */
  isFitted = true;
  #fit = { origin: this.origin, scale: 1 };

  /** A scene that placed itself did so for this room, round zero. Any other is centred, with space for labels. */
  frame(nodes: PlacedNode[], room: Room, placedItself: boolean): void {
    const span = (axis: "x" | "y", length: number) => {
      const low = Math.min(0, ...nodes.map(({ at, radius }) => at[axis] - radius));
      const high = Math.max(0, ...nodes.map(({ at, radius }) => at[axis] + radius));
      const middle = placedItself ? 0 : (low + high) / 2;
      const usable = Math.max(length / 2, length - 2 * (placedItself ? 10 : SPILL[axis]));
      return { middle, scale: usable / (2 * Math.max(1, high - middle, middle - low)) };
    };
    const [across, down] = [span("x", room.width), span("y", room.height)];
    const scale = Math.min(across.scale, down.scale, placedItself ? 1 : LARGEST_FIT);
    const origin = { x: room.width / 2 - across.middle * scale, y: room.height / 2 - down.middle * scale };
    this.room = room;
    this.#fit = { origin, scale };
    if (this.isFitted) this.fit();
  }

  fit(): void {
    Object.assign(this, this.#fit, { isFitted: true });
  }

  pan(by: Point): void {
    this.origin = { x: this.origin.x + by.x, y: this.origin.y + by.y };
    this.isFitted = false;
  }

  /** The point of the stage `about` stays where it is. */
  zoom(factor: number, about: Point = { x: this.room.width / 2, y: this.room.height / 2 }): void {
    const scale = Math.min(MOST_ZOOM * this.#fit.scale, Math.max(LEAST_ZOOM * this.#fit.scale, this.scale * factor));
    const growth = scale / this.scale - 1;
    this.pan({ x: (this.origin.x - about.x) * growth, y: (this.origin.y - about.y) * growth });
    this.scale = scale;
  }
}
