// The filters for relation, confidence and tests: their state, their controls, and what they let through.

import type { Placed, Related, Relation } from "../api/types.ts";
import { el } from "../dom.ts";

const RELATIONS: Record<string, Relation[]> = {
  Calls: ["calls", "instantiates"],
  Inheritance: ["inherits", "implements", "overrides"],
  Imports: ["imports", "imports_from", "re_exports"],
  References: ["references"],
};

export class Filters {
  readonly element: HTMLElement;
  readonly #groups = new Set(Object.keys(RELATIONS));
  #inferred = true;
  #tests = false;

  constructor(changed: () => void) {
    const toggle = (label: string, hint: string, on: boolean, set: (on: boolean) => void) => {
      const box = el("input", { type: "checkbox", checked: on });
      box.onchange = () => {
        set(box.checked);
        changed();
      };
      return el("label", { class: "filter", title: hint }, box, label);
    };
    this.element = el(
      "div",
      { class: "filters", role: "group", "aria-label": "Filters" },
      ...Object.entries(RELATIONS).map(([group, relations]) =>
        toggle(group, relations.join(", "), true, (on) => (on ? this.#groups.add(group) : this.#groups.delete(group))),
      ),
      toggle("Inferred", "Edges deduced from types, besides those that the source names", this.#inferred, (on) => {
        this.#inferred = on;
      }),
      toggle("Tests", "Test files and their ties", this.#tests, (on) => {
        this.#tests = on;
      }),
    );
  }

  get tests(): boolean {
    return this.#tests;
  }

  /** Empty when every relation is switched off. */
  get relations(): Relation[] {
    return [...this.#groups].flatMap((group) => RELATIONS[group] ?? []);
  }

  get confidence(): string {
    return this.#inferred ? "EXTRACTED,INFERRED" : "EXTRACTED";
  }

  /** Whether a neighbour of `centre` is drawn. Tests are always drawn round a test. */
  passes({ relation, confidence, node }: Related, centre: Placed): boolean {
    return (
      this.relations.includes(relation) &&
      (this.#inferred || confidence === "EXTRACTED") &&
      (this.#tests || centre.is_test || !node.is_test)
    );
  }
}
