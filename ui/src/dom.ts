// Makes elements. Strings only ever become text, so nothing from a repo is parsed as HTML.

/** `false`, `null` and `undefined` are left out, so that a child can be conditional. */
export type Child = Node | string | number | false | null | undefined;

type Props<E> = Partial<Omit<E, "innerHTML" | "outerHTML" | "srcdoc" | "style">> & {
  class?: string;
  style?: string;
  [attribute: `${"aria" | "data"}-${string}`]: string | number | boolean | undefined;
};

/** `class`, `style`, `aria-*` and `data-*` are set as attributes, and the rest, such as `onclick`, as properties. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  props?: Props<HTMLElementTagNameMap[Tag]> | null,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value === undefined) continue;
    if (/^(class|style|role|aria-.*|data-.*)$/.test(name)) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  fill(element, ...children);
  return element;
}

/** Replaces an element's children. */
export function fill(element: Element, ...children: Child[]): void {
  const present = children.filter((child) => child !== false && child !== null && child !== undefined);
  element.replaceChildren(...present.map((child) => (typeof child === "number" ? String(child) : child)));
}

/** A click handler that ignores the second click of two, which would land on whatever the first one put there. */
export function onFirstClick(act: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail < 2) act();
  };
}
