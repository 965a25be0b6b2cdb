// The side panel, and the user's place in it.

import { type Child, el, fill } from "../dom.ts";

/** How far the panel is scrolled, and which of its controls has the focus, or -1. */
export interface Place {
  scroll: number;
  control: number;
}

export class Panel {
  readonly element = el("aside", { class: "panel", "aria-label": "Details", onkeydown: (event) => this.#step(event) });

  get place(): Place {
    return { scroll: this.element.scrollTop, control: this.#controls().indexOf(document.activeElement as HTMLElement) };
  }

  /** Whether the user is in the middle of typing or choosing here, which new content would interrupt. */
  get isInUse(): boolean {
    const editing = this.element.querySelector("input:focus, select:focus");
    return editing instanceof HTMLInputElement
      ? editing.value !== editing.defaultValue
      : editing?.matches(":open") === true;
  }

  /** Shows `content` at the `place` where it was left, or else from its top. */
  show(content: Child[], place?: Place): void {
    fill(this.element, ...content);
    this.element.scrollTop = place?.scroll ?? 0;
    this.#controls()[place?.control ?? -1]?.focus({ preventScroll: true });
  }

  /** The control that led here may be gone. Keyboard users then carry on from the new heading. */
  catchFocus(): void {
    if (document.activeElement === document.body) this.element.querySelector("h2")?.focus({ preventScroll: true });
  }

  #controls(): HTMLElement[] {
    return [...this.element.querySelectorAll<HTMLElement>("button, input, select")];
  }

  /** Lets the up and down arrows move between the rows. */
  #step(event: KeyboardEvent): void {
    const target = event.target as HTMLElement;
    if ((event.key !== "ArrowDown" && event.key !== "ArrowUp") || target.matches("input, select")) return;
    const rows = [...this.element.querySelectorAll<HTMLElement>("button.row")];
    const next = rows[rows.indexOf(target) + (event.key === "ArrowDown" ? 1 : -1)];
    if (!next) return;
    event.preventDefault();
    next.focus();
  }
}
