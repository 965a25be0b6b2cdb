// The requests, calls and other references from one repo to another.

import type { Crossing, Crossings, Placed } from "../../api/types.ts";
import { REPOS } from "../breadcrumb.ts";
import { Gone } from "../destination.ts";
import type { Room, Scene } from "../drawing/scene.ts";
import { unlessUnknown } from "../graph.ts";
import type { Palette } from "../palette.ts";
import { type Controls, header, nodeRow, section } from "../rows.ts";
import { count, title, verb } from "../wording.ts";
import { drawn, isNarrow, linkFrom, rowAt, rowsIn } from "./flow.ts";
import { repoName } from "./repos.ts";
import type { Loader } from "./view.ts";

const LISTS = ["requests", "calls", "others"] as const;

export const between: Loader = async ({ from = "", to = "" }, { graph, palette }) => {
  const reply = await unlessUnknown(graph.list<Crossings, (typeof LISTS)[number]>("between", { from, to }, LISTS));
  if (!reply) throw new Gone(`${from} and ${to} are not both on.`, REPOS.to);
  const [at, name] = [{ view: "between", from, to }, `${repoName(from)} → ${repoName(to)}`];
  const rows = (controls: Controls, list: (typeof LISTS)[number]) =>
    reply[list].map(({ source, link }) => {
      const detail = `${verb({ ...link, direction: "in" })} ${title(source)} at ${link.site}`;
      return nodeRow(controls, link.node, { detail, code: [link.code], note: source.is_test ? "in a test" : "" });
    });
  return {
    at,
    reply,
    notices: reply.notices,
    ignoresFilters: true,
    trail: () => [REPOS, { label: name, to: at }],
    panel: (controls) => [
      header("Between repos", name, `What ${repoName(from)} uses of ${repoName(to)}, line by line.`),
      section(controls, "Requests", rows(controls, "requests"), { cut: reply.cut.requests }),
      section(controls, "Calls", rows(controls, "calls"), { cut: reply.cut.calls }),
      section(controls, "Other references", rows(controls, "others"), { cut: reply.cut.others }),
    ],
    scene: (room) => scene(reply, palette, room),
  };
};

function scene({ requests, calls, others, cut }: Crossings, palette: Palette, room: Room): Scene {
  const all = [...requests, ...calls, ...others].toSorted(
    (a, b) => Number(a.source.is_test) - Number(b.source.is_test),
  );
  const [sources, targets] = [new Map<string, Placed>(), new Map<string, Placed>()];
  const hasRoom = (column: Map<string, Placed>, { id }: Placed) => column.has(id) || column.size < rowsIn(room);
  const shown: Crossing[] = [];
  // Imports would only repeat what the calls show.
  for (const crossing of requests.length + calls.length > 0 ? all.filter((row) => !others.includes(row)) : all) {
    const { source, link } = crossing;
    if (!hasRoom(sources, source) || !hasRoom(targets, link.node)) continue;
    sources.set(source.id, source);
    targets.set(link.node.id, link.node);
    shown.push(crossing);
  }
  const reach = room.width * (isNarrow(room) ? 0.1 : 0.17);
  const column = (nodes: Map<string, Placed>, side: "left" | "right") =>
    [...nodes.values()].map((node, index) => {
      const at = { x: side === "left" ? -reach : reach, y: rowAt(index, nodes.size, room) };
      return drawn(node, palette, { side, at });
    });
  const total = all.length + cut.requests + cut.calls + cut.others;
  return {
    nodes: [...column(sources, "left"), ...column(targets, "right")],
    links: shown.map(({ source, link }) => ({ ...linkFrom(source.id, link, "flow"), tag: undefined })),
    legend: "The users are on the left, and what they use is on the right.",
    cuts: shown.length < total ? [`${shown.length} of ${count(total, "reference")}`] : [],
  };
}
