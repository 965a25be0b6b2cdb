// Starts the page with the parameters that the host passes on: `theme` and `repo`.

import "./theme.css";
import { readAddress } from "./address.ts";
import { mountShell } from "./shell/index.ts";
import { followTheme } from "./shell/theme.ts";

const options = new URLSearchParams(location.search);
followTheme(options.get("theme"));
// The hash is where the user was before a reload, so it outranks the repo that the page was opened for.
mountShell(document.body, { repo: options.get("repo") ?? undefined, ...readAddress() });
