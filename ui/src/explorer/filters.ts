// The filters for relation, confidence and tests: their state, their controls, and what they let through.

import type { Placed, Related, Relation } from "../api/types.ts";
import { el } from "../dom.ts";

const RELATIONS: Record<string, Relation[]> = {
  Calls: ["calls", "instantiates"],
  Inheritance: ["inherits", "implements", "overrides"],
  Imports: ["imports", "imports_from", "re_exports"],
  References: ["references"],
};

const HINTS: Record<string, string> = {
  ...Object.fromEntries(Object.entries(RELATIONS).map(([group, relations]) => [group, relations.join(", ")])),
  Inferred: "Edges deduced from types or guessed from names, besides those that the source names",
  Tests: "Test files and their ties",
};

const HIDDEN_AT_FIRST = "Tests";

export class Filters {
  readonly element: HTMLElement;
  readonly #hidden: Set<string>;

  /** `hidden` is an earlier value of the property of that name. */
  constructor(hidden: string | undefined, changed: () => void) {
    this.#hidden = new Set((hidden ?? HIDDEN_AT_FIRST).split(",").filter(Boolean));
    const toggles = Object.entries(HINTS).map(([name, hint]) => {
      const box = el("input", { type: "checkbox", checked: !this.#hidden.has(name) });
      box.onchange = () => {
        if (!this.#hidden.delete(name)) this.#hidden.add(name);
        changed();
      };
      return el("label", { class: "filter", title: hint }, box, name);
    });
    this.element = el("div", { class: "filters", role: "group", "aria-label": "Filters" }, ...toggles);
  }

  /** The filters that are off, for the URL's hash. Undefined while they are as at first. */
  get hidden(): string | undefined {
    const names = [...this.#hidden].join(",");
    return names === HIDDEN_AT_FIRST ? undefined : names;
  }

  get tests(): boolean {
    return !this.#hidden.has("Tests");
  }

  /** Empty when every relation is switched off. */
  get relations(): Relation[] {
    return Object.entries(RELATIONS).flatMap(([group, relations]) => (this.#hidden.has(group) ? [] : relations));
  }

  get confidence(): string {
    return this.#hidden.has("Inferred") ? "EXTRACTED" : "EXTRACTED,INFERRED";
  }

  /** Whether a neighbour of `centre` is drawn. Tests are always drawn round a test. */
  passes({ relation, confidence, node }: Related, centre: Placed): boolean {
    return (
      this.relations.includes(relation) &&
      (!this.#hidden.has("Inferred") || confidence === "EXTRACTED") &&
      (this.tests || centre.is_test || !node.is_test)
    );
  }
}
