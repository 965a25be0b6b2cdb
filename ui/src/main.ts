// Starts the page with the parameters that the host passes on: `theme` and `repo`.

import "./theme.css";
import { mountShell } from "./shell/index.ts";
import { followTheme } from "./shell/theme.ts";

const options = new URLSearchParams(location.search);
followTheme(options.get("theme"));
mountShell(document.body, options.get("repo") || undefined);
