// Gives each community a colour of its own, and remembers its name, until the graph is built again.

import type { Id, Slice } from "../api/types.ts";
import { communityName } from "./short-names.ts";

/** Successive hues this far apart never repeat, and the first few, which go to the largest communities, differ most. */
const GOLDEN_ANGLE = 137.508;
const FIRST_HUE = 262;
/** Hues come close again after 5, 8 and 13 steps. None is a multiple of three, so lightness tells those apart. */
const LIGHTNESS = { light: [0.53, 0.62, 0.69], dark: [0.66, 0.75, 0.85] };

function colourAt(rank: number): string {
  const steps = LIGHTNESS[document.documentElement.dataset.theme === "dark" ? "dark" : "light"];
  return `oklch(${steps[rank % steps.length]} 0.15 ${(FIRST_HUE + rank * GOLDEN_ANGLE) % 360})`;
}

export class Palette {
  readonly #ranks = new Map<Id, number>();
  readonly #names = new Map<Id, string>();

  colour(community: Id): string {
    const rank = this.#ranks.get(community) ?? this.#ranks.size;
    this.#ranks.set(community, rank);
    return colourAt(rank);
  }

  /** For the repo at this place in the folder's list. */
  repoColour(index: number): string {
    return colourAt(index);
  }

  name(community: Id): string | undefined {
    return this.#names.get(community);
  }

  /** Takes the names, and the order of the colours, from the overview. */
  learn({ nodes }: Slice): void {
    for (const node of nodes) {
      this.#names.set(node.id, communityName(nodes, node));
      this.colour(node.id);
    }
  }

  /** Names a community that the overview left out. */
  suggest(community: Id, name: string | null): void {
    if (name && !this.#names.has(community)) this.#names.set(community, name);
  }

  forget(): void {
    this.#ranks.clear();
    this.#names.clear();
  }

  /** The value of a variable in theme.css. */
  theme(name: "bg" | "text" | "muted" | "accent" | "danger" | "warning" | "amber" | "font"): string {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  }
}
