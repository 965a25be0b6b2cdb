// The graph explorer. A destination is loaded as a view, which is shown twice: as lists in the panel, and as a scene
// on the stage. This file holds the state and joins the parts.

import type { Placed, Slice } from "../api/types.ts";
import { el, fill } from "../dom.ts";
import "./explorer.css";
import { Filters } from "./filters.ts";
import { impactScene, pathScene, symbolScene } from "./flow-scene.ts";
import { Layout } from "./layout.ts";
import { Palette } from "./palette.ts";
import { panel } from "./panel.ts";
import { type Controls, stepThroughRows } from "./rows.ts";
import type { Room, Scene } from "./scene.ts";
import { SearchBox } from "./search.ts";
import { communityName } from "./short-names.ts";
import { insideScene, overviewScene } from "./slice-scene.ts";
import { Stage } from "./stage.ts";
import { type Crumb, trail } from "./trail.ts";
import { type Destination, destinationOf, load, type View } from "./view.ts";
import { count, title } from "./wording.ts";

/** Shows the graph of `repo` in `root`. The result takes it away again. */
export function mountExplorer(root: HTMLElement, repo: string): () => void {
  const explorer = new Explorer(root, repo);
  return () => explorer.close();
}

class Explorer implements Controls {
  readonly palette = new Palette();
  readonly #repo: string;
  readonly #filters = new Filters(() => void this.#visit(this.#history));
  readonly #layout = new Layout();
  readonly #search: SearchBox;
  readonly #closed = new AbortController();
  readonly #themes = new MutationObserver(() => {
    this.palette.retheme();
    void this.#visit(this.#history);
  });
  #stage: Stage | null = null;

  readonly #element: HTMLElement;
  readonly #canvas = el("div", { class: "canvas", tabIndex: 0, role: "img" });
  readonly #panel = el("aside", { class: "panel", "aria-label": "Details" });
  readonly #crumbs = el("ol");
  readonly #banner = el("div", { class: "banners" });
  readonly #legend = el("p", { class: "legend" });
  readonly #totals = el("span", { class: "totals" });
  readonly #cuts = el("span", { class: "cuts" });
  readonly #back = el("button", { class: "button back", "aria-label": "Back", title: "Back", disabled: true }, "←");
  readonly #blast = el(
    "button",
    { class: "button blast", title: "What the uncommitted changes can affect" },
    "Blast radius",
  );

  /** Where the user has been. The last is on show. */
  #history: Destination[] = [{ level: "overview" }];
  #trail: Crumb[] = [];
  #pathStart: Placed | null = null;
  /** Counts visits, so that a slow reply cannot replace a later one. */
  #visits = 0;

  constructor(root: HTMLElement, repo: string) {
    this.#repo = repo;
    this.#search = new SearchBox(repo, this.palette, (node) => this.#choose(node));
    const zoom = (way: "in" | "out" | "fit", label: string, sign: string) =>
      el("button", { class: "button", title: label, "aria-label": label, onclick: () => this.#stage?.zoom(way) }, sign);
    const zooms = [zoom("in", "Zoom in", "+"), zoom("out", "Zoom out", "−"), zoom("fit", "Fit to view", "⤢")];
    this.#element = el(
      "div",
      { class: "explorer" },
      el("div", { class: "tools" }, this.#search.element, this.#filters.element, this.#blast),
      el("nav", { "aria-label": "Breadcrumb" }, this.#back, this.#crumbs),
      this.#banner,
      el("div", { class: "stage" }, this.#canvas, this.#legend, el("div", { class: "zoom" }, ...zooms)),
      this.#panel,
      el("footer", null, this.#totals, this.#cuts),
    );
    fill(root, this.#element);

    this.#back.onclick = () => this.#goBack();
    this.#blast.onclick = () =>
      this.#history.at(-1)?.level === "impact" ? this.#goBack() : this.go({ level: "impact" });
    this.#panel.onkeydown = (event) => stepThroughRows(this.#panel, event);
    document.addEventListener("keydown", (event) => this.#press(event), { signal: this.#closed.signal });
    this.#themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });

    // The request goes out first, so that the driver works while WebGL starts.
    void this.#visit(this.#history);
    try {
      this.#stage = new Stage(this.#canvas, this.palette, (to) => this.go(to));
    } catch (error) {
      console.warn(error);
      this.#element.classList.add("lists-only");
    }
  }

  go(to: Destination): void {
    void this.#visit([...this.#history, to]);
  }

  point(id: string | null): void {
    this.#stage?.point(id);
  }

  startPath(node: Placed): void {
    this.#pathStart = node;
    this.#announce([]);
    this.#search.input.focus();
  }

  close(): void {
    this.#visits++;
    this.#closed.abort();
    this.#themes.disconnect();
    this.#layout.close();
    this.#stage?.close();
    this.#element.remove();
  }

  #choose(node: Placed): void {
    const from = this.#pathStart;
    this.go(from && from.id !== node.id ? { level: "path", from, to: node } : destinationOf(node));
  }

  #goBack(): void {
    if (this.#history.length > 1) void this.#visit(this.#history.slice(0, -1));
  }

  async #visit(history: Destination[]): Promise<void> {
    const visit = ++this.#visits;
    this.#element.ariaBusy = "true";
    try {
      const view = await load(this.#repo, history.at(-1) ?? { level: "overview" }, this.#filters);
      if (visit !== this.#visits) return;
      const from = this.#pathStart;
      if (from && view.level === "symbol" && view.reply.node.id !== from.id && history.length > this.#history.length) {
        return this.#choose(view.reply.node);
      }
      if (view.level === "path") this.#pathStart = null;
      const moved = history !== this.#history;
      this.#history = history;
      this.#list(view, moved);
      if (!this.#stage) return;
      const room = { width: this.#canvas.clientWidth || 1, height: this.#canvas.clientHeight || 1 };
      const scene = this.#scene(view, room);
      const places = await this.#layout.place(scene, room);
      if (visit !== this.#visits) return;
      this.#stage.show(scene, places, room);
      this.#canvas.ariaLabel = `Graph of ${count(scene.nodes.length, "node")} and ${count(scene.links.length, "link")}`;
      fill(this.#legend, scene.nodes.length > 0 ? scene.legend : "There is nothing to draw.");
      fill(this.#cuts, scene.cuts.length > 0 && `Drawing ${scene.cuts.join(" and ")}`);
    } catch (error) {
      if (visit === this.#visits) this.#announce([], (error as Error).message);
    } finally {
      if (visit === this.#visits) this.#element.ariaBusy = "false";
    }
  }

  /** Shows everything but the drawing. */
  #list(view: View, moved: boolean): void {
    if (view.level === "overview") {
      for (const node of view.reply.nodes) this.palette.learn(node.id, communityName(view.reply.nodes, node));
    }
    const details = view.level === "file" ? view.details : view.level === "symbol" ? view.reply : null;
    if (details?.community_name && !this.palette.name(details.node.community)) {
      this.palette.learn(details.node.community, details.community_name);
    }
    if ("totals" in view.reply) fill(this.#totals, totals(view.reply.totals));

    this.#trail = trail(view, this.palette);
    const crumb = ({ label, to }: Crumb, index: number) =>
      index === this.#trail.length - 1
        ? el("li", { "aria-current": "location" }, label)
        : el("li", null, el("button", { onclick: () => this.go(to) }, label));
    fill(this.#crumbs, ...this.#trail.map(crumb));
    this.#crumbs.scrollLeft = this.#crumbs.scrollWidth;
    this.#back.disabled = this.#history.length < 2;
    this.#blast.ariaPressed = String(view.level === "impact");
    this.#announce(view.reply.notices ?? []);

    fill(this.#panel, ...panel(view, this));
    this.#panel.scrollTop = 0;
    // The control that led here may be gone. Keyboard users carry on from the new heading.
    if (moved && document.activeElement === document.body)
      this.#panel.querySelector("h2")?.focus({ preventScroll: true });
  }

  #scene(view: View, room: Room): Scene {
    switch (view.level) {
      case "overview":
        return overviewScene(view.reply, this.palette, room);
      case "community":
        return insideScene(view.reply, view.id, this.palette, room);
      case "file":
        return insideScene(view.reply, view.details.node.community, this.palette, room);
      case "symbol":
        return symbolScene(view.reply, this.#filters, this.palette, room);
      case "path":
        return pathScene(view.reply, view.to, this.palette, room);
      case "impact":
        return impactScene(view.reply, this.#filters, this.palette, room);
    }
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
      !this.#stage && el("p", { role: "status" }, "This browser has no WebGL, so the graph is shown as lists."),
    );
  }

  #cancelPath(): void {
    this.#pathStart = null;
    this.#banner.querySelector(".asking")?.remove();
  }

  #press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = event.target === this.#search.input;
    const above = this.#trail.at(-2);
    if (event.key === "Escape" && this.#pathStart) this.#cancelPath();
    else if (event.key === "Escape" && typing) this.#search.input.blur();
    else if (typing) return;
    else if (event.key === "Escape" && above) this.go(above.to);
    else if (event.key === "/") this.#search.input.focus();
    else if (event.key === "Backspace") this.#goBack();
    else return;
    event.preventDefault();
  }
}

function totals({ files, nodes, edges, communities }: Slice["totals"]): string {
  const parts = [count(files, "file"), count(nodes, "node"), count(edges, "edge")];
  return `Whole graph: ${[...parts, count(communities, "community", "communities")].join(" · ")}`;
}
