// The side panel: each view in words and lists. Only the lists of a map level follow the filters, so that a symbol
// never seems to have fewer callers than it has.

import type { Details, Id, Impact, Path, Placed, Related, Slice } from "../api/types.ts";
import { type Child, el } from "../dom.ts";
import { type Controls, nodeRow, row, section } from "./rows.ts";
import { shortFolder } from "./short-names.ts";
import type { View } from "./view.ts";
import { count, title, verb } from "./wording.ts";

const PATH_KINDS = {
  call_chain: "A chain of calls",
  reverse_call_chain: "A chain of calls from the second to the first",
  connection: "No chain of calls, but a connection",
};

/** A line break inside a sentence, where the source's margin was. */
const WRAPPED_LINE = /(?<=\S)\n(?=\p{L})/gu;

export function panel(view: View, controls: Controls): Child[] {
  switch (view.level) {
    case "overview":
      return [
        header("Overview", "Communities", "Files that work together. Open one to see its files, then their symbols."),
        contents("Communities", view.reply, null, controls),
      ];
    case "community":
      return [
        header("Community", controls.palette.name(view.id) ?? "Community"),
        contents("Files", view.reply, view.id, controls),
      ];
    case "file":
      return [
        definition(view.details, controls),
        contents("Symbols", view.reply, view.details.node.community, controls),
        ...neighbours(view.details, controls),
      ];
    case "symbol":
      return [definition(view.reply, controls), ...neighbours(view.reply, controls)];
    case "path":
      return path(view.reply, view.to, controls);
    case "impact":
      return impact(view.reply, controls);
  }
}

function header(kind: string, name: string, summary?: string | null, ...rest: Child[]): HTMLElement {
  return el(
    "header",
    null,
    el("p", { class: "kind" }, kind),
    el("h2", { tabIndex: -1 }, name),
    summary ? el("p", { class: "muted" }, summary) : null,
    ...rest,
  );
}

function contents(heading: string, slice: Slice, community: Id | null, controls: Controls): Child {
  const rows = slice.nodes
    .filter((node) => node.id !== slice.of)
    .map((node) => {
      const isSymbol = node.kind !== "community" && node.kind !== "file";
      return row(controls, node, {
        name: node.kind === "community" ? shortFolder(slice.nodes, node) : node.label,
        detail: isSymbol ? undefined : node.detail,
        note: isSymbol ? node.kind : node.kind === "file" ? count(node.size, "symbol") : count(node.files, "file"),
        colour: controls.palette.colour(community ?? node.id),
      });
    });
  return section(heading, rows, slice.cut.nodes, "None passes the filters.");
}

function definition({ node, signature, doc }: Details, controls: Controls): HTMLElement {
  return header(
    node.is_test ? `${node.kind} · test` : node.kind,
    title(node),
    null,
    el("p", { class: "place" }, `${node.path}:${node.start_line}-${node.end_line}`),
    signature && el("pre", { class: "signature" }, signature),
    doc && el("p", { class: "doc" }, doc.replace(WRAPPED_LINE, " ")),
    el("button", { class: "button", onclick: () => controls.startPath(node) }, "Find a path from here"),
  );
}

function neighbours(details: Details, controls: Controls): Child[] {
  const { node, cut } = details;
  const call = ({ node, site, code, confidence }: Related) =>
    nodeRow(controls, node, { ...(site && { detail: site }), code, note: confidence === "INFERRED" ? "inferred" : "" });
  // A file's own symbols are listed above.
  const related = details.related.filter((other) => node.kind !== "file" || other.relation !== "contains");
  const callable = node.kind === "function" || node.kind === "method";
  return [
    section("Callers", details.callers.map(call), cut.callers, callable ? "No call is known to reach it." : undefined),
    section("Possible callers", details.possible_callers.map(call), cut.possible_callers),
    section("Callees", details.callees.map(call), cut.callees),
    section(
      "Related",
      related.map((other) => nodeRow(controls, other.node, { note: verb(other) })),
      cut.related,
    ),
  ];
}

function path({ kind, message, source, steps }: Path, to: Placed, controls: Controls): Child[] {
  const summary = kind ? `${PATH_KINDS[kind]}, in ${count(steps.length, "step")}.` : message;
  const rows = steps.map((step) => nodeRow(controls, step.node, { note: verb(step), code: step.code }));
  return [
    header("Path", `${title(source)} → ${title(to)}`, summary),
    kind && section("Stops", [nodeRow(controls, source, { note: "start" }), ...rows], 0),
  ];
}

function impact({ changed, affected, broken, other_files, cut, message }: Impact, controls: Controls): Child[] {
  const [danger, muted] = [controls.palette.theme("danger"), controls.palette.theme("muted")];
  const [changes, reached] = [changed.length + cut.changed, affected.length + cut.affected];
  const summary =
    changes > 0
      ? `${count(changes, "changed symbol")} can affect ${count(reached, "other")}.`
      : "No symbol has uncommitted changes.";
  const dependants = (tests: boolean) =>
    affected
      .filter(({ node }) => node.is_test === tests)
      .map(({ node, depth }) => nodeRow(controls, node, { note: depth === 1 ? "direct" : `${depth} steps` }));
  return [
    header("Uncommitted changes", "Blast radius", message ?? summary),
    section(
      "Broken",
      broken.map(({ node, site, code, missing }) =>
        row(controls, node, { name: missing, detail: site, code, note: "missing", colour: danger }),
      ),
      cut.broken,
    ),
    section(
      "Changed",
      changed.map(({ node, symbol, at, change }) =>
        row(controls, node, { name: symbol, detail: at, note: change ?? "", colour: danger }),
      ),
      cut.changed,
    ),
    section("Affected", dependants(false), cut.affected),
    section("Affected tests", dependants(true), 0),
    section(
      "Changes that the graph cannot follow",
      other_files.map((name) => row(controls, null, { name, colour: muted })),
      cut.other_files,
    ),
  ];
}
