// Gives each test an empty folder, and a graphify-host of its own with the real plugin and driver.
//
// The programs are taken from GRAPHIFY_HOST, GRAPHIFY_PLUGIN and GRAPHIFY_DRIVER, or else from where cargo builds them.
// GRAPHIFY_PAGE names a bundle to show in place of the plugin's own, which saves compiling the plugin after each edit.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { test as base, expect, type FrameLocator, type Page } from "@playwright/test";

export { expect };

/** Text by path. */
export type Files = Record<string, string>;

const DRIVER = "graphify-driver";
const TARGET = fileURLToPath(new URL("../../target", import.meta.url));
const execute = promisify(execFile);

function built(variable: string, inTarget: string): string {
  const path = resolve(process.env[variable] ?? join(TARGET, inTarget));
  if (!existsSync(path)) throw new Error(`${path} does not exist. Run ./build.sh test, or set ${variable}.`);
  return path;
}

export class Host {
  private readonly temporary = mkdtempSync(join(tmpdir(), "graphify-page-"));
  readonly folder = join(this.temporary, "folder");
  private readonly plugin = join(this.temporary, "plugin.wasm");
  readonly driver = join(this.temporary, DRIVER);
  private readonly program = built("GRAPHIFY_HOST", "debug/graphify-host");
  private readonly options = ["--folder", this.folder, "--plugin", this.plugin, "--data-dir", `${this.temporary}/data`];
  private readonly children: ChildProcess[] = [];
  private address?: Promise<string>;

  // A driver that the developer has installed must not stand in for the one under test.
  private readonly env = {
    ...process.env,
    PATH: process.env.PATH?.split(delimiter)
      .filter((directory) => !existsSync(join(directory, DRIVER)))
      .join(delimiter),
  };

  constructor(private readonly page: Page) {
    mkdirSync(this.folder);
    copyFileSync(built("GRAPHIFY_PLUGIN", "wasm32-unknown-unknown/plugin/graphify_plugin.wasm"), this.plugin);
    this.restoreDriver();
  }

  /** Writes files under the folder, or under a directory of it. */
  write(files: Files, directory = "."): void {
    for (const [path, text] of Object.entries(files)) {
      const file = join(this.folder, directory, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
  }

  /** Writes files and commits them, making the git repo if it is new. */
  async commit(repo: string, files: Files): Promise<void> {
    this.write(files, repo);
    const env = { ...this.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
    const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    for (const command of ["init -q", "add -A", "commit -qm Change"]) {
      await execute("git", [...author, ...command.split(" ")], { cwd: join(this.folder, repo), env });
    }
  }

  /** Runs a command of graphify-host, such as `call`, and gives what it printed. */
  async run(...command: string[]): Promise<string> {
    return (await execute(this.program, [...this.options, ...command], { env: this.env })).stdout;
  }

  /** Runs a command of graphify-driver in a repo, as a developer would. */
  async runDriver(repo: string, ...command: string[]): Promise<void> {
    await execute(this.driver, command, { cwd: join(this.folder, repo), env: this.env });
  }

  /** Commits the files, switches the repo on and builds its graph, all without the page. */
  async graph(repo: string, files: Files): Promise<void> {
    await this.commit(repo, files);
    await this.run("on", repo);
    await this.run("build", repo);
  }

  /** Starts the host's server if need be, and gives the page's address, which holds the token. */
  async serve(): Promise<string> {
    this.address ??= this.start(this.program, [...this.options, "serve", "--port", "0"]).firstLine;
    return (await this.address).replace(/^Page:\s*/, "");
  }

  /** Shows the page with these parameters, such as `repo` and `theme`, and gives the sandboxed frame that holds it. */
  async open(query: Record<string, string> = {}): Promise<FrameLocator> {
    await this.page.goto(`${await this.serve()}&${new URLSearchParams(query)}`);
    return this.page.frameLocator("iframe");
  }

  removeDriver(): void {
    rmSync(this.driver, { force: true });
  }

  restoreDriver(): void {
    this.removeDriver();
    symlinkSync(built("GRAPHIFY_DRIVER", `debug/${DRIVER}`), this.driver);
  }

  /** Runs the real driver as if the plugin spoke another version of their protocol. */
  mismatchDriver(): void {
    this.wrapDriver("", '"$1" 999999 "$3"');
  }

  /** Gives the driver these variables from its next run on, as an operator's saved ones do. */
  setVariables(variables: Record<string, string>): void {
    const exports = Object.entries({ ...variables, NO_PROXY: "127.0.0.1" }).map(
      ([name, value]) => `${name}='${value}'`,
    );
    this.wrapDriver(`export ${exports.join(" ")}`, '"$@"');
  }

  /** Takes the index's writer lock, as another build would, so that a build lasts until the result is called. */
  async holdUpBuilds(repo: string): Promise<() => void> {
    this.write({ "graphify-out/graph.lock": "" }, repo);
    // Node has no flock.
    const script =
      "import fcntl, sys; f = open(sys.argv[1]); fcntl.flock(f, fcntl.LOCK_EX); print(flush=True); input()";
    const { child, firstLine } = this.start("python3", [
      "-c",
      script,
      join(this.folder, repo, "graphify-out/graph.lock"),
    ]);
    await firstLine;
    return () => child.kill();
  }

  async close(): Promise<void> {
    for (const child of this.children) {
      if (child.kill()) await once(child, "exit");
    }
    rmSync(this.temporary, { recursive: true, maxRetries: 10 });
  }

  /** The script takes the driver's place in one step, since the page may be polling. */
  private wrapDriver(before: string, parameters: string): void {
    const script = `#!/bin/sh\n${before}\nexec '${built("GRAPHIFY_DRIVER", `debug/${DRIVER}`)}' ${parameters}\n`;
    writeFileSync(`${this.driver}.new`, script, { mode: 0o755 });
    renameSync(`${this.driver}.new`, this.driver);
  }

  private start(program: string, parameters: string[]): { child: ChildProcess; firstLine: Promise<string> } {
    const child = spawn(program, parameters, { env: this.env });
    this.children.push(child);
    let complaints = "";
    child.stderr.on("data", (text) => {
      complaints += text;
    });
    const firstLine = new Promise<string>((resolve, reject) => {
      createInterface(child.stdout).once("line", resolve);
      child.once("error", reject).once("close", () => reject(new Error(`${program} ended early: ${complaints}`)));
    });
    return { child, firstLine };
  }
}

/** A test also fails if the page throws, or breaks the host's content security policy. */
export const test = base.extend<{ host: Host }>({
  host: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    const path = process.env.GRAPHIFY_PAGE;
    if (path)
      await page.route("**/plugin-api/**", async (route) => route.fulfill({ response: await route.fetch(), path }));

    const host = new Host(page);
    await use(host);
    await page.close();
    await host.close();
    expect(faults).toEqual([]);
  },
});
