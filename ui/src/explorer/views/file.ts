// One file's symbols.

import { trailTo } from "../breadcrumb.ts";
import { Gone, OVERVIEW, toNode } from "../destination.ts";
import { contents } from "./contents.ts";
import { definition, neighbours } from "./definition.ts";
import { insideScene } from "./slice-scene.ts";
import type { Loader } from "./view.ts";

export const file: Loader = async ({ id, path }, { graph, palette }) => {
  const details = await graph.details({ id, path });
  if (!details) throw new Gone(`${path} is no longer in the graph.`, OVERVIEW);
  const { node } = details;
  // Whoever opens a test file wants to see it, whatever the filter says.
  const slice = await graph.slice(node.id, graph.filters.tests || node.is_test);
  palette.suggest(node.community, details.community_name);
  return {
    at: toNode(node),
    reply: [details, slice],
    notices: slice.notices,
    trail: () => trailTo(node, palette),
    panel: (controls) => [
      definition(controls, details),
      contents(controls, "Symbols", slice, node.community),
      ...neighbours(controls, details),
    ],
    scene: (room) => insideScene(slice, node.community, palette, room),
  };
};
