// The graph explorer. A destination is loaded as a view, which is shown twice: as lists in the panel, and as a scene
// in the drawing. This file holds the user's way through the views, and joins the parts.

import { type Address, writeAddress } from "../address.ts";
import type { Id, Placed, Totals } from "../api/types.ts";
import { el, fill, onFirstClick } from "../dom.ts";
import { type Crumb, drawCrumbs, REPOS, TOP } from "./breadcrumb.ts";
import { type Destination, OVERVIEW, toNode, toPath } from "./destination.ts";
import { Drawing } from "./drawing/index.ts";
import "./explorer.css";
import { Filters } from "./filters.ts";
import { ALL_REPOS, Graph, StillBuilding } from "./graph.ts";
import { Palette } from "./palette.ts";
import "./panel.css";
import { Panel, type Place } from "./panel.ts";
import type { Controls } from "./rows.ts";
import { SearchBox } from "./search.ts";
import { load, TOOLS } from "./views/index.ts";
import type { View } from "./views/view.ts";
import { count, title } from "./wording.ts";

/** A view that follows edits is asked for again after this long, or after ten times as long as it took. */
const FOLLOW_MS = 2500;

const BUILDING_MS = 1000;

/** What the explorer needs of the page around it. */
export interface Surroundings {
  /** Whether other repos are on, and can be explored together with this one. */
  hasSiblings(): boolean;
  /** Opens another graph in place of this one. */
  open(repo: string, address: Address): void;
}

/** Where the user has been, and their place in its panel. */
interface Visit {
  to: Destination;
  place?: Place;
}

export class Explorer implements Controls {
  readonly palette = new Palette();
  readonly element: HTMLElement;
  readonly #top: Crumb;
  readonly #filters: Filters;
  readonly #search: SearchBox;
  readonly #panel = new Panel();
  readonly #drawing = new Drawing(this.palette, (to) => this.go(to));
  readonly #closed = new AbortController();
  readonly #themes = new MutationObserver(() => this.#view && this.#show(this.#view, this.#panel.place, false));

  readonly #crumbs = el("ol");
  readonly #banner = el("div", { class: "banners" });
  readonly #totals = el("span", { class: "totals" });
  readonly #back = el("button", { class: "button back", "aria-label": "Back", title: "Back", disabled: true }, "←");
  readonly #tools = TOOLS.map(({ view, label, hint }) => {
    const onclick = onFirstClick(() => (this.#view?.at.view === view ? this.#leave() : this.go({ view })));
    return el("button", { class: "button tool", "data-view": view, title: hint, onclick }, label);
  });

  /** The last is on show. */
  #history: Visit[];
  #view?: View;
  #pathStart: Placed | null = null;
  /** Settles when the palette and the totals are those of the present build. */
  #surveyed?: Promise<void>;
  /** Counts visits, so that a slow reply cannot replace a later one. */
  #visits = 0;
  #nextLook = 0;

  /** Starts at the view that an address names. */
  constructor(
    readonly repo: string,
    { view, hidden, repo: _repo, ...parameters }: Address,
    private readonly surroundings: Surroundings,
  ) {
    this.#top = repo === ALL_REPOS ? REPOS : TOP;
    this.#history = [{ to: { ...parameters, view: view ?? this.#top.to.view } }];
    fill(this.#crumbs, ...drawCrumbs([this.#top, { label: "…", to: OVERVIEW }], (to) => this.go(to)));
    this.#filters = new Filters(hidden, () => this.amend({}));
    this.#search = new SearchBox(new Graph(repo, this.#filters), this.palette, (node) => this.#choose(node));
    this.element = el(
      "div",
      { class: "explorer" },
      el(
        "div",
        { class: "tools" },
        this.#search.element,
        this.#filters.element,
        el("div", { class: "views" }, ...this.#tools),
      ),
      el("nav", { "aria-label": "Breadcrumb" }, this.#back, this.#crumbs),
      this.#banner,
      this.#drawing.element,
      this.#panel.element,
      el("footer", null, this.#totals, this.#drawing.cuts),
    );
    this.#back.onclick = () => this.#goBack();
    document.addEventListener("keydown", (event) => this.#press(event), { signal: this.#closed.signal });
    this.#themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    void this.#visit(this.#history);
  }

  go(to: Destination): void {
    const left = this.#history.slice(-1).map((visit) => ({ ...visit, place: this.#panel.place }));
    if (to.repo !== undefined) this.surroundings.open(to.repo, to);
    else void this.#visit([...this.#history.slice(0, -1), ...left, { to }]);
  }

  amend(parameters: Record<string, string | undefined>): void {
    const visit = this.#history.at(-1);
    if (visit) visit.to = { ...visit.to, ...parameters };
    void this.#visit(this.#history);
  }

  showMore(): void {
    this.amend({ pages: String(pagesOf(this.#history.at(-1)?.to) + 1) });
  }

  point(...ids: (Id | undefined)[]): void {
    this.#drawing.point(...ids);
  }

  startPath(node: Placed): void {
    this.#pathStart = node;
    this.#announce([]);
    this.#search.input.focus();
  }

  /** Shows the same place in a graph that has been built again. */
  renew(): void {
    this.#surveyed = undefined;
    // A visit that is under way goes on, and the next one surveys.
    if (this.element.ariaBusy !== "true") void this.#visit(this.#history);
  }

  close(): void {
    this.#visits++;
    clearTimeout(this.#nextLook);
    this.#closed.abort();
    this.#themes.disconnect();
    this.#drawing.close();
    this.element.remove();
  }

  #choose(node: Placed): void {
    const from = this.#pathStart;
    this.go(from && from.id !== node.id ? toPath(from, node) : toNode(node));
  }

  #goBack(): void {
    if (this.#history.length > 1) void this.#visit(this.#history.slice(0, -1));
  }

  #leave(): void {
    if (this.#history.length > 1) this.#goBack();
    else this.go(this.#top.to);
  }

  /** A `quiet` visit shows nothing unless the answer has changed. */
  async #visit(history: Visit[], quiet = false): Promise<void> {
    const [visit, begun] = [++this.#visits, performance.now()];
    const { to, place } = history.at(-1) ?? { to: OVERVIEW };
    const moved = history !== this.#history;
    clearTimeout(this.#nextLook);
    this.#nextLook = 0;
    if (!quiet) this.element.ariaBusy = "true";
    try {
      const view = await this.#load(to);
      if (visit !== this.#visits) return;
      const from = this.#pathStart;
      if (from && view.symbol && view.symbol.id !== from.id && history.length > this.#history.length) {
        return this.#choose(view.symbol);
      }
      if (quiet && (this.#panel.isInUse || JSON.stringify(view.reply) === JSON.stringify(this.#view?.reply))) return;
      if (view.at.view === "path") this.#pathStart = null;
      const at = { ...view.at, pages: view.at.view === to.view ? to.pages : undefined };
      this.#history = [...history.slice(0, -1), { to: at }];
      writeAddress({ repo: this.repo, ...at, hidden: this.#filters.hidden });
      await this.#show(view, moved ? place : this.#panel.place, moved);
    } catch (error) {
      if (visit !== this.#visits) return;
      if (error instanceof StillBuilding) {
        this.#announce([error.message]);
        this.#nextLook = setTimeout(() => this.#visit(history), BUILDING_MS);
      } else this.#announce([], (error as Error).message);
      // The next answer must be shown even if it is the same as the last, to take this message away.
      if (this.#view) this.#view = { ...this.#view, reply: null };
    } finally {
      if (visit === this.#visits) this.#settle(performance.now() - begun);
    }
  }

  async #load(to: Destination): Promise<View> {
    const graph = new Graph(this.repo, this.#filters, pagesOf(to));
    // The overview is its own survey, so the first drawing costs one request.
    const overview = to.view === OVERVIEW.view || !this.#surveyed ? graph.slice() : undefined;
    if (overview) {
      const isNew = !this.#surveyed;
      this.#surveyed = overview.then((slice) => {
        if (isNew) this.palette.forget();
        this.palette.learn(slice);
        fill(this.#totals, totals(slice.totals));
      });
    }
    try {
      await this.#surveyed;
    } catch (error) {
      this.#surveyed = undefined;
      throw error;
    }
    return load(to, { graph, palette: this.palette, overview: () => overview ?? graph.slice() });
  }

  #settle(took: number): void {
    this.element.ariaBusy = "false";
    if (!this.#view?.followsEdits || this.#nextLook) return;
    const look = () => {
      this.#nextLook = 0;
      if (document.hidden) this.#settle(took);
      else void this.#visit(this.#history, true);
    };
    this.#nextLook = setTimeout(look, Math.max(FOLLOW_MS, 10 * took));
  }

  async #show(view: View, place: Place | undefined, moved: boolean): Promise<void> {
    this.#view = view;
    fill(this.#crumbs, ...drawCrumbs(this.#trailOf(view), (to) => this.go(to)));
    this.#crumbs.scrollLeft = this.#crumbs.scrollWidth;
    this.#back.disabled = this.#history.length < 2;
    for (const tool of this.#tools) tool.ariaPressed = String(tool.dataset.view === view.at.view);
    this.#filters.element.classList.toggle("idle", view.ignoresFilters === true);
    this.#announce(view.notices ?? []);
    const elsewhere = view.dependsOnSiblings && this.repo !== ALL_REPOS && this.surroundings.hasSiblings();
    const [heading, ...lists] = view.panel(this);
    this.#panel.show([heading, elsewhere && this.#offerAllRepos(view.at), ...lists], place);
    if (moved) this.#panel.catchFocus();
    await this.#drawing.show(view.scene, moved);
  }

  /** In the graph of all repos, every trail starts at those. */
  #trailOf(view: View): Crumb[] {
    const trail = view.trail();
    return this.#top === TOP || trail[0] !== TOP ? trail : [REPOS, ...trail.slice(trail.length > 1 ? 1 : 0)];
  }

  #offerAllRepos(at: Destination): HTMLElement {
    const inFolder = (path: string) => (this.repo === "." ? path : `${this.repo}/${path}`.replace(/\/$/, ""));
    const there = { ...at, id: undefined, path: at.path && inFolder(at.path), repo: ALL_REPOS };
    const folder = at.view === "unused" ? inFolder(at.folder ?? "") : undefined;
    const button = el("button", { class: "link", onclick: () => this.go({ ...there, folder }) }, "Count them");
    return el("p", { class: "muted remark" }, "Uses in the other repos are not counted here. ", button);
  }

  #announce(notices: string[], failure?: string): void {
    fill(
      this.#banner,
      failure && el("p", { class: "failure", role: "alert" }, failure),
      this.#pathStart &&
        el(
          "p",
          { class: "asking", role: "status" },
          `Path from ${title(this.#pathStart)}: search for the other end, or open any symbol.`,
          el("button", { class: "button", onclick: () => this.#cancelPath() }, "Cancel"),
        ),
      ...notices.map((notice) => el("p", { role: "status" }, notice)),
    );
  }

  #cancelPath(): void {
    this.#pathStart = null;
    this.#banner.querySelector(".asking")?.remove();
  }

  #press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const target = event.target as HTMLElement;
    const typing = target.matches("input:not([type=checkbox]), select");
    const above = this.#view && this.#trailOf(this.#view).at(-2);
    if (event.key === "Escape" && this.#pathStart) this.#cancelPath();
    else if (event.key === "Escape" && typing) target.blur();
    else if (typing) return;
    else if (event.key === "Escape" && above) this.go(above.to);
    else if (event.key === "/") this.#search.input.focus();
    else if (event.key === "Backspace") this.#goBack();
    else return;
    event.preventDefault();
  }
}

function pagesOf(to: Destination | undefined): number {
  return Number(to?.pages) || 1;
}

function totals({ files, nodes, edges, communities }: Totals): string {
  const parts = [count(files, "file"), count(nodes, "node"), count(edges, "edge")];
  return `Whole graph: ${[...parts, count(communities, "community", "communities")].join(" · ")}`;
}
