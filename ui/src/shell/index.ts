// The frame of the page: the top bar, and under it either the folder's overview or a graph's explorer.

import "./shell.css";
import "./card.css";
import { type Address, readAddress, writeAddress } from "../address.ts";
import type { Repo } from "../api/types.ts";
import { el, fill } from "../dom.ts";
import { ALL_REPOS } from "../explorer/graph.ts";
import { Explorer } from "../explorer/index.ts";
import { titleOf } from "./card.ts";
import { makeSwitch } from "./controls.ts";
import { Folder } from "./folder.ts";
import { icon } from "./icons.ts";
import { Overview } from "./overview.ts";
import { toggleTheme } from "./theme.ts";

/** A chosen repo shows its explorer while it can be drawn, and otherwise its card, which says why not. */
export function mountShell(root: HTMLElement, start: Address): void {
  let chosen = start.repo?.replace(/^\.\/(?=.)|(?<=.)\/+$/g, "") || undefined;
  /** Where the next explorer opens. */
  let address = start;
  let explorer: Explorer | undefined;
  let shown = { repos: "", builds: "" };

  const folder = new Folder(show);
  const overview = new Overview(folder, explore);
  const surroundings = { hasSiblings: () => folder.together().length > 0, open: explore };
  const stage = el("div", { class: "shell-stage" });
  const main = el("main", { class: "shell-main" }, overview.element, stage);
  const folderSwitch = makeSwitch("On for this folder", async (on) => {
    await folder.switchFolder(on);
    // The overview is where a failure is told.
    if (folder.switchError && explorer) goBack();
  });
  const back = el("button", { type: "button", class: "button shell-quiet", onclick: goBack }, icon("back"), "Repos");
  const place = el("span", { class: "shell-place" });
  const trail = el("nav", { class: "shell-trail" }, back, place);
  const themeLabel = "Switch between light and dark";
  const bar = el(
    "header",
    { class: "shell-bar" },
    el("h1", null, icon("graph"), el("span", null, "Graphify")),
    trail,
    el("label", { class: "shell-folder" }, el("span", null, "On for this folder"), folderSwitch.input),
    el(
      "button",
      {
        type: "button",
        class: "button shell-quiet",
        title: themeLabel,
        "aria-label": themeLabel,
        onclick: toggleTheme,
      },
      icon("theme"),
    ),
  );

  function explore(path: string, at: Address = {}): void {
    chosen = path;
    address = at;
    show();
    back.focus();
  }

  function goBack(): void {
    const left = chosen;
    chosen = undefined;
    writeAddress({ repo: "" });
    show();
    if (left !== undefined) overview.focusRepo(left);
    void folder.refresh();
  }

  /** The repos whose graph is on show: none while the chosen ones cannot be drawn. */
  function drawable(): Repo[] {
    if (chosen === ALL_REPOS) return folder.together();
    const repo = folder.repo(chosen);
    return repo?.has_graph && folder.isActive(repo) ? [repo] : [];
  }

  function show(): void {
    const [repo, drawn] = [folder.repo(chosen), drawable()];
    folderSwitch.show(folder.list?.folder_enabled ?? false);
    folderSwitch.input.disabled = !folder.list?.folder_known;
    trail.hidden = !repo && drawn.length === 0;
    place.textContent = repo ? titleOf(repo) : "All repos";

    overview.element.hidden = drawn.length > 0;
    stage.hidden = drawn.length === 0;
    if (drawn.length === 0) overview.show(chosen);
    const now = {
      repos: drawn.map(({ path }) => path).join("\n"),
      builds: drawn.map(({ built_at }) => built_at).join(),
    };
    if (now.repos !== shown.repos) {
      // A graph whose repos are switched off and on again opens where it was.
      if (explorer && explorer.repo === chosen) address = readAddress();
      explorer?.close();
      explorer = chosen && drawn.length > 0 ? new Explorer(chosen, address, surroundings) : undefined;
      fill(stage, explorer?.element);
    } else if (now.builds !== shown.builds) {
      explorer?.renew();
    }
    shown = now;
  }

  root.append(el("div", { class: "shell" }, bar, main));
  show();
  void folder.start(chosen);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) void folder.refresh();
  });
}
