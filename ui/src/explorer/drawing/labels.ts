// Paints the nodes' labels, each in the fullest form that finds room. They keep their size at any zoom.

import type { Palette } from "../palette.ts";
import { abbreviate } from "../short-names.ts";
import type { Camera } from "./camera.ts";
import { type Granted, overlap, placeLabels } from "./label-boxes.ts";
import type { Focus } from "./paint.ts";
import type { PlacedNode, Point } from "./scene.ts";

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
}

const LINE_HEIGHT = 15;
const PADDING = 3;
/** In letters. */
const LENGTHS = [44, 30, 22, 16];
const CAPTION_LENGTHS = [32, 20];

function clip(text: string, most: number): string {
  const letters = [...text];
  return letters.length <= most ? text : `${letters.slice(0, most - 1).join("")}…`;
}

export class Labels {
  #labels: Label[] = [];
  #plate = "";
  /** Relative to the camera's origin, so that panning moves labels without placing them again. */
  #placed: { scale: number; boxes: (Granted | null)[] } | null = null;

  /** `nodes` are in the order in which they get room. */
  set(context: CanvasRenderingContext2D, nodes: PlacedNode[], palette: Palette): void {
    const [family, text, muted] = [palette.theme("font"), palette.theme("text"), palette.theme("muted")];
    const lines = (texts: string[], style: string, colour: string): Line[] => {
      const font = `${style} ${family}`;
      context.font = font;
      return [...new Set(texts)].map((text) => ({ text, font, colour, width: context.measureText(text).width }));
    };
    const all = nodes.map((node) => node.label);
    this.#labels = nodes.map((node) => {
      const { label, caption, side, look, outside } = node;
      const texts = label ? LENGTHS.slice(side ? 0 : 1).map((most) => abbreviate(all, label, most)) : [];
      const names = lines(texts, look === "disc" || outside ? "500 12px" : "600 13px", text);
      const captions = lines(caption ? CAPTION_LENGTHS.map((most) => clip(caption, most)) : [], "11px", muted);
      return { node, forms: names.flatMap((name) => [...captions.map((caption) => [name, caption]), [name]]) };
    });
    this.#plate = palette.theme("bg");
    this.#placed = null;
  }

  paint(context: CanvasRenderingContext2D, camera: Camera, focus: Focus | null): void {
    const { origin, scale, room } = camera;
    if (this.#placed?.scale !== scale) this.#placed = { scale, boxes: this.#place(camera) };
    context.textBaseline = "middle";
    for (const [index, { node, forms }] of this.#labels.entries()) {
      // The node that is pointed at is named even if its label found no room.
      const lastResort = { x: node.at.x * scale, y: (node.at.y + node.radius) * scale + 6, width: 0, height: 0 };
      const box =
        this.#placed.boxes[index] ?? (node.id === focus?.id ? { ...lastResort, side: "below", size: 0 } : null);
      if (!box || !overlap(box, { x: -origin.x, y: -origin.y, ...room })) continue;
      const strength = !focus || focus.near.has(node.id) ? 1 : 0.2;
      for (const [row, line] of (forms[box.size] ?? []).entries()) {
        const slack = box.width - 2 * PADDING - line.width;
        const indent = box.side === "right" ? 0 : box.side === "left" ? slack : slack / 2;
        const x = Math.round(origin.x + box.x + PADDING + indent);
        const y = Math.round(origin.y + box.y + (row + 0.55) * LINE_HEIGHT);
        // A plate in the background's colour keeps ties from striking through the text.
        Object.assign(context, { globalAlpha: 0.84 * strength, fillStyle: this.#plate });
        context.beginPath();
        context.roundRect(x - PADDING, y - LINE_HEIGHT / 2, line.width + 2 * PADDING, LINE_HEIGHT, 4);
        context.fill();
        Object.assign(context, { globalAlpha: strength, fillStyle: line.colour, font: line.font });
        context.fillText(line.text, x, y);
      }
    }
  }

  /** The node whose label covers a point of the stage. */
  at(point: Point, { origin }: Camera): PlacedNode | undefined {
    const spot = { x: point.x - origin.x, y: point.y - origin.y, width: 0, height: 0 };
    return this.#labels[this.#placed?.boxes.findIndex((box) => box && overlap(box, spot)) ?? -1]?.node;
  }

  #place({ origin, scale, room, isFitted }: Camera): (Granted | null)[] {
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
    // The first view keeps labels on the stage. After that the edges move, and labels must not jump with them.
    const everywhere = { x: -1e9, y: -1e9, width: 2e9, height: 2e9 };
    return placeLabels(wishes, isFitted ? { x: -origin.x, y: -origin.y, ...room } : everywhere);
  }
}
