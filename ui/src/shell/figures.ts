// What a card says of a graph: its counts, languages, confidence, hubs and skipped files.

import type { Repo } from "../api/types.ts";
import { type Child, el } from "../dom.ts";
import { count, number, percent } from "./wording.ts";

/** More than this many are summed as "other". */
const LANGUAGES_SHOWN = 4;
const HUBS_SHOWN = 6;

/** The languages whose names are more than the driver's with a capital. */
const SPELLINGS: Record<string, string> = {
  cpp: "C++",
  csharp: "C#",
  javascript: "JavaScript",
  php: "PHP",
  tsx: "TSX",
  typescript: "TypeScript",
};

interface Share {
  name: string;
  value: number;
  colour: string;
  tooltip: string;
}

function section(title: string, ...children: Child[]): HTMLElement {
  return el("div", null, el("h3", { class: "shell-caption" }, title), ...children);
}

function split(title: string, all: Share[]): Child {
  const shares = all.filter(({ value }) => value > 0);
  const total = shares.reduce((sum, { value }) => sum + value, 0);
  const segment = ({ value, colour }: Share) => el("span", { style: `flex-grow: ${value}; background: ${colour}` });
  const entry = ({ name, value, colour, tooltip }: Share) =>
    el(
      "li",
      { title: tooltip, style: `--dot: ${colour}` },
      `${name} `,
      el("span", { class: "muted" }, percent(value, total)),
    );
  return (
    total > 0 &&
    section(
      title,
      el("div", { class: "shell-split", "aria-hidden": true }, ...shares.map(segment)),
      el("ul", { class: "shell-legend" }, ...shares.map(entry)),
    )
  );
}

function spell(language: string): string {
  return SPELLINGS[language] ?? language.charAt(0).toUpperCase() + language.slice(1);
}

function languages(repo: Repo): Share[] {
  const share = (name: string, files: number, colour: string) => ({
    name,
    value: files,
    colour,
    tooltip: count(files, "file"),
  });
  const rest = repo.languages.slice(LANGUAGES_SHOWN).reduce((sum, { files }) => sum + files, 0);
  return [
    ...repo.languages
      .slice(0, LANGUAGES_SHOWN)
      .map(({ name, files }, rank) => share(spell(name), files, `var(--series-${rank})`)),
    share("Other", rest, "var(--muted)"),
  ];
}

function confidence({ confidence }: Repo): Share[] {
  const share = (name: string, value: number, colour: string) => ({
    name,
    value,
    colour,
    tooltip: count(value, "edge"),
  });
  return [
    share("Extracted", confidence.EXTRACTED, "var(--series-sure)"),
    share("Inferred", confidence.INFERRED, "var(--series-likely)"),
    share("Ambiguous", confidence.AMBIGUOUS, "var(--series-unsure)"),
  ];
}

export function drawCounts(figures: Record<string, number>): HTMLElement {
  const figure = ([name, value]: [string, number]) =>
    el("div", null, el("dt", null, name), el("dd", null, number(value)));
  return el("dl", { class: "shell-counts" }, ...Object.entries(figures).map(figure));
}

function hubs(repo: Repo): Child {
  const chips = repo.god_nodes
    .slice(0, HUBS_SHOWN)
    .map(({ symbol, degree, at }) =>
      el(
        "li",
        { class: "chip", title: `${at}, ${count(degree, "edge")}` },
        el("code", null, symbol),
        el("span", { class: "muted" }, number(degree)),
      ),
    );
  return chips.length > 0 && section("Hubs", el("ul", { class: "shell-hubs" }, ...chips));
}

function skipped(repo: Repo): Child {
  const rows = repo.skipped.map(({ path, reason }) =>
    el("li", null, el("code", null, path), el("span", { class: "muted" }, reason)),
  );
  const unlisted = repo.skipped_count - rows.length;
  return (
    repo.skipped_count > 0 &&
    el(
      "details",
      { class: "shell-skipped" },
      el("summary", null, `${count(repo.skipped_count, "file")} skipped or partly read`),
      el("ul", null, ...rows),
      unlisted > 0 && el("p", { class: "muted" }, `graphify-out/GRAPH_REPORT.md lists the other ${number(unlisted)}.`),
    )
  );
}

export function drawFigures(repo: Repo): Child[] {
  return [
    drawCounts({ Files: repo.files, Nodes: repo.nodes, Edges: repo.edges, Communities: repo.communities }),
    repo.files === 0 && el("p", { class: "muted" }, "This repo has no source file in a language that graphify reads."),
    el(
      "div",
      { class: "shell-splits" },
      split("Languages", languages(repo)),
      split("Edge confidence", confidence(repo)),
    ),
    hubs(repo),
    skipped(repo),
  ];
}
