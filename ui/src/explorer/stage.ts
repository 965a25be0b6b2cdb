// The drawing: sigma's canvas with the labels above it, and the pointer and keys that move through it.

import Graph from "graphology";
import Sigma from "sigma";
import { extremityArrow, layerPlain, pathCurved } from "sigma/rendering";
import type { Id } from "../api/types.ts";
import { Labels, type PlacedNode, type Projection } from "./labels.ts";
import type { Places } from "./layout.ts";
import { type Focus, marks } from "./marks.ts";
import type { Palette } from "./palette.ts";
import type { Point, Room, Scene, SceneLink } from "./scene.ts";
import type { Destination } from "./view.ts";

const PAN_KEYS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: 1 },
  ArrowDown: { x: 0, y: -1 },
};
/** How near to a small node a finger or pointer must come, in pixels. */
const LEAST_TARGET = 10;

function renderer(container: HTMLElement) {
  return new Sigma(new Graph(), container, {
    primitives: {
      edges: {
        variables: { curvature: { type: "number", default: 0 } },
        paths: [pathCurved({ segments: 12, curvature: { attribute: "curvature" } })],
        extremities: [extremityArrow()],
        layers: [layerPlain()],
      },
    },
    styles: {
      nodes: {
        x: { attribute: "x" },
        y: { attribute: "y" },
        size: { attribute: "size" },
        color: { attribute: "color" },
        zIndex: { attribute: "zIndex" },
      },
      edges: {
        size: { attribute: "size" },
        color: { attribute: "color" },
        opacity: { attribute: "opacity" },
        head: { attribute: "head" },
        curvature: { attribute: "curvature" },
      },
    },
    settings: {
      renderLabels: false,
      allowInvalidContainer: true,
      enableCameraRotation: false,
      zoomToSizeRatioFunction: (ratio) => ratio,
      minCameraRatio: 0.12,
      maxCameraRatio: 2,
      minEdgeThickness: 0.8,
      stagePadding: 0,
      // Nodes are found by geometry, so sigma's picking buffer can be tiny.
      pickingDownSizingRatio: 16,
    },
  });
}

export class Stage {
  readonly #container: HTMLElement;
  readonly #palette: Palette;
  readonly #sigma: ReturnType<typeof renderer>;
  readonly #labels = new Labels();
  readonly #resizes = new ResizeObserver(() => this.#sigma.resize().scheduleRender());
  #nodes: PlacedNode[] = [];
  #links: SceneLink[] = [];
  #focus: Focus | null = null;

  /** Throws if the browser has no WebGL. */
  constructor(container: HTMLElement, palette: Palette, go: (to: Destination) => void) {
    this.#container = container;
    this.#palette = palette;
    this.#sigma = renderer(container);
    this.#labels.canvas.className = "labels";
    container.append(this.#labels.canvas);
    this.#resizes.observe(container);

    this.#sigma.on("afterRender", () => {
      const { x, y, ratio } = this.#sigma.getCamera();
      this.#labels.paint(
        this.#projection(),
        this.#sigma.getDimensions(),
        x === 0.5 && y === 0.5 && ratio === 1,
        this.#focus,
      );
    });
    const open = ({ event }: { event: Point }) => {
      const destination = this.#nodeAt(event)?.opens;
      if (destination) go(destination);
    };
    this.#sigma.on("clickNode", open).on("clickStage", open);
    // The first click has opened a new view, which the second must not zoom.
    const ignore = (event: { preventSigmaDefault(): void }) => event.preventSigmaDefault();
    this.#sigma.on("doubleClickNode", ignore).on("doubleClickStage", ignore);
    container.onpointermove = (event) => {
      if (event.buttons !== 0) return;
      const node = this.#nodeAt({ x: event.offsetX, y: event.offsetY });
      container.classList.toggle("pointing", Boolean(node?.opens));
      container.title = node ? [node.label, node.caption ?? ""].join("\n").trim() : "";
      this.point(node?.id ?? null);
    };
    container.onpointerleave = () => this.point(null);
    container.onkeydown = (event) => this.#press(event);
  }

  show(scene: Scene, places: Places, room: Room): void {
    this.#nodes = scene.nodes.map((node) => ({ ...node, at: places.get(node.id) ?? { x: 0, y: 0 } }));
    this.#links = scene.links;
    this.#focus = null;
    this.#labels.set(this.#nodes, this.#palette);
    // A scene that placed itself did so for this room. Any other is centred, with space for labels and the legend.
    const own = scene.nodes.every((node) => node.at);
    const extent = (axis: "x" | "y", sign: number, margin: number, least: number): [number, number] => {
      const low = Math.min(0, ...this.#nodes.map(({ at, radius }) => sign * at[axis] - radius)) - margin;
      const high = Math.max(0, ...this.#nodes.map(({ at, radius }) => sign * at[axis] + radius)) + margin;
      const half = Math.max(least / 2, own ? Math.max(-low, high) : (high - low) / 2);
      const middle = own ? 0 : (low + high) / 2;
      return [middle - half, middle + half];
    };
    const least = own ? 1 : 0.8;
    this.#sigma.setCustomBBox({
      x: extent("x", 1, own ? 10 : 64, room.width * least),
      y: extent("y", -1, own ? 10 : 44, room.height * least),
    });
    this.#sigma.getCamera().cancelAnimation().setState({ x: 0.5, y: 0.5, ratio: 1 });
    this.#draw();
  }

  /** Lights one node and its ties, or with null, or an id that is not drawn, everything. */
  point(id: Id | null): void {
    const drawn = this.#nodes.find((node) => node.id === id)?.id;
    if (drawn === this.#focus?.id) return;
    const ends = this.#links.flatMap(({ source, target }) => (source === id || target === id ? [source, target] : []));
    this.#focus = drawn === undefined ? null : { id: drawn, near: new Set([drawn, ...ends]) };
    this.#draw();
  }

  zoom(way: "in" | "out" | "fit"): void {
    const camera = this.#sigma.getCamera();
    const options = { duration: matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 200 };
    void (way === "in" ? camera.zoomIn(options) : way === "out" ? camera.zoomOut(options) : camera.reset(options));
  }

  close(): void {
    this.#resizes.disconnect();
    this.#sigma.kill();
  }

  #draw(): void {
    this.#sigma.setGraph(marks(this.#nodes, this.#links, this.#focus, this.#palette));
  }

  #projection(): Projection {
    const origin = this.#sigma.graphToViewport({ x: 0, y: 0 });
    return { origin, scale: (this.#sigma.graphToViewport({ x: 1000, y: 0 }).x - origin.x) / 1000 };
  }

  #nodeAt(point: Point): PlacedNode | undefined {
    const projection = this.#projection();
    const { origin, scale } = projection;
    const under = this.#nodes.find(
      ({ at, radius }) =>
        Math.hypot(origin.x + at.x * scale - point.x, origin.y + at.y * scale - point.y) <=
        Math.max(LEAST_TARGET, radius * scale),
    );
    return under ?? this.#labels.at(point, projection);
  }

  #press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target !== this.#container) return;
    const pan = PAN_KEYS[event.key];
    if (pan) {
      const step = ({ x, y, ratio }: Point & { ratio: number }) => ({
        x: x + pan.x * ratio * 0.08,
        y: y + pan.y * ratio * 0.08,
      });
      this.#sigma.getCamera().updateState(step);
    } else if (event.key === "+" || event.key === "=") this.zoom("in");
    else if (event.key === "-") this.zoom("out");
    else if (event.key === "0") this.zoom("fit");
    else return;
    event.preventDefault();
  }
}
