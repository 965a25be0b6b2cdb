// The layout's promises, on seeded random graphs: the same map each time, and nothing on top of anything else.

import { expect, test } from "@playwright/test";
import { overlap, placeLabels } from "../src/explorer/drawing/label-boxes.ts";
import { type LayoutJob, settle } from "../src/explorer/drawing/settle.ts";

function randomJob(size: number): LayoutJob {
  let state = size;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const nodes = Array.from({ length: size }, (_, index) => ({
    id: `${index}`,
    radius: below(8) === 0 ? 70 : 5 + below(20),
    outside: index % 13 === 12,
  }));
  const links = Array.from({ length: size * 3 }, () => ({
    source: `${below(size)}`,
    target: `${below(1 + below(size))}`,
    weight: 1 + below(500),
  }));
  return { nodes, links, aspect: 0.5 + below(20) / 10, gap: 30 };
}

function pairs<T>(items: T[]): [T, T][] {
  return items.flatMap((a, index) => items.slice(index + 1).map((b): [T, T] => [a, b]));
}

for (const size of [1, 2, 14, 48, 130]) {
  test(`${size} nodes settle the same way each time, and no nodes or labels overlap`, () => {
    const job = randomJob(size);
    const places = settle(job);
    expect(settle(job)).toEqual(places);

    const circles = job.nodes.map(({ id, radius }) => ({ radius, x: Number.NaN, y: Number.NaN, ...places.get(id) }));
    expect(circles.filter(({ x, y }) => !Number.isFinite(x + y))).toEqual([]);
    expect(pairs(circles).filter(([a, b]) => Math.hypot(a.x - b.x, a.y - b.y) < a.radius + b.radius)).toEqual([]);

    const wishes = circles.map((circle) => ({ ...circle, sizes: [{ width: 60, height: 16 }] }));
    const labels = placeLabels(wishes, { x: -1e6, y: -1e6, width: 2e6, height: 2e6 }).filter((box) => box !== null);
    expect(labels.length).toBeGreaterThan(size / 3);
    expect(pairs(labels).filter(([a, b]) => overlap(a, b))).toEqual([]);
  });
}
