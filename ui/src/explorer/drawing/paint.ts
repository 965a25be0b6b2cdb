// Paints a placed scene's links and nodes.

import type { Id } from "../../api/types.ts";
import type { Palette } from "../palette.ts";
import type { Camera } from "./camera.ts";
import { type Dots, dotsOf } from "./dots.ts";
import type { PlacedNode, Point, SceneLink } from "./scene.ts";

/** The node pointed at, and those tied to it. The rest is dimmed. */
export interface Focus {
  id: Id;
  near: Set<Id>;
}

/** A link as a cubic curve from one circle's edge to the other's. */
interface Curve {
  link: SceneLink;
  from: Point;
  controls: [Point, Point];
  to: Point;
  width: number;
  opacity: number;
  colour: string;
}

const GLOW = 0.4;

export class Painter {
  readonly #curves: Curve[];
  readonly #dots: Dots[];
  readonly #amber: string;
  readonly #background: string;
  readonly #font: string;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly nodes: PlacedNode[],
    links: SceneLink[],
    palette: Palette,
  ) {
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const heaviest = Math.max(8, ...links.map((link) => link.weight));
    this.#curves = links.flatMap((link) => {
      const [source, target] = [byId.get(link.source), byId.get(link.target)];
      return source && target ? [curveOf(link, source, target, heaviest, palette)] : [];
    });
    this.#dots = nodes.map(dotsOf);
    this.#amber = palette.theme("amber");
    this.#background = palette.theme("bg");
    this.#font = palette.theme("font");
  }

  paint({ origin, scale }: Camera, focus: Focus | null): void {
    const { context } = this;
    context.save();
    context.transform(scale, 0, 0, scale, origin.x, origin.y);
    context.lineCap = "round";
    for (const curve of this.#curves) this.#link(curve, focus, scale);
    for (const [index, node] of this.nodes.entries()) this.#node(node, this.#dots[index], focus);
    context.restore();
  }

  #link({ link, from, controls, to, colour, ...style }: Curve, focus: Focus | null, scale: number): void {
    const { context } = this;
    const isPointed = link.source === focus?.id || link.target === focus?.id;
    if (link.look === "quiet" && !isPointed) return;
    const opacity = !focus || link.look === "lit" ? style.opacity : isPointed ? 0.9 : 0.07;
    const hasHead = link.look === "plain" || link.look === "quiet" ? isPointed : link.look !== "member";
    // Lines thicken more slowly than the map grows.
    const width = style.width / Math.sqrt(scale);
    const head = hasHead ? 5 / Math.sqrt(scale) + 1.8 * width : 0;
    const [first, control] = controls;
    const end = towards(to, control, 0.8 * head);
    const stroke = (ink: string, thickness: number, alpha: number) => {
      Object.assign(context, { strokeStyle: ink, lineWidth: thickness, globalAlpha: alpha });
      context.beginPath();
      context.moveTo(from.x, from.y);
      context.bezierCurveTo(first.x, first.y, control.x, control.y, end.x, end.y);
      context.stroke();
    };

    context.setLineDash(link.guessed ? [0.1, 3.4 * width] : link.look === "broken" ? [3 * width, 3 * width] : []);
    stroke(colour, link.through ? 2.6 * width : link.guessed ? 1.4 * width : width, opacity);
    if (link.through) stroke(this.#background, width, 1);
    context.setLineDash([]);
    Object.assign(context, { fillStyle: colour, globalAlpha: opacity });
    if (hasHead) context.fill(arrowhead(to, towards(to, control, head), link.through ? 0.65 : 0.42));
    if (link.tag) {
      const along = (axis: "x" | "y") => (from[axis] + to[axis] + 3 * (first[axis] + control[axis])) / 8;
      this.#tag(link.tag, { x: along("x"), y: along("y") }, colour, opacity);
    }
  }

  #tag(text: string, at: Point, colour: string, opacity: number): void {
    const { context } = this;
    Object.assign(context, { font: `600 10px ${this.#font}`, textAlign: "center", textBaseline: "middle" });
    const width = context.measureText(text).width + 12;
    const plate = new Path2D();
    plate.roundRect(at.x - width / 2, at.y - 8, width, 16, 8);
    Object.assign(context, { fillStyle: this.#background, strokeStyle: colour, lineWidth: 1, globalAlpha: 1 });
    context.fill(plate);
    Object.assign(context, { fillStyle: colour, globalAlpha: Math.min(1, 1.4 * opacity) });
    context.stroke(plate);
    context.fillText(text, at.x, at.y + 0.5);
  }

  #node({ id, at, radius, colour, look }: PlacedNode, dots: Dots | undefined, focus: Focus | null): void {
    const { context } = this;
    const strength = !focus || focus.near.has(id) ? 1 : 0.22;
    const disc = (size: number, ink: string, alpha: number) => {
      Object.assign(context, { fillStyle: ink, globalAlpha: alpha });
      context.beginPath();
      context.arc(at.x, at.y, size, 0, 2 * Math.PI);
      context.fill();
    };
    if (look === "lit" || id === focus?.id) disc(radius + Math.min(7, radius * GLOW), colour, 0.24 * strength);
    disc(radius, this.#background, 1);
    disc(radius, colour, (look === "ring" ? 0.13 : 1) * strength);
    Object.assign(context, { strokeStyle: colour, lineWidth: 1.5, globalAlpha: strength });
    if (look === "ring") context.stroke();
    if (!dots) return;
    context.fill(dots.plain);
    context.fillStyle = this.#amber;
    context.fill(dots.marked);
  }
}

function curveOf(link: SceneLink, source: PlacedNode, target: PlacedNode, heaviest: number, palette: Palette): Curve {
  const { look, weight } = link;
  const share = Math.sqrt(weight / heaviest);
  // A link has the colour of its more telling end: the one that is outside, or not the centre, or else its source.
  const own = (target.outside || (look === "flow" && source.look === "lit") || look === "way" ? target : source).colour;
  const tie = { width: 0.9 + 3.6 * share, opacity: 0.32 + 0.3 * share, colour: own, bow: 0.16 };
  const { bow, ...style } = {
    plain: tie,
    quiet: tie,
    member: { width: 1, opacity: 0.35, colour: palette.theme("muted"), bow: 0 },
    flow: { width: 1.5, opacity: 0.7, colour: own, bow: 0.1 * Math.sign(bend(source, target)) },
    way: { width: 1.6, opacity: 0.75, colour: own, bow: 0 },
    arc: { width: 2.2, opacity: 0.85, colour: source.colour, bow: -0.12 },
    round: { width: 1.8, opacity: 0.8, colour: source.colour, bow: -0.3 },
    broken: { width: 1.8, opacity: 0.95, colour: palette.theme("danger"), bow: 0.1 * Math.sign(bend(source, target)) },
    lit: { width: 2.6, opacity: 1, colour: palette.theme("accent"), bow: 0.14 },
  }[look];
  const controls = look === "way" ? falling(source.at, target.at) : bowed(source.at, target.at, bow);
  const edge = (node: PlacedNode, control: Point) =>
    towards(node.at, control, node.radius * (node.look === "lit" ? 1 + GLOW : 1) + 1);
  const colour = link.guessed ? palette.theme("warning") : style.colour;
  return { ...style, colour, link, controls, from: edge(source, controls[0]), to: edge(target, controls[1]) };
}

/** An arc, whose middle lies off the straight line by half of `bow` times its length. */
function bowed(a: Point, b: Point, bow: number): [Point, Point] {
  const apex = { x: (a.x + b.x) / 2 - (b.y - a.y) * bow, y: (a.y + b.y) / 2 + (b.x - a.x) * bow };
  const near = (end: Point) => ({ x: (end.x + 2 * apex.x) / 3, y: (end.y + 2 * apex.y) / 3 });
  return [near(a), near(b)];
}

/** An S that leaves downwards and arrives from above, and so misses the labels beside its ends. */
function falling(a: Point, b: Point): [Point, Point] {
  const pull = 0.7 * (b.y - a.y);
  return [
    { x: a.x, y: a.y + pull },
    { x: b.x, y: b.y - pull },
  ];
}

/** Its sign makes a fan of links bend symmetrically about the node that they share. */
function bend(from: PlacedNode, to: PlacedNode): number {
  return (to.at.y - from.at.y) * (from.look === "lit" && to.look !== "lit" ? -1 : 1) * (to.at.x - from.at.x);
}

function towards(from: Point, to: Point, distance: number): Point {
  const share = distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** `spread` is half its width, as a share of its length. */
function arrowhead(tip: Point, base: Point, spread: number): Path2D {
  const side = { x: (tip.y - base.y) * spread, y: (base.x - tip.x) * spread };
  const path = new Path2D();
  path.moveTo(tip.x, tip.y);
  path.lineTo(base.x + side.x, base.y + side.y);
  path.lineTo(base.x - side.x, base.y - side.y);
  return path;
}
