// The agents' latest queries, so that an operator can see whether graphify helps them.

import type { AgentQuery } from "../api/types.ts";
import { type Child, el } from "../dom.ts";
import { ago } from "./wording.ts";

const OUTCOMES: Record<AgentQuery["outcome"], [label: string, tone: string]> = {
  hit: ["Answered", "ok"],
  miss: ["Miss", "warning"],
  building: ["Building", "info"],
  error: ["Error", "danger"],
};

function row(query: AgentQuery): HTMLElement {
  const [label, tone] = OUTCOMES[query.outcome];
  return el(
    "li",
    null,
    el("strong", { title: query.tool }, query.tool.replace(/^graphify_/, "")),
    el("span", { class: "chip shell-badge", "data-tone": tone }, label),
    query.arguments && el("code", null, query.arguments),
    query.reason && el("span", { class: "shell-reason", "data-tone": tone }, query.reason),
    el(
      "span",
      { class: "muted" },
      query.repo !== "." && `${query.repo === "*" ? "all repos" : query.repo} · `,
      ago(query.at),
    ),
  );
}

export function drawQueries(queries: AgentQuery[], folderIsOn: boolean, error: string | undefined): Child[] {
  const answered = queries.filter(({ outcome }) => outcome === "hit").length;
  const empty = folderIsOn
    ? "None yet. When an agent asks about this folder's code, its query appears here, hit or miss."
    : "Agents cannot query this folder while it is off.";
  return [
    el(
      "div",
      { class: "shell-heading" },
      el("h2", null, "Latest queries"),
      queries.length > 0 && el("span", { class: "muted" }, `${answered} of ${queries.length} answered`),
    ),
    queries.length > 0 && el("ol", { class: "card" }, ...queries.map(row)),
    (error || queries.length === 0) &&
      el("p", { class: "shell-empty muted" }, error ? `The queries could not be read: ${error}` : empty),
  ];
}
