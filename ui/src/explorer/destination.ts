// The places that the explorer can go. Each is a few strings, so that it fits in the URL's hash.

import type { Id, Placed, SliceNode } from "../api/types.ts";

/** `view` is a key of `VIEWS`, and the rest are that view's parameters. Any may be wrong, since a URL can be edited.
 * One with `repo` lies in that repo's own graph. */
export interface Destination {
  view: string;
  [parameter: string]: string | undefined;
}

/** A file or a symbol. An id holds only until an edit or a build, so the names go with it. */
export type Reference = Partial<Pick<Placed, "id" | "path" | "symbol">>;

export const OVERVIEW: Destination = { view: "overview" };

/** A build numbers communities afresh, so one is found again by a `file` in it. */
export function toCommunity(id: Id, file?: string): Destination {
  return { view: "community", id, file };
}

export function toFile(path: string | undefined, id?: Id): Destination {
  return { view: "file", id, path };
}

export function toNode({ id, kind, path, symbol }: Pick<Placed, "id" | "kind" | "path" | "symbol">): Destination {
  return kind === "file" ? toFile(path, id) : { view: kind === "route" ? "route" : "symbol", id, path, symbol };
}

export function toSliceNode({ id, kind, label, detail }: SliceNode): Destination {
  return kind === "community" ? toCommunity(id) : toNode({ id, kind, path: detail, symbol: label });
}

export function toPath(from: Placed, to: Placed): Destination {
  return { ...toNode(from), symbol: from.symbol, view: "path", toId: to.id, toPath: to.path, toSymbol: to.symbol };
}

/** Thrown by a view whose subject has left the graph. The explorer says so, and goes to the nearest place that is left. */
export class Gone extends Error {
  constructor(
    message: string,
    readonly instead: Destination,
  ) {
    super(message);
  }
}
