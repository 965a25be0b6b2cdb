// What the page knows of the folder, and everything that an operator can do to it. It touches no element.

import { get, messageOf, post } from "../api/bridge.ts";
import type { AgentQuery, Queries, Repo, Repos } from "../api/types.ts";

const BUILD_POLL_MS = 700;
const IDLE_POLL_MS = 3000;
/** Every chat waits while the host searches for repos, so a poll searches only this often. */
const SEARCH_MS = 60_000;
/** Nothing reports the end of some causes, such as a folder that was read-only, so a setback is shown only so long. */
const SETBACK_MS = 20_000;

/** Why an operator's action failed. It is dropped once the state that it met, its `circumstances`, has changed. */
interface Setback {
  title: string;
  text: string;
  circumstances: string;
  at: number;
}

export class Folder {
  /** Absent until the first answer. */
  list?: Repos;
  queries: AgentQuery[] = [];
  /** Why `list` could not be read, the last time that was tried. */
  listError?: string;
  queriesError?: string;
  /** Why the folder's switch could not be set. */
  switchError?: string;
  /** By the repo's path. */
  readonly setbacks = new Map<string, Setback>();

  /** The repos that this page is building, each with what to call when its job has ended. */
  private readonly builds = new Map<string, (() => void) | undefined>();
  private lastRequest: Promise<unknown> = Promise.resolve();
  private nextPoll?: number;
  private searchedAt = 0;
  private switchFailedIn?: string;

  constructor(private readonly changed: () => void) {}

  repo(path: string | undefined): Repo | undefined {
    return this.list?.repos.find((repo) => repo.path === path);
  }

  /** Whether the repo may be built and drawn. */
  isActive(repo: Repo): boolean {
    return repo.enabled && this.list?.folder_enabled === true && this.list.graphify_installed;
  }

  /** The repos that can be explored together: all that are on, if those are several and one has a graph. */
  together(): Repo[] {
    const on = this.list?.repos.filter((repo) => this.isActive(repo)) ?? [];
    return on.length > 1 && on.some((repo) => repo.has_graph) ? on : [];
  }

  isBuilding(repo: Repo): boolean {
    return repo.building || this.builds.has(repo.path);
  }

  /** Reads the folder for the first time. If the repo that is `wanted` can be drawn, the search for others can wait. */
  async start(wanted: string | undefined): Promise<void> {
    // Only the search knows the name of the repo at the folder's root.
    const canWait = wanted !== undefined && wanted !== ".";
    const on = canWait ? await get<Repos>("repos", { search: false }).catch(() => undefined) : undefined;
    if (!on?.folder_enabled || !on.repos.some((repo) => repo.path === wanted && repo.has_graph)) return this.refresh();
    this.take(on);
    this.changed();
    this.schedulePoll();
  }

  /** Without a `search`, only the switches and the repos that are on are read. */
  async refresh(search = true): Promise<void> {
    try {
      const known = search ? undefined : this.updatedBy(await this.inTurn(() => get<Repos>("repos", { search })));
      if (!known) this.searchedAt = Date.now();
      this.take(known ?? (await this.inTurn(() => get<Repos>("repos"))));
    } catch (error) {
      this.listError = messageOf(error);
    }
    this.changed();
    await this.readQueries();
    this.schedulePoll();
  }

  async switchFolder(enabled: boolean): Promise<void> {
    this.switchError = await this.enable({ scope: "folder", enabled });
    this.switchFailedIn = this.circumstances();
    this.changed();
    await this.readQueries();
  }

  async switchRepo(repo: string, enabled: boolean): Promise<void> {
    this.note(repo, "The switch was not changed", await this.enable({ scope: "repo", repo, enabled }));
    this.changed();
  }

  /** Switches on a directory that the search did not find. Gives the reason if it cannot be a repo. */
  async addRepo(path: string): Promise<string | undefined> {
    const before = new Set(this.list?.repos.map((repo) => repo.path));
    const refusal = await this.enable({ scope: "repo", repo: path, enabled: true });
    const unusable = this.list?.repos.find((repo) => !before.has(repo.path) && repo.enabled && repo.trouble === "repo");
    if (unusable) await this.enable({ scope: "repo", repo: path, enabled: false });
    this.changed();
    return refusal ?? unusable?.last_error ?? undefined;
  }

  async build({ path, last_error }: Repo): Promise<void> {
    // What a failed build left behind is not relied on.
    const request = { repo: path, update: last_error === null };
    this.builds.set(path, undefined);
    this.setbacks.delete(path);
    this.changed();
    let failure: string | undefined;
    try {
      // Asking again collects the job's result. Asking before it ends would hold the host's lock while waiting.
      while (await this.askToBuild(request)) {
        await new Promise<void>((ended) => {
          this.builds.set(path, ended);
          void this.refresh(false);
        });
        const repo = this.repo(path);
        if (!repo || !this.isActive(repo)) break;
      }
    } catch (error) {
      failure = messageOf(error);
    }
    await this.refresh(false);
    // A failure that the repo itself records goes away with it, when anyone's build succeeds.
    if (!this.repo(path)?.last_error) this.note(path, "The build could not run", failure);
    this.builds.delete(path);
    this.changed();
  }

  /** Gives whether the build is still running. */
  private async askToBuild(request: object): Promise<boolean> {
    const reply = await this.inTurn(() => post<{ building?: boolean; error?: string }>("build", request));
    if (reply.error) throw new Error(reply.error);
    return reply.building === true;
  }

  /** Sends requests one at a time, so that an old answer never replaces a newer one. */
  private inTurn<T>(request: () => Promise<T>): Promise<T> {
    const reply = this.lastRequest.then(request, request);
    this.lastRequest = reply;
    return reply;
  }

  /** The list with newer rows for the repos that are on, unless a switch or the driver has changed too. */
  private updatedBy(news: Repos): Repos | undefined {
    const outline = ({ driver_error, repos }: Repos) =>
      JSON.stringify([driver_error, repos.flatMap((repo) => (repo.enabled ? [repo.path] : [])).sort()]);
    if (!this.list || outline(this.list) !== outline(news)) return undefined;
    const rows = new Map(news.repos.map((repo) => [repo.path, repo]));
    const repos = this.list.repos.map((repo) => ({ ...(rows.get(repo.path) ?? repo), name: repo.name }));
    return { ...news, repos, truncated: this.list.truncated };
  }

  private circumstances(path?: string): string {
    const { enabled, built_at, last_error, building } = this.repo(path) ?? {};
    const { folder_enabled, driver_error } = this.list ?? {};
    return JSON.stringify([this.listError, folder_enabled, driver_error, enabled, built_at, last_error, building]);
  }

  private take(list: Repos): void {
    this.list = list;
    this.listError = undefined;
    if (this.switchFailedIn !== this.circumstances()) this.switchError = undefined;
    for (const [path, { circumstances, at }] of this.setbacks) {
      if (circumstances !== this.circumstances(path) || Date.now() > at + SETBACK_MS) this.setbacks.delete(path);
    }
    for (const [path, ended] of this.builds) {
      if (!this.repo(path)?.building) ended?.();
    }
  }

  /** Gives the reason if it fails. */
  private async enable(body: object): Promise<string | undefined> {
    try {
      this.take(await this.inTurn(() => post<Repos>("enable", body)));
      this.schedulePoll();
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  private note(repo: string, title: string, text: string | undefined): void {
    if (text === undefined) this.setbacks.delete(repo);
    else this.setbacks.set(repo, { title, text, circumstances: this.circumstances(repo), at: Date.now() });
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

  private async poll(): Promise<void> {
    if (document.hidden && this.builds.size === 0) this.schedulePoll();
    else await this.refresh(Date.now() > this.searchedAt + SEARCH_MS);
  }
}
