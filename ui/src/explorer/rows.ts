// The rows and sections that the side panel is made of. They are buttons, so they need no pointer.

import type { Id, Placed } from "../api/types.ts";
import { type Child, el, onFirstClick } from "../dom.ts";
import { type Destination, toNode } from "./destination.ts";
import type { Palette } from "./palette.ts";
import { count, number, place, splitRoute, title } from "./wording.ts";

/** What a panel may do to the rest of the explorer. */
export interface Controls {
  palette: Palette;
  go(to: Destination): void;
  /** Changes parameters of the view on show, and keeps the user's place in it. */
  amend(parameters: Record<string, string | undefined>): void;
  /** Adds the next rows to the lists that are cut. */
  showMore(): void;
  /** Lights the first of these nodes that is drawn, or with none everything. */
  point(...ids: (Id | undefined)[]): void;
  /** Makes `node` the start of a path, whose end is the next symbol chosen. */
  startPath(node: Placed): void;
}

export interface Row {
  /** A route's, which stands before its path. */
  method?: string;
  name: string;
  detail?: string;
  /** A word or figure at the right. */
  note?: string;
  /** Makes the note stand out. */
  tone?: "warning" | "danger" | "info";
  /** Lines of source. */
  code?: (string | null)[];
  colour: string;
}

/** A long name wraps between its parts, since its end is often what tells it from the next. */
export function breakable(text: string): Child[] {
  return text.split(/(?<=[/._])(?=[^/._])/).flatMap((part, index) => (index > 0 ? [el("wbr"), part] : [part]));
}

export function rowContent({ method, name, detail, note, tone, code = [], colour }: Row): Child[] {
  return [
    el("span", { class: "swatch", style: `background: ${colour}` }),
    el("span", { class: "name" }, method && el("span", { class: "method" }, `${method} `), ...breakable(name)),
    el("span", { class: "note", "data-tone": tone }, note),
    detail ? el("span", { class: "detail" }, ...breakable(detail)) : null,
    ...code.map((line) => line && el("code", { title: line }, line)),
  ];
}

export function rowOf(node: Placed, palette: Palette): Row {
  const { method, path } = node.kind === "route" ? splitRoute(node.name) : { method: undefined, path: title(node) };
  return { method, name: path, detail: place(node), note: node.kind, colour: palette.colour(node.community) };
}

interface Target {
  /** The node to light, and the one that stands for it where it is not drawn. */
  id: Id;
  otherwise?: Id;
  to: Destination;
}

/** A row that lights and opens its target, or with null one that only informs. */
export function row(controls: Controls, target: Target | null, content: Row): HTMLElement {
  if (!target) return el("li", null, el("div", { class: "row" }, ...rowContent(content)));
  const [light, dim] = [() => controls.point(target.id, target.otherwise), () => controls.point()];
  const events = { onpointermove: light, onfocus: light, onpointerleave: dim, onblur: dim };
  const button = el("button", { class: "row", ...events }, ...rowContent(content));
  button.onclick = onFirstClick(() => {
    // Safari gives a clicked button no focus, and the focus is how Back finds this row again.
    button.focus({ preventScroll: true });
    controls.go(target.to);
  });
  return el("li", null, button);
}

export function nodeRow(controls: Controls, node: Placed, overrides: Partial<Row> = {}): HTMLElement {
  return row(controls, { id: node.id, to: toNode(node) }, { ...rowOf(node, controls.palette), ...overrides });
}

export function header(kind: string, name: string, summary?: string | null, ...rest: Child[]): HTMLElement {
  return el(
    "header",
    null,
    el("p", { class: "kind" }, kind),
    el("h2", { tabIndex: -1 }, ...breakable(name)),
    summary ? el("p", { class: "muted summary" }, summary) : null,
    ...rest,
  );
}

/** A titled list, with a way to the `cut` rows that it lacks. Without `empty` to say, an empty one is left out. */
export function section(
  controls: Controls,
  heading: string,
  rows: HTMLElement[],
  { cut = 0, empty }: { cut?: number; empty?: string } = {},
): Child {
  const total = rows.length + cut;
  if (total === 0 && !empty) return null;
  const more = `Show more (${count(cut, "is", "are")} not listed)`;
  return el(
    "section",
    { "aria-label": heading },
    el("h3", null, heading, el("span", { class: "chip" }, number(total))),
    total > 0 ? el("ul", null, ...rows) : el("p", { class: "muted remark" }, empty),
    cut > 0 && el("button", { class: "button more", onclick: onFirstClick(() => controls.showMore()) }, more),
  );
}
