// The folder's view: notices, a card for each repo, the latest queries and the search model.

import { el } from "../dom.ts";
import { ALL_REPOS } from "../explorer/graph.ts";
import { addRepoForm } from "./add-repo.ts";
import { RepoCard } from "./card.ts";
import { redraw } from "./controls.ts";
import type { Folder } from "./folder.ts";
import { icon } from "./icons.ts";
import { drawNotice, folderNotices } from "./notices.ts";
import { drawQueries } from "./queries.ts";
import { SearchModel } from "./search-model.ts";
import { renewTimes } from "./wording.ts";

export class Overview {
  private readonly cards = new Map<string, RepoCard>();
  private readonly notices = el("div", { class: "shell-notices" });
  private readonly loading = el("p", { class: "shell-empty muted", role: "status" }, "Looking for repos…");
  private readonly tally = el("span", { class: "muted" });
  private readonly together = el(
    "button",
    { type: "button", class: "button", hidden: true, onclick: () => this.onExplore(ALL_REPOS) },
    "Explore together",
    icon("forward"),
  );
  private readonly list = el("div", { class: "shell-repos" });
  private readonly adding = el("div");
  private readonly queries = el("aside", { class: "shell-queries", "aria-label": "Latest queries" });
  private readonly model = new SearchModel();
  private readonly columns = el(
    "div",
    { class: "shell-columns" },
    el(
      "section",
      null,
      el("div", { class: "shell-heading" }, el("h2", null, "Repos"), this.tally, this.together),
      this.list,
      this.adding,
    ),
    el("div", { class: "shell-side" }, this.queries, this.model.element),
  );
  readonly element = el("div", { class: "shell-overview" }, this.notices, this.loading, this.columns);

  constructor(
    private readonly folder: Folder,
    private readonly onExplore: (repo: string) => void,
  ) {
    this.adding.append(addRepoForm(folder));
  }

  /** Shows only the card of `chosen`, if the folder has that repo. */
  show(chosen: string | undefined): void {
    const { folder } = this;
    const { list, queries, queriesError } = folder;
    const only = folder.repo(chosen);
    const notices = folderNotices(folder, only || chosen === ALL_REPOS ? undefined : chosen);
    redraw(this.notices, notices, () => notices.map((notice) => drawNotice(notice, () => folder.refresh())));
    this.loading.hidden = list !== undefined || notices.length > 0;
    this.columns.hidden = !list?.folder_known;
    if (!list) return;

    const on = list.folder_enabled ? list.repos.filter((repo) => repo.enabled).length : 0;
    // Without the driver, only the repos that are on are known.
    this.tally.textContent = list.driver_error ? "" : `${on} of ${list.repos.length} on`;
    this.together.hidden = only !== undefined || folder.together().length === 0;
    this.adding.hidden = only !== undefined || list.driver_error !== null;
    const cards = (only ? [only] : list.repos).map((repo) => {
      const card = this.cards.get(repo.path) ?? new RepoCard(folder, repo, () => this.onExplore(repo.path));
      this.cards.set(repo.path, card);
      card.show(repo);
      return { path: repo.path, element: card.element };
    });
    redraw(
      this.list,
      cards.map(({ path }) => path),
      () =>
        cards.length > 0
          ? cards.map(({ element }) => element)
          : [el("p", { class: "shell-empty muted" }, "The repos are listed once the driver works.")],
    );
    redraw(this.queries, [queries, list.folder_enabled, queriesError], () =>
      drawQueries(queries, list.folder_enabled, queriesError),
    );
    this.model.element.hidden = !list.folder_enabled || list.driver_error !== null;
    if (!this.model.element.hidden) this.model.show();
    renewTimes(this.element);
  }

  focusRepo(path: string): void {
    const card = this.cards.get(path);
    if (path === ALL_REPOS) this.together.focus();
    else if (card?.explore.hidden) card.element.querySelector("input")?.focus();
    else card?.explore.focus();
  }
}
