// A running build: its phase, and how far through that it is.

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

export class BuildProgress {
  private readonly phase = el("span", { role: "status" });
  private readonly figures = el("span", { class: "muted" });
  private readonly bar = el("div", { class: "shell-progress-bar", role: "progressbar", "aria-label": "Build" });
  readonly element = el(
    "div",
    { class: "shell-progress", hidden: true },
    el("p", null, this.phase, this.figures),
    this.bar,
  );

  /** `progress` is null until the job has reported any. */
  show(progress: Progress | null): void {
    const { phase, done, total, elapsed_secs } = progress ?? { phase: "starting", done: 0, total: 0, elapsed_secs: 0 };
    const share = total > 0 ? Math.round((100 * done) / total) : null;
    if (this.phase.textContent !== PHASES[phase]) this.phase.textContent = PHASES[phase];
    this.figures.textContent = `${total > 0 ? `${number(done)} of ${count(total, phase === "summarizing" ? "request" : "file")} · ` : ""}${elapsed_secs} s`;
    this.figures.hidden = progress === null;
    this.bar.ariaValueNow = share === null ? null : String(share);
    this.bar.style.setProperty("--share", `${share ?? 30}%`);
  }
}
