// The fields in a panel's heading. Each sets one parameter of the view on show.

import { el } from "../dom.ts";
import type { Destination } from "./destination.ts";
import type { Controls } from "./rows.ts";

export function fields(...all: HTMLElement[]): HTMLElement {
  return el("div", { class: "fields" }, ...all);
}

/** `placeholder` says what an empty field means, or what to type. */
export function textField(
  controls: Controls,
  at: Destination,
  parameter: string,
  label: string,
  placeholder: string,
): HTMLElement {
  const input = el("input", { type: "text", defaultValue: at[parameter] ?? "", placeholder, spellcheck: false });
  input.onchange = () => {
    input.defaultValue = input.value;
    controls.amend({ [parameter]: input.value.trim() || undefined });
  };
  return el("label", null, label, input);
}

export function checkField(controls: Controls, at: Destination, parameter: string, label: string): HTMLElement {
  const box = el("input", { type: "checkbox", checked: at[parameter] !== undefined });
  box.onchange = () => controls.amend({ [parameter]: box.checked ? "yes" : undefined });
  return el("label", { class: "check" }, box, label);
}
