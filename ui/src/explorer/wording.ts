// The words for counts, places and relations, shared by the drawing and the lists.

import type { Placed, Related, Relation, Through } from "../api/types.ts";

/** `12,345`. `toLocaleString` is slow to set up, which the first drawing would pay for. */
export function number(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

export function place(node: Placed): string {
  return node.kind === "file" ? node.path : `${node.path}:${node.start_line}`;
}

export function title(node: Placed): string {
  return node.kind === "file" ? node.name : node.symbol;
}

/** `GET /items/{id}` */
export function splitRoute(name: string): { method: string; path: string } {
  const space = name.indexOf(" ");
  return { method: name.slice(0, Math.max(0, space)), path: name.slice(space + 1) };
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

const VERBS: Record<Relation, Record<"in" | "out", string>> = {
  calls: { out: "calls", in: "called by" },
  instantiates: { out: "creates", in: "created by" },
  inherits: { out: "inherits", in: "inherited by" },
  implements: { out: "implements", in: "implemented by" },
  overrides: { out: "overrides", in: "overridden by" },
  method: { out: "has method", in: "method of" },
  contains: { out: "contains", in: "defined in" },
  references: { out: "references", in: "referenced by" },
  re_exports: { out: "re-exports", in: "re-exported by" },
  imports_from: { out: "imports from", in: "used by an import in" },
  imports: { out: "imports", in: "imported by" },
};

export function verb({ relation, direction }: Pick<Related, "relation" | "direction">): string {
  return VERBS[relation][direction === "in" ? "in" : "out"];
}

const HAND_OVERS: Record<Through, string> = {
  http: "over HTTP",
  event: "by an event",
  job: "as a job",
  injection: "by injection",
};

export function handOver(through: Through): string {
  return HAND_OVERS[through];
}
