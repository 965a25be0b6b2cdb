// The search box. It asks the driver, so it covers the whole graph whatever is drawn or filtered.

import type { Placed, Search } from "../api/types.ts";
import { el, fill } from "../dom.ts";
import type { Graph } from "./graph.ts";
import type { Palette } from "./palette.ts";
import { rowContent, rowOf } from "./rows.ts";

const TYPING_PAUSE_MS = 120;

export class SearchBox {
  readonly element: HTMLElement;
  readonly input = el("input", {
    type: "search",
    role: "combobox",
    placeholder: "Search the graph",
    spellcheck: false,
    autocomplete: "off",
    maxLength: 200,
    "aria-label": "Search the graph",
    "aria-controls": "search-results",
    "aria-expanded": false,
  });
  readonly #list = el("ul", { id: "search-results", role: "listbox", "aria-label": "Matches" });
  readonly #note = el("p", { class: "muted remark", role: "status" });
  readonly #popup = el("div", { class: "results card", hidden: true }, this.#list, this.#note);
  readonly #graph: Graph;
  readonly #palette: Palette;
  readonly #chosen: (node: Placed) => void;
  /** The matches for `text`, which lags behind the input while a search is under way. */
  #found: { text: string; nodes: Placed[] } = { text: "", nodes: [] };
  #active = 0;
  #timer = 0;

  constructor(graph: Graph, palette: Palette, chosen: (node: Placed) => void) {
    this.#graph = graph;
    this.#palette = palette;
    this.#chosen = chosen;
    this.element = el("div", { class: "search" }, this.input, el("kbd", { "aria-hidden": true }, "/"), this.#popup);
    this.input.oninput = this.input.onfocus = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#search(), TYPING_PAUSE_MS);
    };
    this.input.onblur = () => this.#open(false);
    this.input.onkeydown = (event) => void this.#press(event);
    // A press on a match must not take the focus, or the list would close before the click.
    this.#popup.onmousedown = (event) => event.preventDefault();
  }

  async #search(): Promise<void> {
    clearTimeout(this.#timer);
    const text = this.input.value;
    if (!text.trim()) return this.#open(false);
    let nodes: Placed[] = [];
    let note = "";
    try {
      const reply = await this.#graph.ask<Search>("search", { q: text.trim() });
      nodes = reply.results;
      if (reply.more) note = "There are more matches. Type more to narrow them.";
      if (nodes.length === 0) note = "Nothing in the graph matches.";
    } catch (error) {
      note = (error as Error).message;
    }
    if (text !== this.input.value) return;
    this.#found = { text, nodes };
    const option = (node: Placed, index: number) =>
      el(
        "li",
        { id: `search-result-${index}`, class: "row", role: "option", onclick: () => this.#choose(node) },
        ...rowContent(rowOf(node, this.#palette)),
      );
    fill(this.#list, ...nodes.map(option));
    fill(this.#note, note);
    this.#open(document.activeElement === this.input);
    this.#activate(0);
  }

  async #press(event: KeyboardEvent): Promise<void> {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const rows = Math.max(1, this.#found.nodes.length);
      this.#activate((this.#active + (event.key === "ArrowDown" ? 1 : rows - 1)) % rows);
    } else if (event.key === "Enter") {
      if (this.#found.text !== this.input.value) await this.#search();
      const node = this.#found.nodes[this.#active];
      if (node && this.#found.text === this.input.value) this.#choose(node);
    } else if (event.key === "Escape" && this.input.value) {
      event.stopPropagation();
      this.input.value = "";
      this.#open(false);
    }
  }

  #activate(index: number): void {
    this.#active = index;
    for (const [at, option] of [...this.#list.children].entries()) option.ariaSelected = String(at === index);
    this.#list.children[index]?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", this.#list.children[index]?.id ?? "");
  }

  #choose(node: Placed): void {
    this.input.value = "";
    this.input.blur();
    this.#chosen(node);
  }

  #open(open: boolean): void {
    this.#popup.hidden = !open;
    this.input.ariaExpanded = String(open);
  }
}
