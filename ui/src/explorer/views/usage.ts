// What the panel says of whether a definition is used, and what a language model wrote of it.

import type { Details, ModelSummary, Usage } from "../../api/types.ts";
import { type Child, el } from "../../dom.ts";
import { type Controls, row, section } from "../rows.ts";

const VERDICTS: Record<Usage, { label: string; tone: string; reason?: string }> = {
  used: { label: "Used", tone: "ok" },
  possibly_used: { label: "Possibly used", tone: "warning" },
  unused: { label: "Unused", tone: "danger", reason: "Nothing in the graph uses it, mentions it or may call it." },
};

export function usage({ node, usage, usage_reason, exported, entry }: Details): Child {
  if (!usage || node.kind === "file") return null;
  const { label, tone, reason } = VERDICTS[usage];
  const chip = (text: string, tone: string) => el("span", { class: "note", "data-tone": tone }, text);
  const outside = exported && usage !== "used" && "Other packages may use it.";
  const reasons = [...new Set([usage_reason ?? reason, entry, outside])].filter(Boolean).join(" ");
  return el(
    "div",
    { class: "usage", role: "group", "aria-label": "Usage" },
    chip(label, tone),
    entry && chip("Entry", "info"),
    exported && chip("Exported", "quiet"),
    reasons && el("p", { class: "muted" }, reasons),
  );
}

export function mentions(controls: Controls, { mentions, cut }: Details): Child {
  const colour = controls.palette.theme("muted");
  const rows = mentions.map(({ site, code }) => row(controls, null, { name: site, code: [code ?? null], colour }));
  return section(controls, "Mentions", rows, { cut: cut.mentions });
}

export function modelSummary(summary: ModelSummary | null): Child {
  if (!summary) return null;
  const { name, text, model, stale } = summary;
  return el(
    "figure",
    { class: "written" },
    el("p", null, name && el("strong", null, `${name}. `), text),
    el("figcaption", null, `Written by the model ${model}`, stale && ", before the code last changed"),
  );
}
