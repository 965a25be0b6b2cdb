// What a view is. Each file beside this one turns a destination into one.

import type { Answered, Placed, Slice } from "../../api/types.ts";
import type { Child } from "../../dom.ts";
import type { Crumb } from "../breadcrumb.ts";
import type { Destination } from "../destination.ts";
import type { Room, Scene } from "../drawing/scene.ts";
import type { Graph } from "../graph.ts";
import type { Palette } from "../palette.ts";
import type { Controls } from "../rows.ts";

export interface Context {
  graph: Graph;
  palette: Palette;
  /** The slice of all communities, which the explorer may have at hand. */
  overview(): Promise<Slice & Answered>;
}

/** Its functions are called again when the theme or the window's size changes. */
export interface View {
  /** The destination as it is named now, for the history and the URL. */
  at: Destination;
  /** What was fetched. */
  reply: unknown;
  notices?: string[];
  /** The view is fetched again every few seconds, and shown again when `reply` differs. */
  followsEdits?: true;
  /** The filters change nothing in it, so they are not shown. */
  ignoresFilters?: true;
  /** It says what is not used or not broken, which another repo could prove wrong. */
  dependsOnSiblings?: boolean;
  /** The symbol that it is about, which ends a path that has been started. */
  symbol?: Placed;
  trail(): Crumb[];
  panel(controls: Controls): Child[];
  scene(room: Room): Scene;
}

export type Loader = (to: Destination, context: Context) => Promise<View>;
