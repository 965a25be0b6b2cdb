// The operator's controls for the model by which agents find code by meaning.

import { get, post } from "../api/bridge.ts";
import type { ModelState, ModelStatus } from "../api/types.ts";
import { el } from "../dom.ts";
import { redraw } from "./controls.ts";
import { Job } from "./job.ts";
import { drawNotice, failure } from "./notices.ts";
import { ProgressBar } from "./progress.ts";

/** Reading the status checks the whole model's hash, so a change made elsewhere shows only after this long. */
const REFRESH_MS = 60_000;

const STATES: Record<ModelState, { badge: string; tone: string; button: string; action: string }> = {
  absent: { badge: "Not installed", tone: "quiet", button: "Install", action: "install" },
  installing: { badge: "Installing", tone: "info", button: "Cancel", action: "remove" },
  installed: { badge: "Installed", tone: "ok", button: "Remove", action: "remove" },
  damaged: { badge: "Damaged", tone: "danger", button: "Install again", action: "install" },
};

function megabytes(bytes: number): number {
  return Math.round(bytes / 1e6);
}

export class SearchModel {
  private readonly job = new Job(
    () => get<ModelStatus>("model"),
    (status) => status.state === "installing",
    () => this.draw(),
  );
  private readonly badge = el("span", { class: "chip shell-badge", hidden: true });
  private readonly text = el("p", { class: "muted" }, "Looking for the model…");
  private readonly progress = new ProgressBar("Download");
  private readonly problem = el("div");
  private readonly button = el("button", { type: "button", class: "button", hidden: true });
  readonly element = el(
    "section",
    { "aria-label": "Search by meaning" },
    el("div", { class: "shell-heading" }, el("h2", null, "Search by meaning"), this.badge),
    el("div", { class: "card shell-job" }, this.text, this.progress.element, this.problem, this.button),
  );
  private readAt = Number.NEGATIVE_INFINITY;

  /** Called whenever the list of repos is shown. */
  show(): void {
    if (Date.now() < this.readAt + REFRESH_MS && !(this.job.error && !this.job.status)) return;
    this.readAt = Date.now();
    void this.job.refresh();
  }

  private draw(): void {
    const { status, isActing } = this.job;
    const error = this.job.error ?? status?.error;
    const title = status?.state === "damaged" ? "The model cannot be read" : "That did not work";
    redraw(this.problem, [title, error], () => [error && drawNotice(failure(title, error))]);
    if (!status) return;

    const { name, state, bytes, bytes_done } = status;
    const { badge, tone, button, action } = STATES[state];
    Object.assign(this.badge, { textContent: badge, hidden: false }).dataset.tone = tone;
    this.text.textContent =
      state === "installed"
        ? `Agents' searches are re-ranked by ${name}. It runs on the host, so no code leaves it.`
        : `A small model, ${name}, puts better answers first in agents' searches. It is a download of ${megabytes(bytes)} MB from Hugging Face, and runs on the host.`;
    this.progress.element.hidden = state !== "installing";
    this.progress.show("Downloading", `${megabytes(bytes_done)} of ${megabytes(bytes)} MB`, bytes_done / bytes);
    Object.assign(this.button, { textContent: button, hidden: false, ariaDisabled: String(isActing) });
    this.button.onclick = () => this.job.act(() => post<ModelStatus>("model", { action }));
  }
}
