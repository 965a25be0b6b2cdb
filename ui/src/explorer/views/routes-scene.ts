// The drawing of routes: their prefixes while they are many, and each with its handler once they fit.

import type { Id, RouteRow } from "../../api/types.ts";
import type { Destination } from "../destination.ts";
import type { Room, Scene, SceneLink, SceneNode } from "../drawing/scene.ts";
import type { Palette } from "../palette.ts";
import { count } from "../wording.ts";
import { drawn, isNarrow, rowAt, rowsIn } from "./flow.ts";
import type { Group } from "./prefixes.ts";
import { capacity } from "./slice-scene.ts";

/** The square pixels that a prefix needs, with its label. */
const AREA_EACH = 15_000;
const MOST_DOTS = 400;

export function groupId(prefix: string): Id {
  return `prefix ${prefix}`;
}

export function routesScene(groups: Group[], at: Destination, palette: Palette, room: Room): Scene {
  const routes = groups.flatMap((group) => group.routes);
  const fits = routes.length <= rowsIn(room) || groups.length === 1;
  return fits ? handlersScene(routes, at.prefix ?? "/", palette, room) : prefixScene(groups, at, palette, room);
}

function isUntested(route: RouteRow): boolean {
  return route.tested === "no";
}

function prefixScene(groups: Group[], at: Destination, palette: Palette, room: Room): Scene {
  const parents = new Set(groups.map((group) => group.parent));
  const weight = (group: Group) => (parents.has(group.prefix) ? Number.MAX_SAFE_INTEGER : group.routes.length);
  const shown = groups.toSorted((a, b) => weight(b) - weight(a)).slice(0, capacity(room, AREA_EACH));
  const largest = Math.max(...shown.map((group) => group.routes.length));
  const nodes = shown.map(({ prefix, parent, routes }): SceneNode => {
    const untested = routes.filter(isUntested).length;
    const tested = routes.filter((route) => route.tested === "yes").length;
    const tally = `${count(routes.length, "route")}, ${tested} tested`;
    const dots = Math.min(routes.length, MOST_DOTS);
    return {
      id: groupId(prefix),
      label: prefix,
      caption: routes.length > 0 ? tally : undefined,
      radius: 8 + (isNarrow(room) ? 36 : 56) * Math.sqrt(routes.length / Math.max(24, largest)),
      colour: palette.theme("accent"),
      look: routes.length > 0 ? "ring" : "disc",
      dots,
      markedDots: Math.ceil((dots * untested) / Math.max(1, routes.length)),
      opens: parent === undefined ? null : { ...at, prefix },
    };
  });
  const links = shown.flatMap(({ prefix, parent }): SceneLink[] =>
    parent ? [{ source: groupId(parent), target: groupId(prefix), weight: 4, look: "member" }] : [],
  );
  const cuts = shown.length < groups.length ? [`${shown.length} of ${groups.length} prefixes`] : [];
  return {
    nodes,
    links,
    legend: "Each circle is a prefix, and its dots are routes. Amber ones have no known test.",
    cuts,
  };
}

function handlersScene(all: RouteRow[], prefix: string, palette: Palette, room: Room): Scene {
  const routes = all.slice(0, rowsIn(room));
  const handlers = [...new Set(routes.flatMap((route) => route.handler ?? []))];
  const [left, right] = isNarrow(room) ? [0, 0.1 * room.width] : [-0.1 * room.width, 0.18 * room.width];
  const routeNodes = routes.map((route, index) =>
    drawn(route.node, palette, {
      // The heading names the prefix.
      label:
        prefix === "/" || route.node.name.endsWith(prefix) ? route.node.name : route.node.name.replace(prefix, "…"),
      caption: isUntested(route) ? "no known test" : route.tests > 0 ? count(route.tests, "test") : undefined,
      radius: 7,
      colour: palette.theme(isUntested(route) ? "amber" : "accent"),
      side: "left",
      at: { x: left, y: rowAt(index, routes.length, room) },
    }),
  );
  const handlerNodes = handlers.map(
    (handler, index): SceneNode => ({
      id: `handler ${handler}`,
      label: handler,
      radius: 7,
      colour: palette.theme("muted"),
      look: "disc",
      side: "right",
      at: { x: right, y: rowAt(index, handlers.length, room) },
      opens: null,
    }),
  );
  const links = routes
    .filter((route) => route.handler)
    .map(
      ({ node, handler }): SceneLink => ({ source: node.id, target: `handler ${handler}`, weight: 1, look: "flow" }),
    );
  const cuts = routes.length < all.length ? [`${routes.length} of ${count(all.length, "route")}`] : [];
  return { nodes: [...routeNodes, ...handlerNodes], links, legend: "Each route points at its handler.", cuts };
}
