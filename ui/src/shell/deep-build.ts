// A card's controls for the deep build. It sends code away and may cost money, so it can be started only from beneath
// an estimate, which is made afresh each time that the controls are opened.

import { get, post } from "../api/bridge.ts";
import type { DeepReport, DeepStatus, Repo, Unavailable } from "../api/types.ts";
import { type Child, el } from "../dom.ts";
import { redraw } from "./controls.ts";
import { drawCounts } from "./figures.ts";
import { Job } from "./job.ts";
import { drawNotice, failure, type Notice } from "./notices.ts";
import { BuildProgress } from "./progress.ts";
import { count, number } from "./wording.ts";

type Action = "estimate" | "start" | "stop";

const REFRESH_MS = 2000;

const NOT_ALLOWED: Notice = {
  tone: "info",
  icon: "power",
  title: "Deep builds are not allowed",
  text: "Switch on “Allow deep builds” in the plugin's settings, or run `graphify-host set allow_deep_build true`.",
};

async function unlessOff(reply: Promise<DeepStatus | Unavailable>): Promise<DeepStatus> {
  const status = await reply;
  if ("next_step" in status) throw new Error("Graphify has been switched off here.");
  return status;
}

export class DeepBuild {
  private readonly job = new Job(
    () => unlessOff(get("deep", { repo: this.repo })),
    (status) => status.estimating || status.running !== null,
    () => this.draw(),
  );
  private readonly badge = el("span", { class: "chip shell-badge", "data-tone": "info", hidden: true }, "Running");
  private readonly report = el("div", { class: "shell-job" });
  private readonly progress = new BuildProgress("Deep build");
  private readonly button = el("button", { type: "button", class: "button", hidden: true });
  readonly element = el(
    "details",
    { class: "shell-deep", ontoggle: () => void this.open() },
    el("summary", null, "Deep build", this.badge),
    el(
      "div",
      { class: "shell-job" },
      el(
        "p",
        { class: "muted" },
        "A language model describes each definition, file and community, for search and for this page.",
      ),
      this.report,
      this.progress.element,
      this.button,
    ),
  );
  /** Whether the estimate was asked for since the controls were opened. An older one may be of other code. */
  private isEstimateFresh = false;
  private readAt = 0;

  constructor(private readonly repo: string) {}

  show({ summarizing }: Repo, isUsable: boolean): void {
    this.element.hidden = !isUsable;
    if (!isUsable) this.element.open = false;
    this.badge.hidden = !summarizing;
    // The setting, or a build that an agent starts, can change what is true while the controls are open.
    if (this.element.open && Date.now() > this.readAt + REFRESH_MS) {
      this.readAt = Date.now();
      void this.job.refresh();
    }
  }

  private async open(): Promise<void> {
    this.isEstimateFresh = false;
    if (!this.element.open) return;
    this.readAt = Date.now();
    this.draw();
    await this.job.act(() => unlessOff(get("deep", { repo: this.repo })));
    const { status } = this.job;
    if (status?.endpoint && !status.running) await this.act("estimate");
  }

  private async act(action: Action): Promise<void> {
    if (this.job.isActing) return;
    await this.job.act(() => unlessOff(post("deep", { repo: this.repo, action })));
    this.isEstimateFresh = action === "estimate" && this.job.error === undefined;
    this.draw();
  }

  private draw(): void {
    const { status, error, isActing } = this.job;
    const estimate = this.isEstimateFresh && !status?.running ? (status?.estimate ?? null) : null;
    const { running: _running, ...rest } = status ?? {};
    redraw(this.report, [rest, estimate, error], () => [
      error && drawNotice(failure("That did not work", error)),
      ...(status ? report(status, estimate) : []),
    ]);
    this.progress.element.hidden = !status?.running;
    this.progress.show(status?.running ?? null);

    const [label, action] = nextStep(status, estimate);
    Object.assign(this.button, { textContent: label, hidden: !action, ariaDisabled: String(isActing) });
    this.button.classList.toggle("primary", action === "start");
    // The button changes its meaning as it is pressed, so the second click of two must not count.
    this.button.onclick = (event) => void (action && event.detail < 2 && this.act(action));
  }
}

function nextStep(status: DeepStatus | undefined, estimate: DeepReport | null): [label: string, action?: Action] {
  if (status?.running) return ["Stop", "stop"];
  if (!status?.endpoint || status.estimating) return [""];
  if (estimate && estimate.requests > 0 && status.allowed) return [`Send to ${estimate.host}`, "start"];
  return [estimate ? "Estimate again" : "Estimate", "estimate"];
}

function report({ allowed, problem, estimating, last, error }: DeepStatus, estimate: DeepReport | null): Child[] {
  return [
    problem && drawNotice({ tone: "info", icon: "power", title: "No language model is set", text: problem }),
    error && drawNotice(failure("The deep build failed", error)),
    last && outcome(last),
    estimating && el("p", { role: "status" }, "Estimating. Nothing is sent yet."),
    estimate && cost(estimate),
    !allowed && !problem && drawNotice(NOT_ALLOWED),
  ];
}

function cost({ model, host, files, requests, input_tokens, output_tokens, reused }: DeepReport): HTMLElement {
  if (requests === 0) return el("p", { role: "status" }, "Every summary is up to date, so there is nothing to send.");
  const kept = reused > 0 ? ` ${count(reused, "summary is", "summaries are")} stored already.` : "";
  return el(
    "div",
    { class: "shell-job", role: "group", "aria-label": "Estimate" },
    drawCounts({
      Files: files,
      Requests: requests,
      "Tokens in, about": input_tokens,
      "Tokens out, about": output_tokens,
    }),
    el("p", null, `This sends source to the model ${model} at ${host}, which may charge for it.${kept}`),
  );
}

function outcome({ model, written, input_tokens, output_tokens, failed, failed_count }: DeepReport): HTMLElement {
  const tokens = `${number(input_tokens)} tokens in and ${number(output_tokens)} out`;
  const reason = failed[0] ? `, such as that for ${failed[0].path}: ${failed[0].reason}` : "";
  const failures = failed_count > 0 ? ` ${count(failed_count, "request")} failed${reason}.` : "";
  return el(
    "p",
    null,
    `In the last deep build, ${model} wrote ${count(written, "summary", "summaries")}, for ${tokens}.${failures}`,
  );
}
