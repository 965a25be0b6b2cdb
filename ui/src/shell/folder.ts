// What the page knows of the folder, and everything that an operator can do to it. It touches no element.

import { get, post } from "../api/bridge.ts";
import type { AgentQuery, Building, BuildSummary, Enabled, Queries, Repo, Repos, Unavailable } from "../api/types.ts";

const BUILD_POLL_MS = 700;
const IDLE_POLL_MS = 5000;

export class Folder {
  /** Absent until the first answer. */
  list?: Repos;
  queries: AgentQuery[] = [];
  /** Why `list` could not be read, the last time that was tried. */
  listError?: string;
  queriesError?: string;
  /** Why the folder's switch could not be set. */
  switchError?: string;
  /** Why the last action on a repo failed, by its path. */
  readonly repoErrors = new Map<string, string>();

  /** The repos that this page is building, each with what to call when its job has ended. */
  private readonly builds = new Map<string, (() => void) | undefined>();
  private lastRequest: Promise<unknown> = Promise.resolve();
  private nextPoll?: number;

  constructor(private readonly changed: () => void) {}

  repo(path: string | undefined): Repo | undefined {
    return this.list?.repos.find((repo) => repo.path === path);
  }

  /** Whether the repo may be built and drawn. */
  isActive(repo: Repo): boolean {
    return repo.enabled && this.list?.folder_enabled === true && this.list.graphify_installed;
  }

  isBuilding(repo: Repo): boolean {
    return repo.building || this.builds.has(repo.path);
  }

  async refresh(): Promise<void> {
    try {
      this.take(await this.inTurn(() => get<Repos>("repos")));
    } catch (error) {
      this.listError = messageOf(error);
    }
    this.changed();
    await this.readQueries();
    this.schedulePoll();
  }

  async switchFolder(enabled: boolean): Promise<void> {
    this.switchError = await this.enable({ scope: "folder", enabled });
    this.changed();
    await this.readQueries();
  }

  async switchRepo(repo: string, enabled: boolean): Promise<void> {
    this.noteError(repo, await this.enable({ scope: "repo", repo, enabled }));
    this.changed();
  }

  async build({ path, last_error }: Repo): Promise<void> {
    // What a failed build left behind is not relied on.
    const request = { repo: path, update: last_error === null };
    this.builds.set(path, undefined);
    this.repoErrors.delete(path);
    this.changed();
    try {
      // Asking again collects the job's result. Asking before it ends would hold the host's lock while waiting.
      while (await this.askToBuild(request)) {
        await new Promise<void>((ended) => {
          this.builds.set(path, ended);
          void this.refresh();
        });
        const repo = this.repo(path);
        if (!repo || !this.isActive(repo)) break;
      }
    } catch (error) {
      this.noteError(path, messageOf(error));
    }
    await this.refresh();
    // A failure that the repo itself records goes away with it, when anyone's build succeeds.
    if (this.repo(path)?.last_error === this.repoErrors.get(path)) this.repoErrors.delete(path);
    this.builds.delete(path);
    this.changed();
  }

  /** Gives whether the build is still running. */
  private async askToBuild(request: object): Promise<boolean> {
    const reply = await this.inTurn(() => post<BuildSummary | Building | Unavailable>("build", request));
    if ("error" in reply) throw new Error(reply.error);
    return "building" in reply;
  }

  /** Sends requests one at a time, so that an old answer never replaces a newer one. */
  private inTurn<T>(request: () => Promise<T>): Promise<T> {
    const reply = this.lastRequest.then(request, request);
    this.lastRequest = reply;
    return reply;
  }

  private take(list: Repos): void {
    this.list = list;
    this.listError = undefined;
    for (const [path, ended] of this.builds) {
      if (!this.repo(path)?.building) ended?.();
    }
  }

  /** Gives the reason if it fails. */
  private async enable(body: object): Promise<string | undefined> {
    try {
      this.take(await this.inTurn(() => post<Enabled>("enable", body)));
      this.schedulePoll();
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  private noteError(repo: string, message: string | undefined): void {
    if (message === undefined) this.repoErrors.delete(repo);
    else this.repoErrors.set(repo, message);
  }

  private async readQueries(): Promise<void> {
    try {
      this.queries = this.list?.folder_enabled ? (await this.inTurn(() => get<Queries>("queries"))).queries : [];
      this.queriesError = undefined;
    } catch (error) {
      this.queriesError = messageOf(error);
    }
    this.changed();
  }

  private hasRunningJob(): boolean {
    return this.list?.repos.some((repo) => repo.building) ?? false;
  }

  private schedulePoll(): void {
    clearTimeout(this.nextPoll);
    const hurry = this.listError === undefined && this.hasRunningJob();
    this.nextPoll = setTimeout(() => this.poll(), hurry ? BUILD_POLL_MS : IDLE_POLL_MS);
  }

  /** Every chat waits while the host searches for repos, so an idle page asks for them only after an agent has acted. */
  private async poll(): Promise<void> {
    if (this.hasRunningJob() || this.builds.size > 0) return this.refresh();
    const latest = this.queries[0]?.at;
    if (!document.hidden) await this.readQueries();
    if (this.queries[0]?.at === latest) this.schedulePoll();
    else await this.refresh();
  }
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
