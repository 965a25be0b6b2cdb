// Turns a placed scene into the graph that sigma draws. A ring and a glow are stacked discs.

import Graph from "graphology";
import type { Id } from "../api/types.ts";
import type { PlacedNode } from "./labels.ts";
import type { Palette } from "./palette.ts";
import type { SceneLink } from "./scene.ts";

/** The node pointed at, and those tied to it. The rest is dimmed. */
export interface Focus {
  id: Id;
  near: Set<Id>;
}

export function marks(nodes: PlacedNode[], links: SceneLink[], focus: Focus | null, palette: Palette): Graph {
  const graph = new Graph({ multi: true });
  const background = palette.theme("bg");
  const tints = new Map<string, string>();
  const tint = (colour: string, percent: number) => {
    const mix = `color-mix(in oklab, ${colour} ${percent}%, ${background})`;
    const resolved = tints.get(mix) ?? palette.resolve(mix);
    tints.set(mix, resolved);
    return resolved;
  };

  for (const { id, at, radius, colour, look } of nodes) {
    const strength = !focus || focus.near.has(id) ? 1 : 0.25;
    const disc = (key: string, size: number, percent: number, zIndex: number) =>
      // Sigma's y axis points up.
      graph.addNode(key, { x: at.x, y: -at.y, size, color: tint(colour, percent * strength), zIndex });
    if (look === "lit" || id === focus?.id) disc(`glow ${id}`, radius + Math.min(7, radius * 0.4), 24, 0);
    disc(id, radius, 100, 1);
    if (look === "ring") disc(`hollow ${id}`, radius - 1.6, 17, 2);
  }

  const byId = new Map(nodes.map((node) => [node.id, node]));
  const heaviest = Math.max(8, ...links.map((link) => link.weight));
  for (const { source, target, weight, look } of links) {
    const pointed = source === focus?.id || target === focus?.id;
    if (look === "quiet" && !pointed) continue;
    const [from, to] = [byId.get(source), byId.get(target)];
    // A link has the colour of its more telling end: the one that is outside, or not the centre, or else its source.
    const end = to?.outside || (look === "flow" && from?.look === "lit") ? to : from;
    const share = Math.sqrt(weight / heaviest);
    const { size, opacity } = {
      plain: { size: 1.3 + 6 * share, opacity: 0.36 + 0.3 * share },
      quiet: { size: 1.3 + 6 * share, opacity: 0 },
      member: { size: 1.2, opacity: 0.35 },
      flow: { size: 2.2, opacity: 0.7 },
      lit: { size: 4.5, opacity: 1 },
    }[look];
    graph.addEdge(source, target, {
      size,
      opacity: !focus || look === "lit" ? opacity : pointed ? 0.85 : 0.07,
      color: look === "lit" ? palette.theme("accent") : look === "member" ? palette.theme("muted") : end?.colour,
      head: look === "flow" || look === "lit" || (pointed && look !== "member") ? "arrow" : "none",
      curvature: look === "member" ? 0 : look === "flow" ? 0.1 * Math.sign(bend(from, to)) : 0.16,
    });
  }
  return graph;
}

/** Positive when a link runs down and to the right, or back, so that a fan of links bends symmetrically. */
function bend(from: PlacedNode | undefined, to: PlacedNode | undefined): number {
  return from && to ? (to.at.y - from.at.y) * (from.look === "lit" ? -1 : 1) * (to.at.x - from.at.x) : 0;
}
