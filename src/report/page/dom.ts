type Child = Node | string | false | undefined;

/** An element, as `h('p.note', 'text')`. Strings become text nodes, never markup. */
export function h<K extends keyof HTMLElementTagNameMap>(
  selector: K | `${K}.${string}`,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag as K);
  if (classes.length > 0) element.classList.add(...classes);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** The page's own palette, which has a light and a dark form. */
export const seriesColour = (index: number): string => `var(--series-${index % 8})`;

export function swatch(colour: string): HTMLElement {
  const element = h('span.swatch');
  element.style.background = colour;
  return element;
}
