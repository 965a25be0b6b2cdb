// One repo's graph, or that of all the repos that are on, as the views ask about it.

import { get, type Query } from "../api/bridge.ts";
import type { Answered, Details, Id, Placed, Search, Slice, Unavailable } from "../api/types.ts";
import type { Reference } from "./destination.ts";
import type { Filters } from "./filters.ts";

/** A reply whose lists come a page at a time. `cut` counts the rows that follow. */
type Paged<List extends string> = Record<List, unknown[]> & { cut: Record<List, number> };

/** In place of a repo's path, which never starts with a slash. */
export const ALL_REPOS = "/";

/** The graph's first build is running. Asking about all repos starts theirs. */
export class StillBuilding extends Error {}

/** An id names nothing of the kind that was asked about. */
class UnknownId extends Error {}

/** A reply's own words are for an agent, which has other things to do about them. */
function errorFor({ enabled, building }: Unavailable): Error {
  if (building) return new StillBuilding("The graph is being built. It will appear here.");
  if (enabled === false) return new Error("Graphify has been switched off here.");
  return new Error("There is no usable graph. Build it on the repo's card.");
}

export class Graph {
  /** `pages` is how many times a long list's rows are asked for. */
  constructor(
    readonly repo: string,
    readonly filters: Filters,
    readonly pages = 1,
  ) {}

  /** Asks a route about the repo, and rejects when it has no graph to answer from. */
  async ask<T extends object>(route: string, query: Query = {}): Promise<T & Answered> {
    const scope = this.repo === ALL_REPOS ? { all: true } : { repo: this.repo };
    const reply = await get<(T & Answered) | Unavailable>(route, { ...scope, ...query });
    if (!("error" in reply)) return reply;
    throw "gone" in reply ? new UnknownId(reply.error) : errorFor(reply as Unavailable);
  }

  /** The same for a route whose `lists` come a page at a time. */
  async list<T extends Paged<List>, List extends string>(
    route: string,
    query: Query,
    lists: readonly List[],
    pages = this.pages,
  ): Promise<T & Answered> {
    const reply = await this.ask<T>(route, query);
    const [rows, cut]: [Record<List, unknown[]>, Record<List, number>] = [reply, reply.cut];
    for (let page = 1; page < pages; page++) {
      const unfinished = lists.filter((list) => cut[list] > 0);
      if (unfinished.length === 0) break;
      const skip = Math.min(...unfinished.map((list) => rows[list].length));
      const next = await this.ask<T>(route, { ...query, skip });
      for (const list of unfinished) {
        rows[list] = [...rows[list].slice(0, skip), ...next[list]];
        cut[list] = next.cut[list];
      }
    }
    return reply;
  }

  /** The communities, or what the community or file `of` holds. */
  slice(of?: Id, tests = this.filters.tests): Promise<Slice & Answered> {
    const { relations, confidence } = this.filters;
    return this.list<Slice, "nodes">("slice", { of, relations: relations.join(","), confidence, tests }, ["nodes"]);
  }

  /** Null if the file or symbol is no longer in the graph. */
  details(reference: Reference): Promise<(Details & Answered) | null> {
    const lists = ["callers", "callees", "possible_callers", "related", "mentions", "external_calls"] as const;
    return this.about<Details, (typeof lists)[number]>("symbol", reference, lists);
  }

  /** Asks a route about one node, which is looked for by its names if its id no longer holds. */
  async about<T extends Paged<List> & { node: Placed }, List extends string>(
    route: string,
    { id, path, symbol = path }: Reference,
    lists: readonly List[],
  ): Promise<(T & Answered) | null> {
    const isIt = (node: Placed) => node.path === path && node.symbol === symbol;
    const read = (id: Id) => unlessUnknown(this.list<T, List>(route, { id }, lists));
    const known = id ? await read(id) : null;
    if (known && isIt(known.node)) return known;
    // A route, `GET /items`, is found by its name alone.
    const isRoute = /^[A-Z]+ \//.test(symbol ?? "");
    const { results } = await this.ask<Search>("search", {
      q: symbol === path || isRoute ? symbol : `${path}::${symbol}`,
    });
    const found = results.find(isIt);
    return found ? read(found.id) : null;
  }
}

/** Null in place of a reply about an id that names nothing. */
export async function unlessUnknown<T>(reply: Promise<T>): Promise<T | null> {
  try {
    return await reply;
  } catch (error) {
    if (error instanceof UnknownId) return null;
    throw error;
  }
}
