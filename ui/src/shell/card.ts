// One repo's card. Its controls last as long as it does, so that focus stays on them while the figures change.

import type { Repo, Trouble } from "../api/types.ts";
import { type Child, el } from "../dom.ts";
import { makeSwitch, redraw, type Switch } from "./controls.ts";
import { DeepBuild } from "./deep-build.ts";
import { drawFigures } from "./figures.ts";
import type { Folder } from "./folder.ts";
import { icon } from "./icons.ts";
import { drawNotice, failure, type Notice } from "./notices.ts";
import { BuildProgress } from "./progress.ts";
import { ago, count } from "./wording.ts";

/** Without the driver, the folder's own name is not known. */
export function titleOf(repo: Repo): string {
  if (repo.path !== ".") return repo.path;
  return repo.name === "." ? "This folder" : repo.name;
}

const TROUBLES: Record<Trouble, { heading: string; badge: string }> = {
  build: { heading: "The build failed", badge: "Failed" },
  graph: { heading: "The graph cannot be read", badge: "Damaged" },
  repo: { heading: "This repo cannot be opened", badge: "Unavailable" },
};

export class RepoCard {
  readonly element: HTMLElement;
  readonly explore = el("button", { type: "button", class: "button primary" }, "Explore", icon("forward"));
  private readonly build = el("button", { type: "button", class: "button" });
  private readonly title = el("h2");
  private readonly badge = el("span", { class: "chip shell-badge" });
  private readonly summary = el("p", { class: "muted" });
  private readonly progress = new BuildProgress("Build");
  private readonly problem = el("div");
  private readonly figures = el("div", { class: "shell-figures" });
  private readonly deep: DeepBuild;
  private readonly toggle: Switch;

  constructor(
    private readonly folder: Folder,
    private repo: Repo,
    onExplore: () => void,
  ) {
    this.toggle = makeSwitch(`On for ${titleOf(repo)}`, (on) => folder.switchRepo(repo.path, on));
    this.deep = new DeepBuild(repo.path);
    this.explore.onclick = onExplore;
    this.build.onclick = () => {
      if (this.canBuild()) void folder.build(this.repo);
    };
    const heading = el("div", { class: "shell-repo-name" }, el("div", null, this.title, this.badge), this.summary);
    const actions = el("div", { class: "shell-repo-actions" }, this.build, this.explore);
    this.element = el(
      "article",
      { class: "card shell-repo" },
      el("header", null, this.toggle.input, heading, actions),
      this.progress.element,
      this.problem,
      this.figures,
      this.deep.element,
    );
  }

  show(repo: Repo): void {
    this.repo = repo;
    const active = this.folder.isActive(repo);
    const building = this.folder.isBuilding(repo);
    const title = titleOf(repo);

    this.element.ariaLabel = title;
    this.element.dataset.active = String(active);
    redraw(this.title, title, () => [title]);
    [this.badge.textContent, this.badge.dataset.tone] = this.state(building);
    this.toggle.show(repo.enabled);

    this.explore.hidden = !(active && repo.has_graph);
    this.build.textContent = repo.has_graph ? "Rebuild" : "Build";
    this.build.classList.toggle("primary", active && !repo.has_graph);
    // A button that is really disabled would lose the focus as its build starts.
    this.build.ariaDisabled = String(!this.canBuild());

    // Between a job's end and the collection of its result, the bar stays where it was.
    if (repo.progress || this.progress.element.hidden) this.progress.show(repo.progress);
    this.progress.element.hidden = !building;
    const { progress: _progress, building: _building, summarizing: _summarizing, enabled: _enabled, ...figures } = repo;
    redraw(this.summary, [figures, repo.enabled, active, building, this.folder.list?.driver_error], () =>
      this.describe(active, building),
    );
    redraw(this.figures, figures, () => (repo.has_graph ? drawFigures(repo) : []));
    this.deep.show(repo, active && repo.has_graph);
    const problem = building ? undefined : this.trouble();
    redraw(this.problem, problem, () => [problem && drawNotice(problem)]);
  }

  private trouble(): Notice | undefined {
    const { path, last_error, trouble } = this.repo;
    const setback = this.folder.setbacks.get(path);
    if (setback) return failure(setback.title, setback.text);
    return last_error && trouble ? failure(TROUBLES[trouble].heading, last_error) : undefined;
  }

  private canBuild(): boolean {
    return this.repo.trouble !== "repo" && this.folder.isActive(this.repo) && !this.folder.isBuilding(this.repo);
  }

  private state(building: boolean): [label: string, tone: string] {
    const { repo } = this;
    if (!repo.enabled) return ["Off", "quiet"];
    if (!this.folder.list?.folder_enabled) return ["Folder off", "quiet"];
    if (this.folder.list.driver_error) return ["Unavailable", "quiet"];
    if (building) return ["Building", "info"];
    if (repo.trouble) return [TROUBLES[repo.trouble].badge, "danger"];
    if (!repo.has_graph) return ["No graph", "quiet"];
    return repo.exports_old ? ["Old exports", "warning"] : ["Ready", "ok"];
  }

  private describe(active: boolean, building: boolean): Child[] {
    const { built_at, commits_behind, changed_since_build, exports_old, enabled } = this.repo;
    if (built_at !== null) {
      return [
        "Built ",
        ago(built_at),
        commits_behind ? ` · ${count(commits_behind, "commit")} since` : null,
        changed_since_build && " · edited since",
        exports_old && " · rebuild to renew the communities and exports",
      ];
    }
    if (this.folder.list?.driver_error) return ["Nothing is known of its graph without the driver."];
    if (this.repo.trouble === "repo") return [];
    if (building) return ["The build carries on if you leave this page."];
    if (active) return ["Build a graph, so that agents can query this repo."];
    return [`Switch ${enabled ? "the folder" : "it"} on to build a graph.`];
  }
}
