// The form that switches on a directory which the search for repos did not find.

import { el, fill } from "../dom.ts";
import type { Folder } from "./folder.ts";
import { drawNotice, failure } from "./notices.ts";

export function addRepoForm(folder: Folder): HTMLElement {
  const problem = el("div");
  const path = el("input", {
    type: "text",
    required: true,
    spellcheck: false,
    placeholder: "A path in this folder, such as vendor/library",
    "aria-label": "Path of another repo",
    oninput: () => fill(problem),
  });
  const onsubmit = async (event: SubmitEvent) => {
    event.preventDefault();
    const reason = await folder.addRepo(path.value);
    if (!reason) path.value = "";
    fill(problem, reason && drawNotice(failure("That repo was not added", reason)));
  };
  return el(
    "form",
    { class: "shell-add", onsubmit },
    path,
    el("button", { class: "button" }, "Add and switch on"),
    problem,
  );
}
