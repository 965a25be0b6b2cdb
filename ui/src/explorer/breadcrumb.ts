// The breadcrumb: the way from the overview down to a view.

import type { Id, Placed } from "../api/types.ts";
import { el, onFirstClick } from "../dom.ts";
import { type Destination, OVERVIEW, toCommunity, toFile, toNode } from "./destination.ts";
import type { Palette } from "./palette.ts";

export interface Crumb {
  label: string;
  to: Destination;
  /** A community's. It is named after a folder but is not one, so its crumb must not read as the start of a path. */
  colour?: string;
}

export const TOP: Crumb = { label: "All communities", to: OVERVIEW };

/** The top of the graph of all repos. */
export const REPOS: Crumb = { label: "All repos", to: { view: "repos" } };

export function communityCrumb(id: Id, file: string | undefined, palette: Palette): Crumb {
  return { label: palette.name(id) ?? "Another", to: toCommunity(id, file), colour: palette.colour(id) };
}

export function trailTo(node: Placed, palette: Palette): Crumb[] {
  return [
    TOP,
    communityCrumb(node.community, node.path, palette),
    { label: node.path, to: toFile(node.path, node.file) },
    ...(node.id === node.file ? [] : [{ label: node.symbol, to: toNode(node) }]),
  ];
}

/** The last crumb is the view itself. */
export function drawCrumbs(trail: Crumb[], go: (to: Destination) => void): HTMLElement[] {
  return trail.map(({ label, to, colour }, index) => {
    const words = colour
      ? [el("span", { class: "swatch", style: `background: ${colour}` }), label, el("small", null, " community")]
      : [label];
    return index === trail.length - 1
      ? el("li", { "aria-current": "location" }, el("span", null, ...words))
      : el("li", null, el("button", { onclick: onFirstClick(() => go(to)) }, ...words));
  });
}
