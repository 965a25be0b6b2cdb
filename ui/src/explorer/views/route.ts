// One route: its clients, its handlers, the models that those come to, and its tests.

import type { Leg, Placed, Way } from "../../api/types.ts";
import { type Child, el } from "../../dom.ts";
import { TOP } from "../breadcrumb.ts";
import { Gone, toNode } from "../destination.ts";
import { type Controls, header, nodeRow, section } from "../rows.ts";
import { count, title } from "../wording.ts";
import { callRow, pathButton } from "./definition.ts";
import { wayScene } from "./route-scene.ts";
import { ROUTES } from "./routes.ts";
import type { Loader } from "./view.ts";

const LISTS = ["clients", "possible_clients", "tests", "possible_tests"] as const;

export const route: Loader = async (to, { graph, palette }) => {
  const way = await graph.about<Way, (typeof LISTS)[number]>(
    "route",
    { id: to.id, path: to.path, symbol: to.symbol },
    LISTS,
  );
  if (!way) throw new Gone(`${to.symbol} is no longer a route in ${to.path}.`, ROUTES.to);
  const at = toNode(way.node);
  return {
    at,
    reply: way,
    notices: way.notices,
    ignoresFilters: true,
    dependsOnSiblings: true,
    symbol: way.node,
    trail: () => [TOP, ROUTES, { label: way.node.name, to: at }],
    panel: (controls) => panel(controls, way),
    scene: (room) => wayScene(way, palette, room),
  };
};

function panel(controls: Controls, way: Way): Child[] {
  const { node, clients, possible_clients, handlers, calls, models, tests, possible_tests, cut } = way;
  const users = new Map([...handlers, ...calls.map((call) => call.link)].map(({ node }) => [node.id, title(node)]));
  const model = ({ near, link }: Leg) =>
    nodeRow(controls, link.node, { detail: `in ${users.get(near)}, ${link.site}`, code: [link.code], note: "" });
  const test = (node: Placed) => nodeRow(controls, node, { note: "" });
  const place = el("p", { class: "place" }, `${node.path}:${node.start_line}`);
  return [
    header("Route", node.name, summary(way), place, pathButton(controls, node)),
    section(controls, "Clients", clients.map(callRow(controls)), {
      cut: cut.clients,
      empty: "No code outside tests is known to request it.",
    }),
    section(controls, "Possible clients", possible_clients.map(callRow(controls)), { cut: cut.possible_clients }),
    section(controls, "Handlers", handlers.map(callRow(controls)), { empty: "Its handler is not in the graph." }),
    section(controls, "Models", models.map(model), { empty: "None is known to be reached from its handlers." }),
    way.may_have_more_models &&
      el("p", { class: "muted remark" }, "The search for models stopped early, so there may be more."),
    section(controls, "Tests", tests.map(test), { cut: cut.tests }),
    section(controls, "Possible tests", possible_tests.map(test), { cut: cut.possible_tests }),
  ];
}

function summary({ tested, tests, cut }: Way): string {
  return {
    yes: `${count(tests.length + cut.tests, "test reaches", "tests reach")} it.`,
    possibly: "No test surely reaches it, but some make a request that may.",
    no: "No test is known to reach it. One whose URL the graph cannot read would not show.",
    unchecked: "The search for its tests was cut short.",
  }[tested];
}
