// The frame of the page: the top bar, and under it either the folder's overview or one repo's explorer.

import "./shell.css";
import "./card.css";
import { el } from "../dom.ts";
import { mountExplorer } from "../explorer/index.ts";
import { titleOf } from "./card.ts";
import { makeSwitch } from "./controls.ts";
import { Folder } from "./folder.ts";
import { icon } from "./icons.ts";
import { Overview } from "./overview.ts";
import { toggleTheme } from "./theme.ts";

/** A chosen repo shows its explorer while it can be drawn, and otherwise its card, which says why not. */
export function mountShell(root: HTMLElement, askedFor: string | undefined): void {
  let chosen = askedFor?.replace(/^\.\/(?=.)|(?<=.)\/+$/g, "");
  let explorer: { key: string; close: () => void } | undefined;

  const folder = new Folder(show);
  const overview = new Overview(folder, explore);
  const main = el("main", { class: "shell-main" }, overview.element);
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

  function explore(path: string): void {
    chosen = path;
    show();
    back.focus();
  }

  function goBack(): void {
    const left = chosen;
    chosen = undefined;
    show();
    if (left !== undefined) overview.focusRepo(left);
    void folder.refresh();
  }

  function openExplorer(path: string): () => void {
    const stage = el("div", { class: "shell-stage" });
    main.append(stage);
    const unmount = mountExplorer(stage, path);
    return () => {
      unmount();
      stage.remove();
    };
  }

  function show(): void {
    const repo = folder.repo(chosen);
    folderSwitch.show(folder.list?.folder_enabled ?? false);
    folderSwitch.input.disabled = !folder.list?.folder_known;
    trail.hidden = !repo;
    place.textContent = repo ? titleOf(repo) : "";

    const drawn = repo?.has_graph && folder.isActive(repo) ? repo : undefined;
    overview.element.hidden = drawn !== undefined;
    overview.show(chosen);
    // The explorer's ids hold only until the next build.
    const key = drawn && `${drawn.built_at} ${drawn.path}`;
    if (key === explorer?.key) return;
    explorer?.close();
    explorer = drawn && key ? { key, close: openExplorer(drawn.path) } : undefined;
  }

  root.append(el("div", { class: "shell" }, bar, main));
  show();
  void folder.refresh();
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) void folder.refresh();
  });
}
