// The switch, and a region that is drawn again only when what it shows has changed.

import { type Child, el, fill } from "../dom.ts";

export interface Switch {
  input: HTMLInputElement;
  /** Shows the host's setting, unless a change is still on its way there. */
  show(on: boolean): void;
}

export function makeSwitch(label: string, set: (on: boolean) => Promise<void>): Switch {
  let unanswered = 0;
  let saved = false;
  const input = el("input", { type: "checkbox", role: "switch", class: "shell-switch", "aria-label": label });
  const show = (on: boolean) => {
    saved = on;
    if (unanswered === 0) input.checked = on;
    input.ariaBusy = String(unanswered > 0);
  };
  input.onchange = async () => {
    unanswered++;
    show(saved);
    await set(input.checked);
    unanswered--;
    show(saved);
  };
  return { input, show };
}

const shown = new WeakMap<Element, string>();

/** Leaves the region alone while `data` stays the same, so that polling takes away neither focus nor a selection. */
export function redraw(region: Element, data: unknown, draw: () => Child[]): void {
  const key = JSON.stringify([data]);
  if (shown.get(region) === key) return;
  shown.set(region, key);
  fill(region, ...draw());
}
