// One community's files.

import type { Id } from "../../api/types.ts";
import { communityCrumb, TOP } from "../breadcrumb.ts";
import { Gone, OVERVIEW, toCommunity } from "../destination.ts";
import { unlessUnknown } from "../graph.ts";
import { header } from "../rows.ts";
import { contents } from "./contents.ts";
import { insideScene } from "./slice-scene.ts";
import { modelSummary } from "./usage.ts";
import type { Loader } from "./view.ts";

export const community: Loader = async (to, { graph, palette }) => {
  const filesOf = async (id: Id | undefined) => {
    const slice = id ? await unlessUnknown(graph.slice(id)) : null;
    // Whoever opens a community of tests wants to see it, whatever the filter says.
    return slice?.nodes.length === 0 ? graph.slice(id, true) : slice;
  };
  let reply = await filesOf(to.id);
  if (to.file && !reply?.nodes.some((node) => node.detail === to.file)) {
    const home = (await graph.details({ path: to.file }))?.node.community;
    if (home && home !== to.id) reply = await filesOf(home);
  }
  if (!reply?.of) throw new Gone("That community is no longer in the graph.", OVERVIEW);

  const [id, slice] = [reply.of, reply];
  const file = slice.nodes[0]?.detail;
  return {
    at: toCommunity(id, file),
    reply,
    notices: reply.notices,
    trail: () => [TOP, communityCrumb(id, file, palette)],
    panel: (controls) => [
      header("Community", palette.name(id) ?? "Community", null, modelSummary(slice.model_summary)),
      contents(controls, "Files", slice, id),
    ],
    scene: (room) => insideScene(slice, id, palette, room),
  };
};
