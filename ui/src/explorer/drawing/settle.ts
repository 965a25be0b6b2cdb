// Places circles: ForceAtlas2 finds who belongs near whom, then they are packed so that none overlap.
// It runs a fixed number of steps from fixed starting points, so the same graph always gets the same map.

import Graph from "graphology";
import forceAtlas2 from "graphology-layout-forceatlas2";
import type { Point } from "./scene.ts";

export interface LayoutJob {
  nodes: { id: string; radius: number; outside?: boolean }[];
  links: { source: string; target: string; weight: number }[];
  /** The stage's width over its height. */
  aspect: number;
  /** The least space between two circles, which labels need. */
  gap: number;
}

type Body = Point & LayoutJob["nodes"][number];

const FORCE_STEPS = 120;
const PACKING_STEPS = 80;

/** The `index`th point of a sunflower spiral, whose points are about two units apart. */
export function spiral(index: number): Point {
  const [angle, distance] = [index * Math.PI * (3 - Math.sqrt(5)), Math.sqrt(index + 0.5)];
  return { x: distance * Math.cos(angle), y: distance * Math.sin(angle) };
}

export function settle({ nodes, links, aspect, gap }: LayoutJob): Map<string, Point> {
  const bodies = nodes.map((node, index): Body => ({ ...node, ...spiral(index) }));
  const inner = bodies.filter((body) => !body.outside);
  const stretch = Math.sqrt(Math.min(2, Math.max(0.6, aspect)));
  attract(inner, links);
  pack(inner, gap, stretch);
  surround(
    inner,
    bodies.filter((body) => body.outside),
    links,
    stretch,
  );
  // Packing ends with nearly all overlaps gone. Spreading the whole map removes any that are left.
  let spread = 1;
  eachPair(bodies, (a, b) => {
    spread = Math.max(spread, (a.radius + b.radius + 2) / Math.max(1, Math.hypot(a.x - b.x, a.y - b.y)));
  });
  return new Map(bodies.map(({ id, x, y }) => [id, { x: x * spread, y: y * spread }]));
}

function eachPair(bodies: Body[], visit: (a: Body, b: Body) => void): void {
  for (const a of bodies) {
    for (const b of bodies) {
      if (a === b) break;
      visit(a, b);
    }
  }
}

function attract(bodies: Body[], links: LayoutJob["links"]): void {
  const graph = new Graph({ multi: true });
  for (const { id, x, y } of bodies) graph.addNode(id, { x: x * 10, y: y * 10 });
  for (const { source, target, weight } of links) {
    if (graph.hasNode(source) && graph.hasNode(target)) graph.addEdge(source, target, { weight: Math.sqrt(weight) });
  }
  if (graph.size === 0) return;
  const settings = { strongGravityMode: true, gravity: 0.1, scalingRatio: 20, slowDown: 3 };
  const placed = forceAtlas2(graph, { iterations: FORCE_STEPS, settings });
  for (const body of bodies) Object.assign(body, placed[body.id]);
}

function pack(bodies: Body[], gap: number, stretch: number): void {
  // Keep each body's bearing and its rank by distance, but fill an ellipse evenly: forces leave a knot and stragglers.
  let area = 0;
  for (const body of bodies.toSorted((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y))) {
    const own = (body.radius + gap / 2) ** 2 * 1.3;
    const [distance, bearing] = [Math.sqrt(area + (area > 0 ? own / 2 : 0)), Math.atan2(body.y, body.x)];
    body.x = distance * Math.cos(bearing) * stretch;
    body.y = (distance * Math.sin(bearing)) / stretch;
    area += own;
  }
  for (let step = 0; step < PACKING_STEPS; step++) {
    const pull = 0.012 * Math.max(0, 1 - (1.5 * step) / PACKING_STEPS);
    for (const body of bodies) {
      body.x *= 1 - pull / stretch ** 3;
      body.y *= 1 - pull * stretch ** 3;
    }
    eachPair(bodies, (a, b) => {
      const [dx, dy, wanted] = [b.x - a.x || 0.01, b.y - a.y, a.radius + b.radius + gap];
      if (Math.abs(dx) >= wanted || Math.abs(dy) >= wanted) return;
      const push = Math.max(0, wanted / Math.hypot(dx, dy) - 1);
      // The smaller one gives way.
      const share = b.radius / (a.radius + b.radius);
      a.x -= dx * push * share;
      a.y -= dy * push * share;
      b.x += dx * push * (1 - share);
      b.y += dy * push * (1 - share);
    });
  }
}

/** Spaces `outer` evenly on an ellipse, each on the side where its ties are. */
function surround(inner: Body[], outer: Body[], links: LayoutJob["links"], stretch: number): void {
  const byId = new Map(inner.map((body) => [body.id, body]));
  const reach = Math.max(130, ...inner.map(({ x, y, radius }) => Math.hypot(x / stretch, y * stretch) + radius)) + 70;
  const bearings = outer.map((body) => {
    const pull = { x: 0, y: 0 };
    for (const { source, target, weight } of links) {
      const other = source === body.id ? byId.get(target) : target === body.id ? byId.get(source) : undefined;
      pull.x += (other?.x ?? 0) * weight;
      pull.y += (other?.y ?? 0) * weight;
    }
    return { body, bearing: Math.atan2(pull.y, pull.x) };
  });
  bearings.sort((a, b) => a.bearing - b.bearing);
  const step = (2 * Math.PI) / outer.length;
  const start = bearings.reduce((sum, { bearing }, index) => sum + bearing - index * step, 0) / outer.length;
  for (const [index, { body }] of bearings.entries()) {
    body.x = reach * Math.cos(start + index * step) * stretch;
    body.y = (reach * Math.sin(start + index * step)) / stretch;
  }
}
