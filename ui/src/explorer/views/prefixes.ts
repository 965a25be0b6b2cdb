// Gathers routes by the prefixes of their paths.

import type { RouteRow } from "../../api/types.ts";
import { splitRoute } from "../wording.ts";

export interface Group {
  /** `/api/v1/checks`, or `/` for the top. */
  prefix: string;
  /** The prefix of the group that this one was split from. */
  parent?: string;
  /** Without those of the groups that were split from it. */
  routes: RouteRow[];
}

/** A group of more routes than this is split, if it also holds more than this share of all. */
const MANY = 10;
const LARGE_SHARE = 0.3;

function segments(path: string): string[] {
  return path.split("/").filter(Boolean);
}

function segmentsOf({ node }: RouteRow): string[] {
  return segments(splitRoute(node.name).path);
}

export function isBelow(route: RouteRow, prefix: string): boolean {
  const own = segmentsOf(route);
  return segments(prefix).every((segment, depth) => own[depth] === segment);
}

function sharedSegments(routes: RouteRow[]): string[] {
  const [first = [], ...rest] = routes.map(segmentsOf);
  const end = first.findIndex((segment, depth) => rest.some((other) => other[depth] !== segment));
  return end < 0 ? first : first.slice(0, end);
}

/** Each group comes before those that were split from it. A route that shares no longer prefix stays with the shorter. */
export function byPrefix(all: RouteRow[]): Group[] {
  const gather = (routes: RouteRow[], parent?: string): Group[] => {
    const shared = sharedSegments(routes);
    const prefix = `/${shared.join("/")}`;
    const isLarge = routes.length > MANY && routes.length > LARGE_SHARE * all.length;
    if (!isLarge) return [{ prefix, parent, routes }];

    const branches = new Map<string | undefined, RouteRow[]>();
    for (const route of routes) {
      const next = segmentsOf(route)[shared.length];
      branches.set(next, [...(branches.get(next) ?? []), route]);
    }
    const split = [...branches].flatMap(([next, branch]) => (next !== undefined && branch.length > 1 ? [branch] : []));
    const taken = new Set(split.flat());
    const own = { prefix, parent, routes: routes.filter((route) => !taken.has(route)) };
    return [own, ...split.flatMap((branch) => gather(branch, prefix))];
  };
  return all.length > 0 ? gather(all) : [];
}
