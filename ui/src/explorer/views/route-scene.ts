// The drawing of one route, from the top down: what sets its clients going, the clients, the route, its handlers, the
// calls that lead on, and the models.

import type { Id, Leg, Related, Way } from "../../api/types.ts";
import type { Room, Scene, SceneLink, SceneNode } from "../drawing/scene.ts";
import type { Palette } from "../palette.ts";
import { count, fileName } from "../wording.ts";
import { drawn, isNarrow, linkFrom, MARGIN } from "./flow.ts";

/** The pixels that a node needs with its label: across, and down at least and at most. */
const [LEAST_WIDTH, MOST_WIDTH] = [175, 260];
const [LEAST_DROP, MOST_DROP] = [58, 125];

export function wayScene(way: Way, palette: Palette, room: Room): Scene {
  const width = Math.max(2, Math.floor(room.width / LEAST_WIDTH));
  const fromRoute = (link: Related): Leg => ({ near: way.node.id, link });
  const onward = onwardRows(way.handlers.slice(0, width).map(fromRoute), way, width);
  const spare = Math.floor((room.height - MARGIN) / LEAST_DROP) - onward.length;
  const clients = [...way.clients, ...way.possible_clients].slice(0, width).map(fromRoute);
  const back = rowsFrom(clients, way.triggers, width).slice(0, Math.max(1, spare));

  const rows = back.length + 1 + onward.length;
  const drop = Math.max(LEAST_DROP, Math.min(MOST_DROP, (room.height - 2 * MARGIN) / Math.max(1, rows - 1)));
  // Labels stand to the right of their nodes, so the nodes stand left of the middle.
  const shift = isNarrow(room) ? -70 : -65;
  const at = (row: number, index: number, length: number) => ({
    x: (index - (length - 1) / 2) * Math.min(MOST_WIDTH, (room.width - 20) / length) + shift,
    y: (row + back.length - (rows - 1) / 2) * drop,
  });

  const centre = { radius: 14, look: "lit", colour: palette.theme("accent"), side: "right", opens: null } as const;
  const tests = way.tests.length + way.cut.tests;
  const caption = way.tested === "no" ? "no known test" : tests > 0 ? count(tests, "test") : undefined;
  const nodes = [drawn(way.node, palette, { ...centre, caption, at: at(0, 0, 1) })];
  const links: SceneLink[] = [];
  const starts = new Set([...onward, ...back].flat().map(({ near }) => near));
  const leadsOn = ({ link }: Leg) => starts.has(link.node.id);
  const place = (legs: Leg[], row: number) => {
    const x = ({ near }: Leg) => nodes.find((node) => node.id === near)?.at?.x ?? 0;
    for (const [index, leg] of centred(legs, leadsOn)
      .toSorted((a, b) => x(a) - x(b))
      .entries()) {
      // A handler that also redirects to its own route is drawn once.
      if (nodes.every((node) => node.id !== leg.link.node.id))
        nodes.push(
          drawn(leg.link.node, palette, { ...looks(leg, way), side: "right", at: at(row, index, legs.length) }),
        );
      links.push(linkFrom(leg.near, leg.link, "way"));
    }
  };
  for (const [index, legs] of onward.entries()) place(legs, index + 1);
  for (const [index, legs] of back.entries()) place(legs, -index - 1);

  const listed = [way.clients, way.possible_clients, way.triggers, way.handlers, way.calls, way.models].flat().length;
  const all = listed + way.cut.clients + way.cut.possible_clients;
  const cuts = links.length < all ? [`${links.length} of ${count(all, "step")}`] : [];
  return { nodes, links, legend: "A request runs from the top down. The rings are models.", cuts };
}

/** Puts the legs that lead on in the middle, where the next row is. */
function centred(legs: Leg[], leadsOn: (leg: Leg) => boolean): Leg[] {
  const ends = legs.filter((leg) => !leadsOn(leg));
  return ends.toSpliced(Math.floor(ends.length / 2), 0, ...legs.filter(leadsOn));
}

function looks(leg: Leg, way: Way): Partial<SceneNode> {
  const file = fileName(leg.link.node.path);
  if (way.models.includes(leg)) return { look: "ring", radius: 12, caption: `model · ${file}` };
  if (leg.near !== way.node.id) return { radius: 7, caption: file };
  return { radius: 9, caption: leg.link.direction === "in" ? `client · ${file}` : file };
}

/** `first`, then a row for each step that `legs` lead on from it. */
function rowsFrom(first: Leg[], legs: Leg[], width: number): Leg[][] {
  if (first.length === 0) return [];
  const next = legs.filter(({ near }) => first.some(({ link }) => link.node.id === near));
  return [first, ...rowsFrom(next.slice(0, width), legs, width)];
}

/** The handlers, the calls, and last the models. The calls that lead to a model get their places first. */
function onwardRows(handlers: Leg[], { calls, models }: Way, width: number): Leg[][] {
  const reaching = new Map(calls.map((call) => [call.link.node.id, call]));
  const callsTo = (id: Id): Leg[] => {
    const call = reaching.get(id);
    return call ? [...callsTo(call.near), call] : [];
  };
  const isHandler = (id: Id | undefined) => handlers.some(({ link }) => link.node.id === id);
  const nearest = models.filter(({ near }) => isHandler(callsTo(near)[0]?.near ?? near)).slice(0, width);
  const needed = new Set(nearest.flatMap(({ near }) => callsTo(near)));
  const others = calls.filter((call) => !needed.has(call) && isHandler(call.near));
  return [...rowsFrom(handlers, [...needed, ...others], width), ...(nearest.length > 0 ? [nearest] : [])];
}
