// An application's routes by prefix, each with its handler, its clients and its tests.

import type { RouteRow, Routes, Tested } from "../../api/types.ts";
import type { Child } from "../../dom.ts";
import { type Crumb, TOP } from "../breadcrumb.ts";
import { type Destination, toNode } from "../destination.ts";
import { checkField, fields, textField } from "../fields.ts";
import { type Controls, header, type Row, row, rowOf, section } from "../rows.ts";
import { count, number, place } from "../wording.ts";
import { byPrefix, type Group, isBelow } from "./prefixes.ts";
import { groupId, routesScene } from "./routes-scene.ts";
import type { Loader } from "./view.ts";

export const ROUTES: Crumb = { label: "Routes", to: { view: "routes" } };

/** How many rows each list has at first, and gains by "Show more". */
const ROWS = 60;

export const TESTED: Record<Tested, Pick<Row, "note" | "tone">> = {
  yes: { note: "" },
  possibly: { note: "may be tested", tone: "info" },
  no: { note: "no known test", tone: "warning" },
  unchecked: { note: "not checked" },
};

export const routes: Loader = async ({ prefix, text, untested }, { graph, palette }) => {
  const reply = await graph.list<Routes, "routes">("routes", {}, ["routes"], Number.POSITIVE_INFINITY);
  const at = { view: "routes", prefix, text, untested };
  const below = reply.routes.filter((route) => isBelow(route, prefix ?? "/"));
  const shown = below.filter((route) => (!untested || route.tested === "no") && contains(route, text ?? ""));
  const groups = byPrefix(shown);
  return {
    at,
    reply,
    notices: reply.notices,
    ignoresFilters: true,
    dependsOnSiblings: true,
    trail: () => [TOP, ROUTES, ...(prefix ? [{ label: prefix, to: at }] : [])],
    panel: (controls) => [
      header("Application", prefix ?? "Routes", summary(below, shown), below.length > 0 && choices(controls, at)),
      ...groups.map((group) => list(controls, group, ROWS * graph.pages)),
    ],
    scene: (room) => routesScene(groups, at, palette, room),
  };
};

function contains({ node, handler }: RouteRow, text: string): boolean {
  return [node.name, handler ?? ""].some((name) => name.toLowerCase().includes(text.toLowerCase()));
}

function summary(all: RouteRow[], shown: RouteRow[]): string {
  if (all.length === 0) return "No route is known here. Routes are found only for the frameworks that graphify reads.";
  const untested = all.filter((route) => route.tested === "no").length;
  return [
    `${count(all.length, "route")}.`,
    untested > 0 && `No test is known to reach ${number(untested)} of them.`,
    shown.length < all.length && `${count(shown.length, "is", "are")} listed.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function choices(controls: Controls, at: Destination): HTMLElement {
  return fields(
    textField(controls, at, "text", "Containing", "a part of a path or a handler"),
    checkField(controls, at, "untested", "No known test"),
  );
}

function list(controls: Controls, group: Group, most: number): Child {
  const rows = group.routes.slice(0, most).map(({ node, handler, clients, tests, tested }) => {
    const facts = [handler ?? place(node), clients > 0 && count(clients, "client"), tests > 0 && count(tests, "test")];
    const content = { ...rowOf(node, controls.palette), detail: facts.filter(Boolean).join(" · "), ...TESTED[tested] };
    return row(controls, { id: node.id, otherwise: groupId(group.prefix), to: toNode(node) }, content);
  });
  return section(controls, group.prefix, rows, { cut: group.routes.length - rows.length });
}
