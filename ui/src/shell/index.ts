// The frame of the page: the top bar, and under it either the folder's overview or one repo's explorer.

import "./shell.css";
import "./card.css";
import { type Address, readAddress, writeAddress } from "../address.ts";
import { el, fill } from "../dom.ts";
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
  let builtAt: number | null | undefined;

  const folder = new Folder(show);
  const overview = new Overview(folder, explore);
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

  function explore(path: string): void {
    chosen = path;
    address = {};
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

  function show(): void {
    const repo = folder.repo(chosen);
    folderSwitch.show(folder.list?.folder_enabled ?? false);
    folderSwitch.input.disabled = !folder.list?.folder_known;
    trail.hidden = !repo;
    place.textContent = repo ? titleOf(repo) : "";

    const drawn = repo?.has_graph && folder.isActive(repo) ? repo : undefined;
    overview.element.hidden = drawn !== undefined;
    if (!drawn) overview.show(chosen);
    stage.hidden = !drawn;
    if (drawn?.path !== explorer?.repo) {
      // A repo that is switched off and on again opens where it was.
      if (explorer) address = readAddress();
      explorer?.close();
      explorer = drawn && new Explorer(drawn.path, address);
      fill(stage, explorer?.element);
    } else if (drawn?.built_at !== builtAt) {
      explorer?.renew();
    }
    builtAt = drawn?.built_at;
  }

  root.append(el("div", { class: "shell" }, bar, main));
  show();
  void folder.refresh();
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) void folder.refresh();
  });
}
