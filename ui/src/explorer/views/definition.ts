// What the panel says of any file or symbol. These lists ignore the filters, so that a symbol never seems to have
// fewer callers than it has.

import type { Details, Placed, Related } from "../../api/types.ts";
import { type Child, el } from "../../dom.ts";
import { type Controls, header, nodeRow, type Row, row, section } from "../rows.ts";
import { handOver, title, verb } from "../wording.ts";
import { mentions, modelSummary, usage } from "./usage.ts";

/** A line break inside a sentence, where the source's margin was. */
const WRAPPED_LINE = /(?<=\S)\n(?=\p{L})/gu;

export function definition(controls: Controls, details: Details): HTMLElement {
  const { node, signature, doc, model_summary } = details;
  return header(
    node.is_test ? `${node.kind} · test` : node.kind,
    title(node),
    null,
    el("p", { class: "place" }, `${node.path}:${node.start_line}-${node.end_line}`),
    signature && el("pre", { class: "signature" }, signature),
    doc && el("p", { class: "doc" }, doc.replace(WRAPPED_LINE, " ")),
    modelSummary(model_summary),
    usage(details),
    pathButton(controls, node),
  );
}

export function pathButton(controls: Controls, node: Placed): HTMLElement {
  return el("button", { class: "button", onclick: () => controls.startPath(node) }, "Find a path from here");
}

/** What sets a link apart from a plain, resolved one. */
export function caveat({ confidence, through }: Related): Pick<Row, "note" | "tone"> {
  const handed = through && handOver(through);
  if (confidence === "AMBIGUOUS") return { note: handed ? `guessed, ${handed}` : "guessed", tone: "warning" };
  return handed ? { note: handed, tone: "info" } : { note: confidence === "INFERRED" ? "inferred" : "" };
}

/** Makes the rows of callers or callees, each with its lines. */
export function callRow(controls: Controls): (other: Related) => HTMLElement {
  return (other) => {
    const detail = other.site && [other.site, ...other.other_lines].join(", ");
    return nodeRow(controls, other.node, { ...(detail && { detail }), code: [other.code], ...caveat(other) });
  };
}

export function neighbours(controls: Controls, details: Details): Child[] {
  const { node, cut } = details;
  const call = callRow(controls);
  // A file's own symbols have a list of their own.
  const related = details.related
    .filter((other) => node.kind !== "file" || other.relation !== "contains")
    .map((other) => nodeRow(controls, other.node, { note: verb(other) }));
  const outside = details.external_calls.map((name) =>
    row(controls, null, { name, colour: controls.palette.theme("muted") }),
  );
  const empty = node.kind === "function" || node.kind === "method" ? "No call is known to reach it." : undefined;
  return [
    section(controls, "Callers", details.callers.map(call), { cut: cut.callers, empty }),
    section(controls, "Possible callers", details.possible_callers.map(call), { cut: cut.possible_callers }),
    mentions(controls, details),
    section(controls, "Callees", details.callees.map(call), { cut: cut.callees }),
    section(controls, "Calls outside the repo", outside, { cut: cut.external_calls }),
    section(controls, "Related", related, { cut: cut.related }),
  ];
}
