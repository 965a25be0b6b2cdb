// The scenes of the three map levels: communities, one community's files, and one file's symbols.

import type { Id, Slice, SliceNode } from "../../api/types.ts";
import { toCommunity, toSliceNode } from "../destination.ts";
import type { Room, Scene, SceneLink, SceneNode } from "../drawing/scene.ts";
import type { Palette } from "../palette.ts";
import { distinctEnding, shortFolder } from "../short-names.ts";
import { count } from "../wording.ts";

/** More than this cannot be told apart on a screen. The list beside the drawing holds the rest. */
const MOST_COMMUNITIES = 48;
const MOST_NODES = 64;
/** The square pixels that a file or symbol needs, with its label. A community needs twice as many. */
const AREA_EACH = 9000;
const MOST_NEIGHBOURS = 8;
/** In characters. Past this, a caption names only the first hub. */
const LONGEST_HUBS = 24;
const MOST_DOTS = 400;
/** Each node keeps this many of its heaviest ties on show, which is what stops a hairball. */
const TIES_EACH = 3;
/** A scene with no more ties than this shows them all. */
const FEW_TIES = 40;

export function overviewScene(slice: Slice, palette: Palette, room: Room): Scene {
  const shown = slice.nodes
    .slice(0, Math.min(MOST_COMMUNITIES, capacity(room, 2 * AREA_EACH)))
    .sort((a, b) => b.size - a.size);
  const radius = radii(shown, 10, shown.length > 8 ? 62 : 84);
  const nodes = shown.map(
    (node): SceneNode => ({
      id: node.id,
      label: shortFolder(slice.nodes, node),
      caption: node.detail.length > LONGEST_HUBS ? node.detail.split(", ")[0] : node.detail,
      radius: radius(node),
      colour: palette.colour(node.id),
      look: "ring",
      dots: Math.min(node.files, MOST_DOTS),
      opens: toSliceNode(node),
    }),
  );
  const legend = "Each circle is a community, sized by its symbols. Its dots are files.";
  return assemble(slice, nodes, [], legend, "communities");
}

/** The files of `community`, or the symbols of one of them, ringed by the communities that they deal with. */
export function insideScene(slice: Slice, community: Id, palette: Palette, room: Room): Scene {
  const ofFiles = slice.of === community;
  const shown = foremost(slice, Math.min(MOST_NODES, capacity(room, AREA_EACH)));
  const radius = radii(shown, 4, ofFiles ? 24 : 17);
  const parents = new Set(shown.map((node) => node.parent));
  const paths = slice.nodes.filter((node) => node.kind === "file").map((node) => node.detail);
  // A member is drawn tied to its owner, so the owner's name need not be repeated.
  const ids = new Set(shown.map((node) => node.id));
  const ownName = ({ label, parent }: SliceNode) =>
    parent && ids.has(parent) ? label.slice(label.lastIndexOf(".") + 1) : label;
  const nodes = shown.map(
    (node): SceneNode => ({
      id: node.id,
      label: node.kind === "file" ? distinctEnding(paths, node.detail) : ownName(node),
      radius: parents.has(node.id) ? Math.max(radius(node), 11) : radius(node),
      colour: palette.colour(community),
      look: parents.has(node.id) ? "ring" : "disc",
      opens: node.id === slice.of ? null : toSliceNode(node),
    }),
  );
  const members = shown.flatMap(({ id, parent }): SceneLink[] =>
    parent && parent !== slice.of ? [{ source: parent, target: id, weight: 4, look: "member" }] : [],
  );
  const rim = neighbours(slice, community, Math.min(MOST_NEIGHBOURS, Math.ceil(shown.length / 3) + 2), palette);
  const legend = ofFiles
    ? "Files, sized by their symbols. On the rim are the communities that they deal with most."
    : "Symbols, sized by their edges. On the rim are the communities that they deal with most.";
  return assemble(
    slice,
    [...rim.nodes, ...nodes.toSorted((a, b) => b.radius - a.radius)],
    [...members, ...rim.links],
    legend,
    ofFiles ? "files" : "symbols",
  );
}

export function capacity(room: Room, areaEach: number): number {
  return Math.max(8, Math.floor((room.width * room.height) / areaEach));
}

/** The `most` nodes that say most about a slice. One with no ties, such as a file of constants, says little. */
function foremost(slice: Slice, most: number): SliceNode[] {
  const tied = new Set([
    ...slice.ties.flatMap((tie) => [tie.source, tie.target]),
    ...slice.leaving.map((tie) => tie.inside),
    ...slice.nodes.map((node) => node.parent),
  ]);
  return slice.nodes.toSorted((a, b) => Number(tied.has(b.id)) - Number(tied.has(a.id))).slice(0, most);
}

function radii(nodes: SliceNode[], least: number, most: number): (node: SliceNode) => number {
  const largest = Math.max(1, ...nodes.map((node) => node.size));
  return (node) => least + (most - least) * Math.sqrt(node.size / largest);
}

function neighbours(slice: Slice, own: Id, most: number, palette: Palette): Pick<Scene, "nodes" | "links"> {
  const weights = new Map<Id, number>();
  const links = new Map<string, SceneLink>();
  for (const { inside, community, direction, weight } of slice.leaving) {
    weights.set(community, (weights.get(community) ?? 0) + weight);
    const [source, target] = direction === "out" ? [inside, community] : [community, inside];
    const key = JSON.stringify([source, target]);
    links.set(key, { source, target, weight: weight + (links.get(key)?.weight ?? 0), look: "plain" });
  }
  const heaviest = [...weights].sort((a, b) => b[1] - a[1]).slice(0, most);
  const nodes = heaviest.map(
    ([id, weight]): SceneNode => ({
      id,
      label: id === own ? "Its own community" : (palette.name(id) ?? "Another community"),
      caption: count(weight, "reference"),
      radius: 9 + Math.min(11, Math.log2(weight)),
      colour: palette.colour(id),
      look: "ring",
      outside: true,
      opens: toCommunity(id),
    }),
  );
  return { nodes, links: [...links.values()] };
}

function assemble(slice: Slice, nodes: SceneNode[], others: SceneLink[], legend: string, things: string): Scene {
  const ids = new Set(nodes.map((node) => node.id));
  const outside = new Set(nodes.filter((node) => node.outside).map((node) => node.id));
  const links = [...slice.ties.map((tie): SceneLink => ({ ...tie, look: "plain" })), ...others]
    .filter(({ source, target }) => source !== target && ids.has(source) && ids.has(target))
    .sort((a, b) => b.weight - a.weight);
  const ties = links.filter((link) => link.look === "plain");
  if (ties.length > FEW_TIES) {
    const seen = new Map<Id, number>();
    for (const tie of ties) {
      const ends = [tie.source, tie.target];
      const choosers = ends.some((id) => outside.has(id)) ? ends.filter((id) => outside.has(id)) : ends;
      if (choosers.every((id) => (seen.get(id) ?? 0) >= TIES_EACH)) tie.look = "quiet";
      for (const id of choosers) seen.set(id, (seen.get(id) ?? 0) + 1);
    }
  }

  const cuts = [];
  const [drawn, all] = [nodes.length - outside.size, slice.nodes.length + slice.cut.nodes];
  if (drawn < all) cuts.push(`${drawn} of ${count(all, things, things)}`);
  const strong = ties.filter((tie) => tie.look === "plain").length;
  const allTies = slice.ties.length + slice.cut.ties + others.filter((link) => link.look !== "member").length;
  if (strong < allTies) cuts.push(`the strongest ${strong} of ${count(allTies, "tie")}`);
  return { nodes, links, legend, cuts };
}
