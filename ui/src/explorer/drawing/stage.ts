// The canvas, and the pointers and keys that move through it. A scene has a few dozen nodes, so it is painted whole,
// in 2D, whenever anything changes.

import type { Id } from "../../api/types.ts";
import { el } from "../../dom.ts";
import type { Destination } from "../destination.ts";
import type { Palette } from "../palette.ts";
import { Camera } from "./camera.ts";
import { Labels } from "./labels.ts";
import type { Places } from "./layout.ts";
import { type Focus, Painter } from "./paint.ts";
import type { PlacedNode, Point, Room, Scene, SceneLink } from "./scene.ts";

export type Zoom = "in" | "out" | "fit";

const ZOOM_STEP = 1.5;
const PAN_KEYS: Record<string, Point> = {
  ArrowLeft: { x: 60, y: 0 },
  ArrowRight: { x: -60, y: 0 },
  ArrowUp: { x: 0, y: 60 },
  ArrowDown: { x: 0, y: -60 },
};
/** How near to a small node a finger or pointer must come, in pixels. */
const LEAST_TARGET = 10;
/** A press that moves further than this is a drag, and no click. */
const DRAG = 5;

export class Stage {
  readonly #canvas = el("canvas");
  readonly element = el("div", { class: "canvas", tabIndex: 0, role: "img" }, this.#canvas);
  readonly #context = this.#canvas.getContext("2d");
  readonly #camera = new Camera();
  readonly #labels = new Labels();
  readonly #pointers = new Map<number, Point>();
  #painter?: Painter;
  #nodes: PlacedNode[] = [];
  #links: SceneLink[] = [];
  #focus: Focus | null = null;
  #dragged = 0;
  #frame = 0;

  constructor(
    private readonly palette: Palette,
    go: (to: Destination) => void,
  ) {
    const { element } = this;
    element.onclick = (event) => {
      // The first click of two has opened a new view, in which the second must open nothing.
      const destination = event.detail < 2 && this.#dragged < DRAG && this.#nodeAt(offsetOf(event))?.opens;
      if (destination) go(destination);
    };
    element.onpointerdown = (event) => {
      if (event.button !== 0) return;
      if (this.#pointers.size === 0) this.#dragged = 0;
      this.#pointers.set(event.pointerId, offsetOf(event));
      element.setPointerCapture(event.pointerId);
    };
    element.onpointerup = element.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    element.onpointermove = (event) => (this.#pointers.has(event.pointerId) ? this.#drag(event) : this.#hover(event));
    element.onpointerleave = () => this.point();
    element.onkeydown = (event) => this.#press(event);
    element.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
      this.#camera.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), offsetOf(event));
      this.#schedule();
    };
  }

  show(scene: Scene, places: Places, room: Room, isNew: boolean): void {
    this.#nodes = scene.nodes.map((node) => ({ ...node, at: places.get(node.id) ?? { x: 0, y: 0 } }));
    this.#links = scene.links;
    this.#focus = null;
    this.#camera.frame(
      this.#nodes,
      room,
      scene.nodes.every((node) => node.at),
    );
    if (isNew) this.#camera.fit();
    if (!this.#context) return;
    this.#painter = new Painter(this.#context, this.#nodes, this.#links, this.palette);
    this.#labels.set(this.#context, this.#nodes, this.palette);
    this.#paint();
  }

  /** Lights the first of these nodes that is drawn, and its ties. If there is none, it lights everything. */
  point(...ids: (Id | undefined)[]): void {
    const id = ids.find((id) => this.#nodes.some((node) => node.id === id));
    if (id === this.#focus?.id) return;
    const ends = this.#links.flatMap(({ source, target }) => (source === id || target === id ? [source, target] : []));
    this.#focus = id === undefined ? null : { id, near: new Set([id, ...ends]) };
    this.#schedule();
  }

  zoom(way: Zoom): void {
    if (way === "fit") this.#camera.fit();
    else this.#camera.zoom(way === "in" ? ZOOM_STEP : 1 / ZOOM_STEP);
    this.#schedule();
  }

  #schedule(): void {
    this.#frame ||= requestAnimationFrame(() => this.#paint());
  }

  #paint(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const [context, { room }] = [this.#context, this.#camera];
    if (!context) return;
    const [width, height] = [Math.round(room.width * devicePixelRatio), Math.round(room.height * devicePixelRatio)];
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, room.width, room.height);
    this.#painter?.paint(this.#camera, this.#focus);
    this.#labels.paint(context, this.#camera, this.#focus);
  }

  #nodeAt(point: Point): PlacedNode | undefined {
    const { origin, scale } = this.#camera;
    const under = this.#nodes.find(
      ({ at, radius }) =>
        Math.hypot(origin.x + at.x * scale - point.x, origin.y + at.y * scale - point.y) <=
        Math.max(LEAST_TARGET, radius * scale),
    );
    return under ?? this.#labels.at(point, this.#camera);
  }

  #hover(event: PointerEvent): void {
    const node = this.#nodeAt(offsetOf(event));
    this.element.classList.toggle("pointing", Boolean(node?.opens));
    this.element.title = node ? [node.label, node.caption ?? ""].join("\n").trim() : "";
    this.point(node?.id);
  }

  /** One pointer pans. Two pinch, each about the other. */
  #drag(event: PointerEvent): void {
    const to = offsetOf(event);
    const from = this.#pointers.get(event.pointerId) ?? to;
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, to);
    this.#dragged += distance(from, to);
    if (this.#dragged < DRAG) return;
    if (other) this.#camera.zoom(Math.max(1, distance(to, other)) / Math.max(1, distance(from, other)), other);
    else this.#camera.pan({ x: to.x - from.x, y: to.y - from.y });
    this.#schedule();
  }

  #press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const pan = PAN_KEYS[event.key];
    if (pan) this.#camera.pan(pan);
    else if (event.key === "+" || event.key === "=") this.zoom("in");
    else if (event.key === "-") this.zoom("out");
    else if (event.key === "0") this.zoom("fit");
    else return;
    event.preventDefault();
    this.#schedule();
  }
}

function offsetOf(event: MouseEvent): Point {
  return { x: event.offsetX, y: event.offsetY };
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
