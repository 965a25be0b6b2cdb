// The scenes that have a direction, and so place their own nodes: a symbol's neighbours, a path, a blast radius.

import type { Details, Id, Impact, Path, Placed, Related } from "../api/types.ts";
import type { Filters } from "./filters.ts";
import type { Palette } from "./palette.ts";
import type { Room, Scene, SceneLink, SceneNode } from "./scene.ts";
import { destinationOf } from "./view.ts";
import { count, fileName, title, verb } from "./wording.ts";

/** The height of a label with its caption, and some air. */
const ROW = 38;
const MARGIN = 110;

function drawn(node: Placed, palette: Palette, rest: Partial<SceneNode>): SceneNode {
  return {
    id: node.id,
    label: title(node),
    caption: `${fileName(node.path)}:${node.start_line}`,
    radius: 5 + Math.min(7, Math.log2(1 + node.degree)),
    colour: palette.colour(node.community),
    look: "disc",
    opens: destinationOf(node),
    ...rest,
  };
}

function linkFrom(near: Id, { node, direction }: Related, look: SceneLink["look"]): SceneLink {
  const [source, target] = direction === "out" ? [near, node.id] : [node.id, near];
  return { source, target, weight: 1, look };
}

function rowsIn(room: Room): number {
  return Math.max(4, Math.floor((room.height - MARGIN) / ROW));
}

/** The height of row `index` of `rows`, centred on zero. */
function rowAt(index: number, rows: number, room: Room): number {
  return (index - (rows - 1) / 2) * Math.min(2 * ROW, Math.max(ROW, (room.height - MARGIN) / rows));
}

/** What uses the symbol on the left, and what it uses on the right. */
export function symbolScene(details: Details, filters: Filters, palette: Palette, room: Room): Scene {
  const centre = details.node;
  const members = (row: Related) => row.relation === "method" || row.relation === "contains";
  const passing = [...details.callers, ...details.callees, ...details.related].filter((row) =>
    members(row) ? row.direction === "out" : filters.passes(row, centre),
  );
  const rows = passing.filter(
    (row, index) => row.node.id !== centre.id && passing.findIndex((other) => other.node.id === row.node.id) === index,
  );
  const nodes = [drawn(centre, palette, { radius: 22, look: "lit", side: "below", at: { x: 0, y: 0 }, opens: null })];
  const links: SceneLink[] = [];
  for (const [direction, sign] of [
    ["in", -1],
    ["out", 1],
  ] as const) {
    const column = rows.filter((row) => row.direction === direction).slice(0, rowsIn(room));
    // Neighbours of one colour sit together.
    column.sort((a, b) => a.node.community.localeCompare(b.node.community) || a.node.path.localeCompare(b.node.path));
    for (const [index, row] of column.entries()) {
      const y = rowAt(index, column.length, room);
      const x = sign * room.width * 0.23 * Math.sqrt(1 - ((1.5 * y) / room.height) ** 2);
      const caption = `${verb(row)} · ${fileName(row.node.path)}`;
      nodes.push(drawn(row.node, palette, { caption, side: sign < 0 ? "left" : "right", at: { x, y } }));
      links.push(linkFrom(centre.id, row, members(row) ? "member" : "flow"));
    }
  }
  const all = rows.length + details.cut.callers + details.cut.callees + details.cut.related;
  const cuts = links.length < all ? [`${links.length} of ${count(all, "neighbour")}`] : [];
  return { nodes, links, legend: "What uses it is on the left, and what it uses is on the right.", cuts };
}

export function pathScene(path: Path, to: Placed, palette: Palette, room: Room): Scene {
  const stops = path.kind ? [path.source, ...path.steps.map((step) => step.node)] : [path.source, to];
  const stride = Math.min(130, (room.width * 0.45) / stops.length);
  const drop = Math.max(ROW + 8, Math.min(130, (room.height - MARGIN) / stops.length));
  const nodes = stops.map((node, index) => {
    const end = index === 0 || index === stops.length - 1;
    const offset = index - (stops.length - 1) / 2;
    const at = { x: offset * stride - room.width * 0.08, y: offset * drop };
    return drawn(node, palette, { radius: end ? 16 : 11, look: path.kind ? "lit" : "ring", side: "right", at });
  });
  const links = path.steps.map((step, index) => linkFrom((stops[index] ?? path.source).id, step, "lit"));
  return { nodes, links, legend: path.message ?? "Each arrow points at what is called or used.", cuts: [] };
}

/** The changes on the left, then a column for each step away from them. */
export function impactScene(impact: Impact, filters: Filters, palette: Palette, room: Room): Scene {
  const changed = impact.changed.flatMap(({ node }) => (node ? [node] : []));
  const affected = impact.affected.filter(({ node }) => filters.tests || !node.is_test);
  const depth = Math.max(0, ...affected.map((row) => row.depth));
  const stride = Math.min(320, (room.width - 60) / (depth + 1));
  const at = (column: number, index: number, rows: number) => ({
    x: (column - depth / 2) * stride - (depth > 0 ? stride * 0.2 : 0),
    y: rowAt(index, rows, room),
  });

  const first = changed.slice(0, rowsIn(room));
  const lit = { radius: 12, look: "lit", colour: palette.theme("danger"), side: "below" } as const;
  const nodes = first.map((node, index) => drawn(node, palette, { ...lit, at: at(0, index, first.length) }));
  const links: SceneLink[] = [];
  const carriers = new Set(affected.map((row) => row.on));
  let previous = first;
  for (let column = 1; column <= depth; column++) {
    const parents = previous;
    const parentOf = (on: string | null) => parents.findIndex((node) => node.symbol === on);
    const rows = affected
      .filter((row) => row.depth === column && !nodes.some((node) => node.id === row.node.id))
      // A direct dependant may hang on something removed, which has no node. Any other needs its parent drawn.
      .filter((row) => column === 1 || parentOf(row.on) >= 0)
      .sort((a, b) => Number(carriers.has(b.node.symbol)) - Number(carriers.has(a.node.symbol)))
      .slice(0, rowsIn(room))
      .sort((a, b) => parentOf(a.on) - parentOf(b.on));
    for (const [index, { node, on }] of rows.entries()) {
      nodes.push(
        drawn(node, palette, {
          side: column < depth && carriers.has(node.symbol) ? "above" : "right",
          caption: undefined,
          at: at(column, index, rows.length),
        }),
      );
      const parent = parents[parentOf(on)];
      if (parent) links.push({ source: node.id, target: parent.id, weight: 1, look: "flow" });
    }
    previous = rows.map((row) => row.node);
  }
  const all = changed.length + impact.affected.length + impact.cut.changed + impact.cut.affected;
  const cuts = nodes.length < all ? [`${nodes.length} of ${count(all, "symbol")}`] : [];
  return { nodes, links, legend: "Changes are on the left. Each column depends on the one before.", cuts };
}
