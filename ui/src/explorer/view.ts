// The places that the explorer can go, and the fetching of what each one shows.

import { get } from "../api/bridge.ts";
import type { Details, Id, Impact, Path, Placed, Slice, Unavailable } from "../api/types.ts";
import type { Filters } from "./filters.ts";

export type Destination =
  | { level: "overview" }
  | { level: "community"; id: Id }
  | { level: "file"; id: Id }
  | { level: "symbol"; id: Id }
  | { level: "path"; from: Placed; to: Placed }
  | { level: "impact" };

export type View =
  | { level: "overview"; reply: Slice }
  | { level: "community"; reply: Slice; id: Id }
  | { level: "file"; reply: Slice; details: Details }
  | { level: "symbol"; reply: Details }
  | { level: "path"; reply: Path; to: Placed }
  | { level: "impact"; reply: Impact };

export function destinationOf(node: { id: Id; kind: string }): Destination {
  return { level: node.kind === "community" || node.kind === "file" ? node.kind : "symbol", id: node.id };
}

/** Asks a route about one repo, and rejects when the repo has no graph to answer from. */
export async function ask<T extends object>(
  repo: string,
  route: string,
  query: Record<string, string | number | boolean | undefined> = {},
): Promise<T> {
  const reply = await get<T | Unavailable>(route, { repo, ...query });
  if ("error" in reply) throw new Error(`${reply.error} ${reply.next_step}`);
  return reply;
}

export async function load(repo: string, to: Destination, filters: Filters): Promise<View> {
  const slice = async (of: Id | undefined, tests = filters.tests): Promise<Slice> => {
    const relations = filters.relations.join(",") || undefined;
    const reply = await ask<Slice>(repo, "slice", { of, relations, confidence: filters.confidence, tests });
    // To the route, no list of relations means all of them.
    return relations ? reply : { ...reply, ties: [], leaving: [], cut: { ...reply.cut, ties: 0 } };
  };
  switch (to.level) {
    case "overview":
      return { level: "overview", reply: await slice(undefined) };
    case "community": {
      // Whoever opens a community of tests, or a test file, wants to see it whatever the filter says.
      const reply = await slice(to.id);
      return { ...to, reply: reply.nodes.length > 0 ? reply : await slice(to.id, true) };
    }
    case "file": {
      const details = await ask<Details>(repo, "symbol", { id: to.id });
      return { level: "file", details, reply: await slice(to.id, filters.tests || details.node.is_test) };
    }
    case "symbol":
      return { level: "symbol", reply: await ask(repo, "symbol", { id: to.id }) };
    case "path":
      return { level: "path", to: to.to, reply: await ask(repo, "path", { from: to.from.id, to: to.to.id }) };
    case "impact":
      return { level: "impact", reply: await ask(repo, "impact") };
  }
}
