// Chooses between light and dark. The frame has no storage, so a choice made on the page lasts until it is reloaded.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let chosen: string | null = null;

function isDark(): boolean {
  return chosen === "dark" || (chosen !== "light" && systemIsDark.matches);
}

function apply(): void {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
}

/** Uses the theme that the host asked for, or else follows the system's. */
export function followTheme(asked: string | null): void {
  chosen = asked;
  systemIsDark.addEventListener("change", apply);
  apply();
}

export function toggleTheme(): void {
  chosen = isDark() ? "light" : "dark";
  apply();
}
