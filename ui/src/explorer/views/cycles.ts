// The groups of files that import each other, and one round in each.

import type { Cycle, Cycles, Related } from "../../api/types.ts";
import type { Child } from "../../dom.ts";
import { type Crumb, TOP } from "../breadcrumb.ts";
import { type Destination, Gone } from "../destination.ts";
import type { Point, Room, Scene, SceneLink, SceneNode } from "../drawing/scene.ts";
import type { Palette } from "../palette.ts";
import { type Controls, header, nodeRow, row, section } from "../rows.ts";
import { distinctEnding } from "../short-names.ts";
import { count } from "../wording.ts";
import { drawn } from "./flow.ts";
import type { Loader } from "./view.ts";

const CYCLES: Crumb = { label: "Import cycles", to: { view: "cycles" } };

/** The least pixels that a round needs, with its labels. */
const CELL = { width: 250, height: 165 };

export const cycles: Loader = async (_to, { graph, palette }) => {
  const reply = await graph.list<Cycles, "cycles">("cycles", {}, ["cycles"]);
  const total = reply.cycles.length + reply.cut.cycles;
  const summary =
    total > 0
      ? `In ${count(total, "group")} of files, each imports all the others, directly or not.`
      : "No files are known to import each other.";
  return {
    at: CYCLES.to,
    reply,
    notices: reply.notices,
    ignoresFilters: true,
    trail: () => [TOP, CYCLES],
    panel: (controls) => [header("Tidying", "Import cycles", summary), list(controls, reply)],
    scene: (room) => scene(reply.cycles, total, palette, room),
  };
};

/** A cycle is named by a file in its round. */
export const cycle: Loader = async ({ path }, { graph, palette }) => {
  const reply = await graph.list<Cycles, "cycles">("cycles", {}, ["cycles"], Number.POSITIVE_INFINITY);
  const found = reply.cycles.find(({ round }) => round.some(({ node }) => node.path === path));
  if (!found) throw new Gone(`No cycle that is listed passes through ${path} any more.`, CYCLES.to);
  const { files, round } = found;
  const others = files > round.length ? ` It is one round in a group of ${count(files, "file")}.` : "";
  const summary = `Each file imports the next, and the last imports the first.${others}`;
  const step = (controls: Controls, { node, site, code }: Related) =>
    nodeRow(controls, node, { detail: site ?? node.path, code: [code], note: "" });
  return {
    at: toCycle(found),
    reply: found,
    notices: reply.notices,
    ignoresFilters: true,
    trail: () => [TOP, CYCLES, { label: namesIn(found)[0] ?? "", to: toCycle(found) }],
    panel: (controls) => [
      header("Import cycle", namesIn(found).join(" → "), summary),
      section(
        controls,
        "Imports",
        round.map((link) => step(controls, link)),
      ),
    ],
    scene: (room) => scene([found], 1, palette, room),
  };
};

function toCycle({ round }: Cycle): Destination {
  return { view: "cycle", path: round[0]?.node.path };
}

function namesIn({ round }: Cycle): string[] {
  const paths = round.map(({ node }) => node.path);
  return paths.map((path) => distinctEnding(paths, path));
}

function list(controls: Controls, { cycles, cut }: Cycles): Child {
  const rows = cycles.flatMap((cycle) => {
    const first = cycle.round[0]?.node;
    if (!first) return [];
    const [name, colour] = [namesIn(cycle).join(" → "), controls.palette.colour(first.community)];
    const content = { name, detail: first.path, note: count(cycle.files, "file"), colour };
    return [row(controls, { id: first.id, to: toCycle(cycle) }, content)];
  });
  return section(controls, "Cycles", rows, { cut: cut.cycles });
}

/** Each round is a ring in a cell of its own. */
function scene(cycles: Cycle[], total: number, palette: Palette, room: Room): Scene {
  const mostColumns = Math.max(1, Math.floor(room.width / CELL.width));
  const shown = cycles.slice(0, mostColumns * Math.max(1, Math.floor(room.height / CELL.height)));
  const columns = Math.min(mostColumns, Math.ceil(Math.sqrt(shown.length)));
  const rows = Math.ceil(shown.length / columns);
  const cell = { width: room.width / columns, height: room.height / rows };
  const radius = Math.min(190, 0.28 * cell.width, 0.28 * cell.height);
  const paths = shown.flatMap(({ round }) => round.map(({ node }) => node.path));

  const rings = shown.map((cycle, index) => {
    const x = ((index % columns) - (columns - 1) / 2) * cell.width;
    const y = (Math.floor(index / columns) - (rows - 1) / 2) * cell.height;
    return ring(cycle, { x, y }, radius, paths, palette);
  });
  const cuts = shown.length < total ? [`${shown.length} of ${count(total, "cycle")}`] : [];
  const [nodes, links] = [rings.flatMap((ring) => ring.nodes), rings.flatMap((ring) => ring.links)];
  return { nodes, links, legend: "Each arrow points at the file that is imported.", cuts };
}

function ring({ round }: Cycle, centre: Point, radius: number, paths: string[], palette: Palette) {
  const nodes = round.map(({ node }, index): SceneNode => {
    const angle = 2 * Math.PI * (index / round.length) - Math.PI / 2;
    const [across, down] = [Math.cos(angle), Math.sin(angle)];
    return drawn(node, palette, {
      label: distinctEnding(paths, node.path),
      caption: undefined,
      radius: Math.min(14, 5 + radius / 16),
      side: Math.abs(across) > 0.9 ? (across > 0 ? "right" : "left") : down > 0 ? "below" : "above",
      at: { x: centre.x + radius * across, y: centre.y + radius * down },
    });
  });
  const links = nodes.map(
    ({ id }, index): SceneLink => ({
      source: id,
      target: nodes[(index + 1) % nodes.length]?.id ?? id,
      weight: 1,
      look: "round",
    }),
  );
  return { nodes, links };
}
