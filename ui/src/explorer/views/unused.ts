// The definitions that nothing uses, mentions or may call.

import type { Unused, UnusedRow } from "../../api/types.ts";
import type { Child } from "../../dom.ts";
import { TOP } from "../breadcrumb.ts";
import { toFile } from "../destination.ts";
import type { Room, Scene, SceneLink, SceneNode } from "../drawing/scene.ts";
import { fields, textField } from "../fields.ts";
import type { Palette } from "../palette.ts";
import { type Controls, header, nodeRow, section } from "../rows.ts";
import { distinctEnding } from "../short-names.ts";
import { count } from "../wording.ts";
import { drawn } from "./flow.ts";
import { capacity } from "./slice-scene.ts";
import type { Loader } from "./view.ts";

/** The square pixels that a definition needs with its label, and as a rule with its file and that one's. */
const AREA_EACH = 24_000;

export const unused: Loader = async ({ folder }, { graph, palette }) => {
  const reply = await graph.list<Unused, "unused">("unused", { folder }, ["unused"]);
  const at = { view: "unused", folder };
  return {
    at,
    reply,
    notices: reply.notices,
    ignoresFilters: true,
    dependsOnSiblings: true,
    trail: () => [TOP, { label: "Unused code", to: at }],
    panel: (controls) => [
      header(
        "Tidying",
        "Unused code",
        summary(reply),
        fields(textField(controls, at, "folder", "Folder", "everywhere")),
      ),
      ...lists(controls, reply),
    ],
    scene: (room) => scene(reply, palette, room),
  };
};

function linesOf({ node }: UnusedRow): number {
  return node.end_line - node.start_line + 1;
}

function summary({ message, unused, cut, doubtful, unchecked }: Unused): string {
  if (message) return message;
  const total = unused.length + cut.unused;
  return [
    total > 0 ? `Nothing uses, mentions or may call ${count(total, "definition")}.` : "No unused definition was found.",
    doubtful > 0 && `${count(doubtful, "other has", "others have")} no resolved use, but may be used.`,
    unchecked > 0 && `There was no time to check ${count(unchecked, "more", "more")}; name a folder to check those.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The exported ones come last in the reply, so the rows that are cut follow them if there are any. */
function lists(controls: Controls, { unused, cut }: Unused): Child[] {
  const rows = (exported: boolean) =>
    unused
      .filter((row) => row.exported === exported)
      .map((row) => nodeRow(controls, row.node, { note: count(linesOf(row), "line") }));
  const [own, exported] = [rows(false), rows(true)];
  return [
    section(controls, "Unused", own, { cut: exported.length > 0 ? 0 : cut.unused }),
    section(controls, "Unused here, but exported", exported, { cut: exported.length > 0 ? cut.unused : 0 }),
  ];
}

function scene({ unused, cut }: Unused, palette: Palette, room: Room): Scene {
  const shown = unused.toSorted((a, b) => linesOf(b) - linesOf(a)).slice(0, capacity(room, AREA_EACH));
  const longest = Math.max(30, ...shown.map(linesOf));
  const paths = shown.map(({ node }) => node.path);
  const definitions = shown.map((row) =>
    drawn(row.node, palette, {
      radius: 5 + 24 * Math.sqrt(linesOf(row) / longest),
      caption: count(linesOf(row), "line"),
    }),
  );
  const files = [...new Map(shown.map(({ node }) => [node.file, node])).values()].map(
    ({ file, path, community }): SceneNode => ({
      id: file,
      label: distinctEnding(paths, path),
      radius: 9,
      colour: palette.colour(community),
      look: "ring",
      opens: toFile(path, file),
    }),
  );
  const links = shown.map(({ node }): SceneLink => ({ source: node.file, target: node.id, weight: 9, look: "member" }));
  const all = unused.length + cut.unused;
  const cuts = shown.length < all ? [`the longest ${shown.length} of ${count(all, "definition")}`] : [];
  const legend = "Unused definitions, sized by their lines. The rings are their files.";
  return { nodes: [...definitions, ...files], links, legend, cuts };
}
