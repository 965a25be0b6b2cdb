// Finds a place for each node of a scene, in a worker unless the scene brings its own.

import type { Id } from "../../api/types.ts";
import source from "./layout.worker.ts?worker";
import type { Point, Room, Scene } from "./scene.ts";
import type { LayoutJob } from "./settle.ts";

export type Places = Map<Id, Point>;

/** Labels stick out further at the sides than above and below, so the map is made a little narrower than its room. */
const LABEL_SPILL = 0.86;

export class Layout {
  readonly #url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  readonly #worker = new Worker(this.#url);
  readonly #waiting: { resolve(places: Places): void; reject(error: Error): void }[] = [];

  constructor() {
    this.#worker.onmessage = (event: MessageEvent<Places>) => this.#waiting.shift()?.resolve(event.data);
    this.#worker.onerror = (event) => this.#waiting.shift()?.reject(new Error(`The layout failed: ${event.message}`));
  }

  async place({ nodes, links }: Scene, room: Room): Promise<Places> {
    const fixed: Places = new Map(nodes.flatMap(({ id, at }) => (at ? [[id, at]] : [])));
    if (fixed.size === nodes.length) return fixed;
    // The fewer the nodes, the more room each gets for its label.
    const gap = Math.min(110, Math.max(40, 0.46 * Math.sqrt((room.width * room.height) / nodes.length)));
    const job: LayoutJob = { nodes, links, aspect: (room.width / room.height) * LABEL_SPILL, gap };
    this.#worker.postMessage(job);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  close(): void {
    this.#worker.terminate();
    URL.revokeObjectURL(this.#url);
  }
}
