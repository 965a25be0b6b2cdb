// Gives each community a colour of its own, and remembers its name, for as long as the explorer is open.

import type { Id } from "../api/types.ts";

/** Successive hues this far apart never repeat, and the first few, which go to the largest communities, differ most. */
const GOLDEN_ANGLE = 137.508;
const FIRST_HUE = 262;
/** Hues come close again after 5, 8 and 13 steps. None is a multiple of three, so lightness tells those apart. */
const LIGHTNESS = { light: [0.53, 0.64, 0.73], dark: [0.66, 0.75, 0.85] };

export class Palette {
  readonly #colours = new Map<Id, string>();
  readonly #names = new Map<Id, string>();
  readonly #pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

  colour(community: Id): string {
    const known = this.#colours.get(community);
    if (known) return known;
    const index = this.#colours.size;
    const steps = LIGHTNESS[document.documentElement.dataset.theme === "dark" ? "dark" : "light"];
    const colour = this.resolve(`oklch(${steps[index % steps.length]} 0.15 ${FIRST_HUE + index * GOLDEN_ANGLE})`);
    this.#colours.set(community, colour);
    return colour;
  }

  name(community: Id): string | undefined {
    return this.#names.get(community);
  }

  learn(community: Id, name: string): void {
    this.#names.set(community, name);
    this.colour(community);
  }

  /** Forgets the colours, which depend on the theme, and hands them out again in the same order. */
  retheme(): void {
    const communities = [...this.#colours.keys()];
    this.#colours.clear();
    for (const community of communities) this.colour(community);
  }

  /** The value of a variable in theme.css. */
  theme(name: "bg" | "text" | "muted" | "accent" | "danger" | "font"): string {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  }

  /** Any CSS colour as `rgb()`, since sigma reads neither `oklch()` nor `color-mix()`. */
  resolve(colour: string): string {
    if (!this.#pixel) return colour;
    this.#pixel.fillStyle = colour;
    this.#pixel.fillRect(0, 0, 1, 1);
    return `rgb(${this.#pixel.getImageData(0, 0, 1, 1).data.slice(0, 3).join(",")})`;
  }
}
