// Starts the page in the theme that the host asks for, or else the system's.

import "./theme.css";

const options = new URLSearchParams(location.search);
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme(): void {
  const asked = options.get("theme");
  const dark = asked === "dark" || (asked !== "light" && systemIsDark.matches);
  document.documentElement.dataset.theme = dark ? "dark" : "light";
}

applyTheme();
systemIsDark.addEventListener("change", applyTheme);
