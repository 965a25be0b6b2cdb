// What is drawn, in no particular place: each view becomes a scene, which the layout places and the stage paints.

import type { Id } from "../../api/types.ts";
import type { Destination } from "../destination.ts";

export interface Point {
  x: number;
  y: number;
}

export type Side = "below" | "above" | "left" | "right";

export interface SceneNode {
  id: Id;
  label: string;
  /** A second, quieter line under the label. */
  caption?: string;
  radius: number;
  colour: string;
  /** A `ring` is hollow: a container, or something outside the view. A `lit` node glows. */
  look: "disc" | "ring" | "lit";
  /** The dots drawn inside it, such as one for each file of a community. */
  dots?: number;
  /** How many of the dots, the outermost, are amber. */
  markedDots?: number;
  /** A neighbour from outside the view, kept to the rim. */
  outside?: boolean;
  /** Where the label goes if there is room. */
  side?: Side;
  /** Set on every node of a scene that needs no layout. */
  at?: Point;
  opens: Destination | null;
}

export type PlacedNode = SceneNode & { at: Point };

export interface SceneLink {
  source: Id;
  target: Id;
  weight: number;
  /** A `quiet` link is drawn only while one of its ends is pointed at. A `member` link has no direction. The rest differ in colour and bend. */
  look: "plain" | "quiet" | "member" | "flow" | "way" | "arc" | "round" | "lit" | "broken";
  /** Only a name agrees. It is drawn dotted. */
  guessed?: boolean;
  /** What carries a hand-over, such as `http`. It is drawn double. */
  through?: string | null;
  /** A few words, written on the line. */
  tag?: string | null;
}

export interface Scene {
  /** Most important first, which is the order in which labels get room. */
  nodes: SceneNode[];
  links: SceneLink[];
  /** How to read the drawing. */
  legend: string;
  /** What the drawing leaves out. */
  cuts: string[];
}

/** The stage's size in pixels. Scenes use about one unit a pixel. */
export interface Room {
  width: number;
  height: number;
}
