// The path from one symbol to another.

import type { Chain, PathKind, Placed, Related } from "../../api/types.ts";
import { type Child, el } from "../../dom.ts";
import { trailTo } from "../breadcrumb.ts";
import { Gone, OVERVIEW, toNode, toPath } from "../destination.ts";
import type { Room, Scene } from "../drawing/scene.ts";
import type { Palette } from "../palette.ts";
import { breakable, type Controls, header, nodeRow, section } from "../rows.ts";
import { count, title, verb } from "../wording.ts";
import { caveat } from "./definition.ts";
import { drawn, isNarrow, linkFrom, MARGIN, ROW } from "./flow.ts";
import type { Loader } from "./view.ts";

const KINDS: Record<PathKind, string> = {
  call_chain: "A chain of calls",
  reverse_call_chain: "A chain of calls from the second to the first",
  possible_call_chain: "A possible chain of calls",
  connection: "No chain of calls, but a connection",
};

export const path: Loader = async (to, { graph, palette }) => {
  const first = (await graph.details({ id: to.id, path: to.path, symbol: to.symbol }))?.node;
  if (!first) throw new Gone(`${to.symbol} is no longer in ${to.path}.`, OVERVIEW);
  const last = (await graph.details({ id: to.toId, path: to.toPath, symbol: to.toSymbol }))?.node;
  if (!last) throw new Gone(`${to.toSymbol} is no longer in ${to.toPath}.`, toNode(first));
  const reply = await graph.ask<Chain>("path", { from: first.id, to: last.id });
  const at = toPath(first, last);
  return {
    at,
    reply,
    notices: reply.notices,
    ignoresFilters: true,
    trail: () => [...trailTo(first, palette), { label: reply.kind ? "Path" : "No path", to: at }],
    panel: (controls) => panel(controls, reply, last),
    scene: (room) => scene(reply, last, palette, room),
  };
};

function panel(controls: Controls, { kind, message, source, steps }: Chain, last: Placed): Child[] {
  const ends = `${title(source)} → ${title(last)}`;
  if (!kind) return [header("No path", ends, message)];
  const guesses = steps.filter((step) => step.confidence === "AMBIGUOUS").length;
  const doubt = guesses > 0 ? ` ${count(guesses, "step is", "steps are")} guessed from a name alone.` : "";
  // A step's line stands between the two stops that it joins.
  const stops = [source, ...steps.map((step) => step.node)].map((node, index) => {
    const stop = nodeRow(controls, node);
    const step = steps[index];
    if (step) stop.append(hop(step));
    return stop;
  });
  return [
    header("Path", ends, `${KINDS[kind]}, in ${count(steps.length, "step")}.${doubt}`),
    section(controls, "Stops", stops),
  ];
}

function hop(step: Related): HTMLElement {
  const { note, tone } = caveat(step);
  return el(
    "div",
    { class: "hop", "data-guessed": step.confidence === "AMBIGUOUS", "data-handed": step.through !== null },
    el(
      "span",
      { class: "detail" },
      el("strong", null, verb(step)),
      ...(step.site ? [" at ", ...breakable(step.site)] : []),
    ),
    el("span", { class: "note", "data-tone": tone }, note),
    step.code && el("code", { title: step.code }, step.code),
  );
}

function scene(chain: Chain, last: Placed, palette: Palette, room: Room): Scene {
  const stops = [chain.source, ...(chain.kind ? chain.steps.map((step) => step.node) : [last])];
  const stride = Math.min(130, (room.width * (isNarrow(room) ? 0.3 : 0.45)) / stops.length);
  const drop = Math.max(ROW + 8, Math.min(130, (room.height - MARGIN) / stops.length));
  const nodes = stops.map((node, index) => {
    const isEnd = index === 0 || index === stops.length - 1;
    const offset = index - (stops.length - 1) / 2;
    const at = { x: offset * stride - room.width * (isNarrow(room) ? 0.24 : 0.08), y: offset * drop };
    const radius = Math.min(isEnd ? 16 : 11, drop / 5);
    return drawn(node, palette, { radius, look: chain.kind ? "lit" : "ring", side: "right", at });
  });
  const links = chain.steps.map((step, index) => linkFrom((stops[index] ?? chain.source).id, step, "lit"));
  return { nodes, links, legend: chain.kind ? "Each arrow points at what is called or used." : "No path.", cuts: [] };
}
