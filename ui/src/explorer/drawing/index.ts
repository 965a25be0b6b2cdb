// The drawing: the stage, with its legend and zoom buttons beneath it, where they cover nothing.

import type { Id } from "../../api/types.ts";
import { el, fill } from "../../dom.ts";
import type { Destination } from "../destination.ts";
import type { Palette } from "../palette.ts";
import { count } from "../wording.ts";
import { Layout } from "./layout.ts";
import type { Room, Scene } from "./scene.ts";
import { Stage, type Zoom } from "./stage.ts";

export class Drawing {
  readonly element: HTMLElement;
  /** Says what the drawing leaves out. */
  readonly cuts = el("span", { class: "cuts" });
  readonly #legend = el("p", { class: "legend" });
  readonly #layout = new Layout();
  readonly #stage: Stage;
  readonly #resizes = new ResizeObserver(() => this.#resize());
  #shown?: { sceneIn: (room: Room) => Scene; room: Room; isNew: boolean };

  constructor(palette: Palette, go: (to: Destination) => void) {
    this.#stage = new Stage(palette, go);
    const zoom = (way: Zoom, label: string, sign: string) =>
      el("button", { class: "button", title: label, "aria-label": label, onclick: () => this.#stage.zoom(way) }, sign);
    const zooms = [zoom("out", "Zoom out", "−"), zoom("in", "Zoom in", "+"), zoom("fit", "Fit to view", "⤢")];
    const buttons = el("div", { class: "zoom" }, ...zooms);
    this.element = el("div", { class: "stage" }, this.#stage.element, this.#legend, buttons);
    this.#resizes.observe(this.#stage.element);
  }

  /** A scene that `isNew` is fitted to the stage. Any other keeps the user's pan and zoom. */
  async show(sceneIn: (room: Room) => Scene, isNew: boolean): Promise<void> {
    const shown = { sceneIn, room: this.#room(), isNew };
    this.#shown = shown;
    const scene = sceneIn(shown.room);
    const places = await this.#layout.place(scene, shown.room);
    if (shown !== this.#shown) return;
    shown.isNew = false;
    this.#stage.show(scene, places, shown.room, isNew);
    this.#stage.element.ariaLabel = describe(scene);
    fill(this.#legend, scene.nodes.length > 0 ? legend(scene) : "There is nothing to draw.");
    fill(this.cuts, scene.cuts.length > 0 && `Drawing ${scene.cuts.join(" and ")}`);
  }

  point(...ids: (Id | undefined)[]): void {
    this.#stage.point(...ids);
  }

  close(): void {
    this.#shown = undefined;
    this.#resizes.disconnect();
    this.#layout.close();
  }

  #room(): Room {
    return { width: this.#stage.element.clientWidth || 1, height: this.#stage.element.clientHeight || 1 };
  }

  #resize(): void {
    const [shown, { width, height }] = [this.#shown, this.#room()];
    if (shown && (shown.room.width !== width || shown.room.height !== height))
      void this.show(shown.sceneIn, shown.isNew);
  }
}

function describe({ nodes, links }: Scene): string {
  const kinds = {
    broken: links.filter((link) => link.look === "broken"),
    guessed: links.filter((link) => link.guessed),
    "handed over": links.filter((link) => link.through),
  };
  const special = Object.entries(kinds).flatMap(([kind, some]) => (some.length > 0 ? [`${some.length} ${kind}`] : []));
  return [`Graph of ${count(nodes.length, "node")} and ${count(links.length, "link")}`, ...special].join(", ");
}

function legend({ legend, links }: Scene): string {
  const guess = links.some((link) => link.guessed) ? " A dotted line is a guess." : "";
  return `${legend}${guess}${links.some((link) => link.through) ? " A double line is a hand-over." : ""}`;
}
