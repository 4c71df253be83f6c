export type Child = Node | string | false | undefined;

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

/** Whether the styles for a phone apply. */
export const isNarrow = (): boolean => matchMedia('(max-width: 700px)').matches;

const PALETTE_SIZE = 8;
const GOLDEN_ANGLE = 137.508;

/** The page's palette, which has a light and a dark form. Beyond it, hues step by an angle that never comes round. */
export function seriesColour(index: number): string {
  if (index < PALETTE_SIZE) return `var(--series-${index})`;
  return `oklch(var(--lightness-${index % 2}) 0.15 ${((index - PALETTE_SIZE) * GOLDEN_ANGLE + 25) % 360})`;
}

export function swatch(colour: string): HTMLElement {
  const element = h('span.swatch');
  element.style.background = colour;
  return element;
}

export function button(
  selector: 'button' | `button.${string}`,
  onclick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  return Object.assign(h(selector, ...children), { onclick });
}

export function definitions(entries: readonly (readonly [Child, Child])[]): HTMLElement {
  return h('dl', ...entries.map(([name, value]) => h('div', h('dt', name), h('dd', value))));
}

/** Text on a bar that is filled to a share of its width. */
export function meter(percent: number, ...children: Child[]): HTMLElement {
  const element = h('span.meter', ...children);
  element.style.setProperty('--share', `${Math.min(percent, 100)}%`);
  return element;
}
