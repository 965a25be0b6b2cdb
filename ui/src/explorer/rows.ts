// The rows and sections that the side panel is made of. They are buttons, so they need neither WebGL nor a pointer.

import type { Id, Placed } from "../api/types.ts";
import { type Child, el } from "../dom.ts";
import type { Palette } from "./palette.ts";
import { type Destination, destinationOf } from "./view.ts";
import { count, place, title } from "./wording.ts";

/** What a panel may do to the rest of the explorer. */
export interface Controls {
  palette: Palette;
  go(to: Destination): void;
  point(id: Id | null): void;
  /** Makes `node` the start of a path, whose end is the next symbol chosen. */
  startPath(node: Placed): void;
}

export interface Row {
  name: string;
  detail?: string;
  /** A word or figure at the right. */
  note?: string;
  code?: string | null;
  colour: string;
}

export function rowContent({ name, detail, note, code, colour }: Row): Child[] {
  return [
    el("span", { class: "swatch", style: `background: ${colour}` }),
    el("span", { class: "name", title: name }, name),
    el("span", { class: "note" }, note),
    detail ? el("span", { class: "detail", title: detail }, detail) : null,
    code ? el("code", { title: code }, code) : null,
  ];
}

export function rowOf(node: Placed, palette: Palette): Row {
  return { name: title(node), detail: place(node), note: node.kind, colour: palette.colour(node.community) };
}

/** A row that opens `node`, or with null one that only informs. */
export function row(controls: Controls, node: { id: Id; kind: string } | null, content: Row): HTMLElement {
  if (!node) return el("li", null, el("div", { class: "row" }, ...rowContent(content)));
  const [light, dim] = [() => controls.point(node.id), () => controls.point(null)];
  const events = { onpointermove: light, onfocus: light, onpointerleave: dim, onblur: dim };
  const onclick = () => controls.go(destinationOf(node));
  return el("li", null, el("button", { class: "row", onclick, ...events }, ...rowContent(content)));
}

export function nodeRow(controls: Controls, node: Placed, overrides: Partial<Row>): HTMLElement {
  return row(controls, node, { ...rowOf(node, controls.palette), ...overrides });
}

/** A titled list that says how many rows it lacks. Without `empty` to say, an empty one is left out. */
export function section(heading: string, rows: HTMLElement[], cut: number, empty?: string): Child {
  const total = rows.length + cut;
  if (total === 0 && !empty) return null;
  return el(
    "section",
    { "aria-label": heading },
    el("h3", null, heading, el("span", { class: "chip" }, total.toLocaleString("en"))),
    total > 0 ? el("ul", null, ...rows) : el("p", { class: "muted remark" }, empty),
    cut > 0 &&
      el("p", { class: "muted remark" }, `${count(cut, "more is", "more are")} not listed. Search covers them all.`),
  );
}

/** Lets the up and down arrows move between the rows in `panel`. */
export function stepThroughRows(panel: HTMLElement, event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  const rows = [...panel.querySelectorAll<HTMLElement>("button.row")];
  const next = rows[rows.indexOf(event.target as HTMLElement) + (event.key === "ArrowDown" ? 1 : -1)];
  if (!next) return;
  event.preventDefault();
  next.focus();
}
