// All the communities.

import { TOP } from "../breadcrumb.ts";
import { OVERVIEW } from "../destination.ts";
import { header } from "../rows.ts";
import { contents } from "./contents.ts";
import { overviewScene } from "./slice-scene.ts";
import type { Loader } from "./view.ts";

export const overview: Loader = async (_to, context) => {
  const reply = await context.overview();
  return {
    at: OVERVIEW,
    reply,
    notices: reply.notices,
    trail: () => [TOP],
    panel: (controls) => [
      header("Overview", "Communities", "Files that work together. Open one to see its files, then their symbols."),
      contents(controls, "Communities", reply),
    ],
    scene: (room) => overviewScene(reply, context.palette, room),
  };
};
