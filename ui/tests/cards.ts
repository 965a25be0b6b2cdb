// A small repo, and the parts of the list of repos by their roles.

import type { FrameLocator, Locator } from "@playwright/test";

export const APP = {
  "app.py": "from config import load\n\ndef main():\n    load()\n",
  "config.py": "def load():\n    parse()\n\ndef parse():\n    pass\n",
};

export const card = (frame: FrameLocator, name: string) => frame.getByRole("article", { name, exact: true });
export const button = (within: FrameLocator | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });
export const folderSwitch = (frame: FrameLocator) => frame.getByRole("switch", { name: "On for this folder" });
export const badge = (repo: Locator) => repo.locator(".shell-badge").first();
