// Paints labels on a 2D canvas above the graph. Sigma's own labels are thinned by a grid, and can still collide.

import { dotsOf } from "./dots.ts";
import { type Granted, overlap, placeLabels } from "./label-boxes.ts";
import type { Focus } from "./marks.ts";
import type { Palette } from "./palette.ts";
import type { Point, Room, SceneNode } from "./scene.ts";

export type PlacedNode = SceneNode & { at: Point };

/** Takes a scene's point to the screen: `origin + point * scale`. */
export interface Projection {
  origin: Point;
  scale: number;
}

interface Line {
  text: string;
  font: string;
  colour: string;
  width: number;
}

interface Label {
  node: PlacedNode;
  /** The ways to write it, fullest first. */
  forms: Line[][];
  dots: Path2D;
}

const LINE_HEIGHT = 15;
const PADDING = 3;

function shorten(text: string, most: number, keep: "start" | "end"): string {
  const letters = [...text];
  if (letters.length <= most) return text;
  if (keep === "start") return `${letters.slice(0, most - 1).join("")}…`;
  // Cut a path or a qualified name between its parts, if there is such a place.
  return `…${letters
    .slice(1 - most)
    .join("")
    .replace(/^[^/.]*[/.](?=.{5})/, "")}`;
}

export class Labels {
  readonly canvas = document.createElement("canvas");
  readonly #context = this.canvas.getContext("2d");
  #labels: Label[] = [];
  #plate = "";
  /** Relative to the projection's origin, so that panning moves labels without placing them again. */
  #placed: { scale: number; boxes: (Granted | null)[] } | null = null;

  /** `nodes` are in the order in which they get room. */
  set(nodes: PlacedNode[], palette: Palette): void {
    const [family, text, muted] = [palette.theme("font"), palette.theme("text"), palette.theme("muted")];
    const line = (words: string, style: string, colour: string): Line => {
      const font = `${style} ${family}`;
      if (this.#context) this.#context.font = font;
      return { text: words, font, colour, width: this.#context?.measureText(words).width ?? 0 };
    };
    this.#labels = nodes.map((node) => {
      const style = node.look === "disc" || node.outside ? "500 12px" : "600 13px";
      const names = [node.side ? 48 : 34, 24, 17].map((most) => line(shorten(node.label, most, "end"), style, text));
      const caption = node.caption ? [line(shorten(node.caption, 32, "start"), "11px", muted)] : [];
      return { node, dots: dotsOf(node), forms: names.flatMap((name) => [[name, ...caption], [name]]) };
    });
    this.#plate = palette.theme("bg");
    this.#placed = null;
  }

  paint({ origin, scale }: Projection, room: Room, fitted: boolean, focus: Focus | null): void {
    const context = this.#context;
    if (!context) return;
    const [width, height] = [Math.round(room.width * devicePixelRatio), Math.round(room.height * devicePixelRatio)];
    if (this.canvas.width !== width || this.canvas.height !== height) {
      Object.assign(this.canvas, { width, height });
      this.#placed = null;
    }
    if (!this.#placed || Math.abs(this.#placed.scale / scale - 1) > 1e-4) {
      const wishes = this.#labels.map(({ node, forms }) => ({
        x: node.at.x * scale,
        y: node.at.y * scale,
        radius: node.radius * scale * (node.look === "lit" ? 1.35 : 1),
        side: node.side,
        sizes: forms.map((lines) => ({
          width: Math.max(...lines.map((line) => line.width)) + 2 * PADDING,
          height: lines.length * LINE_HEIGHT + 1,
        })),
      }));
      // The first view keeps labels on the screen. After that the edges move, and labels must not jump with them.
      const bounds = fitted ? { x: -origin.x, y: -origin.y, ...room } : { x: -1e9, y: -1e9, width: 2e9, height: 2e9 };
      this.#placed = { scale, boxes: placeLabels(wishes, bounds) };
    }

    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, room.width, room.height);
    const strength = (node: PlacedNode) => (!focus || focus.near.has(node.id) ? 1 : 0.2);
    context.save();
    context.transform(scale, 0, 0, scale, origin.x, origin.y);
    for (const { node, dots } of this.#labels) {
      context.globalAlpha = strength(node);
      context.fillStyle = node.colour;
      context.fill(dots);
    }
    context.restore();
    context.textBaseline = "middle";
    for (const [index, { node, forms }] of this.#labels.entries()) {
      // The node that is pointed at is named even if its label found no room.
      const lastResort = { x: node.at.x * scale, y: (node.at.y + node.radius) * scale + 6, width: 0, height: 0 };
      const box =
        this.#placed.boxes[index] ?? (node.id === focus?.id ? { ...lastResort, side: "below", size: 1 } : null);
      if (!box || !overlap(box, { x: -origin.x, y: -origin.y, ...room })) continue;
      for (const [row, line] of (forms[box.size] ?? []).entries()) {
        const slack = box.width - 2 * PADDING - line.width;
        const indent = box.side === "right" ? 0 : box.side === "left" ? slack : slack / 2;
        const x = Math.round(origin.x + box.x + PADDING + indent);
        const y = Math.round(origin.y + box.y + (row + 0.55) * LINE_HEIGHT);
        // A plate in the background's colour keeps ties from striking through the text.
        context.globalAlpha = 0.8 * strength(node);
        context.fillStyle = this.#plate;
        context.fillRect(x - PADDING, y - LINE_HEIGHT / 2, line.width + 2 * PADDING, LINE_HEIGHT);
        context.globalAlpha = strength(node);
        context.font = line.font;
        context.fillStyle = line.colour;
        context.fillText(line.text, x, y);
      }
    }
  }

  /** The node whose label covers a point of the screen. */
  at(point: Point, { origin }: Projection): PlacedNode | undefined {
    const spot = { x: point.x - origin.x, y: point.y - origin.y, width: 0, height: 0 };
    return this.#labels[this.#placed?.boxes.findIndex((box) => box && overlap(box, spot)) ?? -1]?.node;
  }
}
