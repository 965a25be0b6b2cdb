// What stands between the operator and a graph, for the folder as a whole, and what to do about it.

import { el } from "../dom.ts";
import type { Folder } from "./folder.ts";
import { type Icon, icon } from "./icons.ts";
import { sentence, withCode } from "./wording.ts";

export interface Notice {
  tone: "info" | "warning" | "danger";
  icon: Icon;
  title: string;
  text: string;
  /** The label of a button that reads the folder again. */
  retry?: string;
}

export function failure(title: string, text: string, retry?: string): Notice {
  return { tone: "danger", icon: "alert", title, text, retry };
}

/** `unknownRepo` is one that the page's address names and the folder does not hold. */
export function folderNotices({ list, listError, switchError }: Folder, unknownRepo: string | undefined): Notice[] {
  const notices: Notice[] = [];
  if (listError) notices.push(failure("The repos could not be listed", listError, "Try again"));
  if (switchError) notices.push(failure("The folder's switch was not changed", switchError));
  if (!list) return notices;

  if (list.driver_error) {
    const title = list.graphify_installed ? "The driver failed" : "The driver needs installing";
    notices.push(failure(title, list.driver_error, "Check again"));
  }
  if (!list.folder_known) {
    const text = "Open Graphify from the menu of a folder, project or session.";
    return [...notices, { tone: "info", icon: "folder", title: "No folder is open", text }];
  }
  if (!list.folder_enabled) {
    const text =
      "Switch on the folder in the top bar, then each repo that agents may query. Until then, no code is read.";
    notices.push({ tone: "info", icon: "power", title: "Graphify is off for this folder", text });
  }
  if (unknownRepo !== undefined && !list.driver_error) {
    const text = `This folder has no repo at “${unknownRepo}”. These are the ones that it has.`;
    notices.push({ tone: "warning", icon: "folder", title: "No such repo", text });
  }
  if (list.truncated) {
    const text = "The search for repos reached its limit. Add any other by its path, below the list.";
    notices.push({ tone: "warning", icon: "folder", title: "Some repos may not be listed", text });
  }
  return notices;
}

export function drawNotice(notice: Notice, onRetry?: () => void): HTMLElement {
  return el(
    "div",
    { class: "shell-notice", "data-tone": notice.tone, role: notice.tone === "danger" ? "alert" : "status" },
    icon(notice.icon),
    el("div", null, el("strong", null, notice.title), el("p", null, ...withCode(sentence(notice.text)))),
    notice.retry && el("button", { type: "button", class: "button", onclick: onRetry }, notice.retry),
  );
}
