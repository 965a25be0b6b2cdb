// A running job: its phase, and how far through that it is.

import type { Progress } from "../api/types.ts";
import { el } from "../dom.ts";
import { count, number } from "./wording.ts";

const PHASES: Record<Progress["phase"], string> = {
  starting: "Starting",
  scanning: "Finding files",
  parsing: "Parsing",
  resolving: "Resolving calls",
  clustering: "Finding communities",
  exporting: "Writing the exports",
  summarizing: "Writing summaries",
};

export class ProgressBar {
  private readonly phase = el("span", { role: "status" });
  private readonly figures = el("span", { class: "muted" });
  private readonly bar = el("div", { class: "shell-progress-bar", role: "progressbar" });
  readonly element = el(
    "div",
    { class: "shell-progress", hidden: true },
    el("p", null, this.phase, this.figures),
    this.bar,
  );

  constructor(label: string) {
    this.bar.ariaLabel = label;
  }

  /** `share` runs from 0 to 1, and is null where it is not known. */
  show(phase: string, figures: string, share: number | null): void {
    if (this.phase.textContent !== phase) this.phase.textContent = phase;
    this.figures.textContent = figures;
    this.bar.ariaValueNow = share === null ? null : String(Math.round(100 * share));
    this.bar.style.setProperty("--share", `${100 * (share ?? 0.3)}%`);
  }
}

export class BuildProgress {
  private readonly bar: ProgressBar;
  readonly element: HTMLElement;

  constructor(label: string) {
    this.bar = new ProgressBar(label);
    this.element = this.bar.element;
  }

  /** `progress` is null until the job has reported any. */
  show(progress: Progress | null): void {
    const { phase, done, total, elapsed_secs } = progress ?? { phase: "starting", done: 0, total: 0, elapsed_secs: 0 };
    const amount =
      total > 0 ? `${number(done)} of ${count(total, phase === "summarizing" ? "request" : "file")} · ` : "";
    this.bar.show(PHASES[phase], progress ? `${amount}${elapsed_secs} s` : "", total > 0 ? done / total : null);
  }
}
