// The status of a job that an operator starts and the host runs: the model's download, or a deep build.

import { messageOf } from "../api/bridge.ts";

const POLL_MS = 700;

export class Job<Status> {
  /** Absent until the first answer. */
  status?: Status;
  /** Why the last request failed. */
  error?: string;
  /** An action is on its way to the host. */
  isActing = false;
  private requests = 0;
  private nextPoll?: number;

  constructor(
    private readonly read: () => Promise<Status>,
    private readonly isRunning: (status: Status) => boolean,
    private readonly changed: () => void,
  ) {}

  async refresh(): Promise<void> {
    if (!this.isActing) await this.take(this.read());
  }

  async act(request: () => Promise<Status>): Promise<void> {
    if (this.isActing) return;
    this.isActing = true;
    this.changed();
    await this.take(request());
  }

  /** Only the answer to the latest request counts. While the job runs, it asks again by itself. */
  private async take(reply: Promise<Status>): Promise<void> {
    const request = ++this.requests;
    clearTimeout(this.nextPoll);
    const outcome = await reply.then(
      (status) => ({ status, error: undefined }),
      (error) => ({ status: this.status, error: messageOf(error) }),
    );
    if (request !== this.requests) return;
    Object.assign(this, outcome, { isActing: false });
    if (this.status && this.isRunning(this.status)) this.nextPoll = setTimeout(() => this.refresh(), POLL_MS);
    this.changed();
  }
}
