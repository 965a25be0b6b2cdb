// The table of views. A new one is a file that exports a `Loader`, and a row here.

import { type Destination, Gone } from "../destination.ts";
import { between } from "./between.ts";
import { community } from "./community.ts";
import { cycle, cycles } from "./cycles.ts";
import { file } from "./file.ts";
import { impact } from "./impact.ts";
import { overview } from "./overview.ts";
import { path } from "./path.ts";
import { repos } from "./repos.ts";
import { route } from "./route.ts";
import { routes } from "./routes.ts";
import { symbol } from "./symbol.ts";
import { unused } from "./unused.ts";
import type { Context, Loader, View } from "./view.ts";

const VIEWS = new Map<string, Loader>(
  Object.entries({
    overview,
    community,
    file,
    symbol,
    path,
    impact,
    routes,
    route,
    unused,
    cycles,
    cycle,
    repos,
    between,
  }),
);

/** The views that have a button beside the filters. */
export const TOOLS = [
  { view: "routes", label: "Routes", hint: "The URLs that are served, with their handlers, clients and tests" },
  { view: "unused", label: "Unused", hint: "The definitions that nothing uses" },
  { view: "cycles", label: "Cycles", hint: "The files that import each other" },
  { view: "impact", label: "Blast radius", hint: "What the changes can affect" },
];

/** The view of a destination, or of the nearest place that is still in the graph. */
export async function load(to: Destination, context: Context): Promise<View> {
  try {
    return await (VIEWS.get(to.view) ?? overview)(to, context);
  } catch (error) {
    if (!(error instanceof Gone)) throw error;
    const view = await load(error.instead, context);
    return { ...view, notices: [error.message, ...(view.notices ?? [])] };
  }
}
