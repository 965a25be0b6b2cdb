// Line icons on a grid of 24, drawn in the colour of the text around them.

const PATHS = {
  graph:
    "M9 6a3 3 0 1 0-6 0a3 3 0 0 0 6 0M21 9a2.5 2.5 0 1 0-5 0a2.5 2.5 0 0 0 5 0M14 18.5a3 3 0 1 0-6 0a3 3 0 0 0 6 0M9 6.7l7 1.7M7.2 9l2.7 6.5M16.8 11.2l-3.8 4.8",
  back: "M15 6l-6 6l6 6",
  forward: "M5 12h14M13 6l6 6l-6 6",
  theme: "M20.5 14A8.7 8.7 0 1 1 10 3.5a7.5 7.5 0 0 0 10.5 10.5z",
  folder: "M3 6h6l2 2.5h10V19H3z",
  power: "M12 3v8M7 6.5a8 8 0 1 0 10 0",
  alert: "M12 4L2.5 20h19zM12 10v4.5M12 17.2v.1",
};

export type Icon = keyof typeof PATHS;

const SVG = "http://www.w3.org/2000/svg";

export function icon(name: Icon): SVGElement {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "shell-icon");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}
