// The folder's repos that are on, and the calls and requests between them.

import type { FolderMap, Id, RepoSize, RepoTie } from "../../api/types.ts";
import { type Child, el } from "../../dom.ts";
import { REPOS } from "../breadcrumb.ts";
import { type Destination, OVERVIEW } from "../destination.ts";
import type { Room, Scene, SceneLink, SceneNode } from "../drawing/scene.ts";
import type { Palette } from "../palette.ts";
import { type Controls, header, row, section } from "../rows.ts";
import { count } from "../wording.ts";
import { isNarrow } from "./flow.ts";
import type { Loader } from "./view.ts";

const MOST_DRAWN = 24;
const MOST_DOTS = 400;
/** Past this many ties, their counts would cover each other. */
const MOST_TAGS = 12;

export const repos: Loader = async (_to, { graph, palette }) => {
  const reply = await graph.ask<FolderMap>("folder");
  return {
    at: REPOS.to,
    reply,
    notices: reply.notices,
    ignoresFilters: true,
    trail: () => [REPOS],
    panel: (controls) => panel(controls, reply),
    scene: (room) => scene(reply, palette, room),
  };
};

export function repoName(path: string): string {
  return path === "." ? "This folder" : path;
}

function idOf(path: string): Id {
  return `repo ${path}`;
}

function alone({ path }: RepoSize): Destination {
  return { ...OVERVIEW, repo: path };
}

function tally({ requests, calls, others }: RepoTie): string {
  const parts = [requests > 0 && count(requests, "request"), calls > 0 && count(calls, "call")].filter(Boolean);
  return parts.join(" · ") || count(others, "reference");
}

function panel(controls: Controls, { repos, ties }: FolderMap): Child[] {
  const colour = (path: string) => controls.palette.repoColour(repos.findIndex((repo) => repo.path === path));
  const tieRows = ties.map((tie) => {
    const content = { name: `${repoName(tie.from)} → ${repoName(tie.to)}`, note: tally(tie), colour: colour(tie.from) };
    return row(controls, { id: idOf(tie.from), to: { view: "between", from: tie.from, to: tie.to } }, content);
  });
  const repoRows = repos.map((repo) => {
    const content = { name: repoName(repo.path), note: count(repo.files, "file"), colour: colour(repo.path) };
    return row(controls, { id: idOf(repo.path), to: alone(repo) }, content);
  });
  const communities = el("button", { class: "button", onclick: () => controls.go(OVERVIEW) }, "Their communities");
  const empty = "None. Repos are joined only where a manifest names another, or a request fits another's route.";
  return [
    header(
      "Folder",
      "All repos",
      "The repos that are on, as one graph. Search, paths and every view cross them.",
      communities,
    ),
    section(controls, "Between repos", tieRows, { empty }),
    section(controls, "Repos", repoRows),
  ];
}

/** The repos stand on an ellipse, so that every tie has room. */
function scene({ repos, ties }: FolderMap, palette: Palette, room: Room): Scene {
  const isTied = ({ path }: RepoSize) => ties.some(({ from, to }) => from === path || to === path);
  const shown = repos.toSorted((a, b) => Number(isTied(b)) - Number(isTied(a))).slice(0, MOST_DRAWN);
  const largest = Math.max(1, ...shown.map((repo) => repo.nodes));
  const [across, down] = [room.width * (isNarrow(room) ? 0.33 : 0.3), room.height * 0.3];
  const widest = Math.min(74, 0.42 * Math.min(across, down), (2 * Math.min(across, down)) / shown.length);
  const nodes = shown.map((repo, index): SceneNode => {
    const angle = Math.PI * (1 + (2 * index) / shown.length);
    return {
      id: idOf(repo.path),
      label: repoName(repo.path),
      caption: count(repo.files, "file"),
      radius: widest * (0.4 + 0.6 * Math.sqrt(repo.nodes / largest)),
      colour: palette.repoColour(repos.indexOf(repo)),
      look: "ring",
      dots: Math.min(repo.files, MOST_DOTS),
      side: Math.sin(angle) < -0.1 ? "above" : "below",
      at: { x: across * Math.cos(angle), y: down * Math.sin(angle) },
      opens: alone(repo),
    };
  });
  const links = ties.map(
    (tie): SceneLink => ({
      source: idOf(tie.from),
      target: idOf(tie.to),
      weight: 1,
      look: "arc",
      through: tie.requests > 0 ? "http" : null,
      tag: ties.length <= MOST_TAGS ? tally(tie) : undefined,
    }),
  );
  const cuts = shown.length < repos.length ? [`${shown.length} of ${count(repos.length, "repo")}`] : [];
  return { nodes, links, legend: "Each circle is a repo, and each arrow points at one that it uses.", cuts };
}
