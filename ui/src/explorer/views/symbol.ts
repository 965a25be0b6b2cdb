// One symbol, between what uses it and what it uses.

import type { Blast, Details, Related } from "../../api/types.ts";
import { trailTo } from "../breadcrumb.ts";
import { type Destination, Gone, toFile, toNode } from "../destination.ts";
import type { Room, Scene, SceneLink } from "../drawing/scene.ts";
import type { Graph } from "../graph.ts";
import { count, fileName, verb } from "../wording.ts";
import { definition, neighbours } from "./definition.ts";
import { drawn, isNarrow, linkFrom, rowAt, rowsIn } from "./flow.ts";
import type { Context, Loader } from "./view.ts";

export const symbol: Loader = async (to, context) => {
  const details = await context.graph.details({ id: to.id, path: to.path, symbol: to.symbol });
  if (!details) throw await fateOf(to, context.graph);
  context.palette.suggest(details.node.community, details.community_name);
  return {
    at: toNode(details.node),
    reply: details,
    notices: details.notices,
    dependsOnSiblings: details.exported && details.usage !== "used",
    symbol: details.node,
    trail: () => trailTo(details.node, context.palette),
    panel: (controls) => [definition(controls, details), ...neighbours(controls, details)],
    scene: (room) => scene(details, context, room),
  };
};

/** The uncommitted changes tell whether a symbol that has gone was renamed. */
async function fateOf({ path, symbol }: Destination, graph: Graph): Promise<Gone> {
  const { changed } = await graph.ask<Blast>("impact", { depth: 1 });
  const renamed = changed.find(({ was, node }) => was === symbol && node?.path === path)?.node;
  return renamed
    ? new Gone(`${symbol} has been renamed to ${renamed.symbol}.`, toNode(renamed))
    : new Gone(`${symbol} is no longer in ${path}.`, toFile(path));
}

function scene(details: Details, { graph, palette }: Context, room: Room): Scene {
  const { node: centre, callers, callees, related, possible_callers, cut } = details;
  const isMember = (row: Related) => row.relation === "method" || row.relation === "contains";
  const seen = new Set([centre.id]);
  const rows = [...callers, ...callees, ...related, ...possible_callers]
    .filter((row) => (isMember(row) ? row.direction === "out" : graph.filters.passes(row, centre)))
    .filter(({ node }) => !seen.has(node.id) && seen.add(node.id));

  // A narrow stage leaves its width to the neighbours' labels. The breadcrumb names the centre.
  const [radius, reach, label] = isNarrow(room) ? [13, 0.13, { label: "", caption: undefined }] : [22, 0.22, {}];
  const middle = { radius, look: "lit", side: "below", at: { x: 0, y: 0 }, opens: null, ...label } as const;
  const nodes = [drawn(centre, palette, middle)];
  const links: SceneLink[] = [];
  for (const direction of ["in", "out"]) {
    const column = rows.filter((row) => row.direction === direction).slice(0, rowsIn(room));
    // Neighbours of one colour sit together.
    column.sort((a, b) => a.node.community.localeCompare(b.node.community) || a.node.path.localeCompare(b.node.path));
    for (const [index, row] of column.entries()) {
      const y = rowAt(index, column.length, room);
      const x = (direction === "in" ? -1 : 1) * room.width * reach * Math.cos((1.5 * y) / room.height);
      const caption = `${row.confidence === "AMBIGUOUS" ? "may be " : ""}${verb(row)} · ${fileName(row.node.path)}`;
      nodes.push(drawn(row.node, palette, { caption, side: x < 0 ? "left" : "right", at: { x, y } }));
      links.push(linkFrom(centre.id, row, isMember(row) ? "member" : "flow"));
    }
  }
  const all = rows.length + cut.callers + cut.callees + cut.related + cut.possible_callers;
  const cuts = links.length < all ? [`${links.length} of ${count(all, "neighbour")}`] : [];
  return { nodes, links, legend: "What uses it is on the left, and what it uses is on the right.", cuts };
}
