// The breadcrumb: the way from the overview down to a view.

import type { Placed } from "../api/types.ts";
import type { Palette } from "./palette.ts";
import type { Destination, View } from "./view.ts";
import { fileName } from "./wording.ts";

export interface Crumb {
  label: string;
  to: Destination;
}

/** The last crumb is the view itself. */
export function trail(view: View, palette: Palette): Crumb[] {
  const top: Crumb = { label: "All communities", to: { level: "overview" } };
  const community = (id: string): Crumb => ({ label: palette.name(id) ?? "Community", to: { level: "community", id } });
  const downTo = (node: Placed): Crumb[] => [
    top,
    community(node.community),
    { label: fileName(node.path), to: { level: "file", id: node.file } },
    ...(node.id === node.file ? [] : [{ label: node.symbol, to: { level: "symbol", id: node.id } } as const]),
  ];
  switch (view.level) {
    case "overview":
      return [top];
    case "community":
      return [top, community(view.id)];
    case "file":
      return downTo(view.details.node);
    case "symbol":
      return downTo(view.reply.node);
    case "path":
      return [
        ...downTo(view.reply.source),
        { label: "Path", to: { level: "path", from: view.reply.source, to: view.to } },
      ];
    case "impact":
      return [top, { label: "Blast radius", to: { level: "impact" } }];
  }
}
