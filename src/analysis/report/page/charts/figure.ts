import * as Plot from '@observablehq/plot';
import { type Child, h, swatch } from '../dom.js';
import { whenNear } from '../later.js';

// What all charts share.

export const GRID = { stroke: 'var(--line)', strokeOpacity: 1 };
export const DASHED = { strokeDasharray: '4 3', strokeWidth: 1.25 };
const STYLE = { fontFamily: 'inherit', fontSize: '11px', display: 'block', maxWidth: 'none', overflow: 'visible' };
const GAP = 24;
const MOST_PANELS = 36;

/** A plot whose colours are given as they are, and whose labels at the left hang outside it unless it asks for room. */
export function plot(options: Plot.PlotOptions): ReturnType<typeof Plot.plot> {
  const margins = { marginTop: 6, marginBottom: 22, marginLeft: 0, marginRight: 0 };
  return Plot.plot({ style: STYLE, color: { type: 'identity' }, ...margins, ...options });
}

/** A dot for each point. A hollow one is larger and bolder, or its ring would be lost on a line or a bar. */
export function dots<T>(
  points: readonly T[],
  { r, ...position }: Pick<Plot.DotOptions, 'x' | 'y'> & { readonly r: number },
  colourOf: (point: T) => string,
  isHollow: (point: T) => boolean,
): Plot.Markish {
  const [solid, hollow] = [points.filter((point) => !isHollow(point)), points.filter(isHollow)];
  return [
    Plot.dot(solid, { ...position, r, stroke: colourOf, strokeWidth: 1.25, fill: colourOf }),
    Plot.dot(hollow, { ...position, r: Math.max(r, 3.2), stroke: colourOf, strokeWidth: 1.75, fill: 'var(--card)' }),
  ];
}

export function legendEntry(key: HTMLElement | string, label: string): HTMLElement {
  return h('span.entry', typeof key === 'string' ? swatch(key) : key, label);
}

export const hollowEntry = (): HTMLElement => legendEntry(h('span.swatch.hollow'), 'noisy, throttled or unverified');

export const VERDICT_COLOURS = {
  slower: 'var(--bad)',
  faster: 'var(--good)',
  same: 'var(--muted)',
  unsure: 'var(--unsure)',
  failed: 'var(--failed)',
  skipped: 'var(--unsure)',
  recovered: 'var(--series-6)',
};

export interface Caption {
  readonly title: string;
  readonly hint: string;
  readonly legend: readonly HTMLElement[];
}

export function captioned({ title, hint, legend }: Caption, ...content: Child[]): HTMLElement {
  const caption = h('figcaption', h('div', h('h3', title), h('p.hint', hint)), h('div.legend', ...legend));
  return h('figure', caption, ...content);
}

/** A panel whose chart is drawn when it comes near the screen, in room that is kept for it. */
export function panel(title: Child, height: number, draw: () => Element): HTMLElement {
  const slot = h('div.slot');
  slot.style.height = `${height}px`;
  return h(
    'div.panel',
    title && h('h4', title),
    whenNear(slot, () => slot.append(draw())),
  );
}

/** A grid of columns of at least `least` pixels, balanced so that the last line is not nearly empty. */
export function gridFor(
  panels: number,
  room: number,
  least: number,
): { grid: HTMLElement; columns: number; width: number } {
  const lines = Math.ceil(panels / Math.max(1, Math.floor(room / least)));
  const columns = Math.ceil(panels / lines) || 1;
  const [grid, width] = [h('div.panels'), (room - GAP * (columns - 1)) / columns];
  Object.assign(grid.style, { gridTemplateColumns: `repeat(${columns}, ${width}px)`, columnGap: `${GAP}px` });
  return { grid, columns, width };
}

/** A panel's size, and whether it is the one that labels its line. */
export interface Frame {
  readonly width: number;
  readonly height: number;
  readonly hasLabels: boolean;
}

export interface Multiples extends Caption {
  /** The least width of a panel. */
  readonly least: number;
  readonly panels: readonly string[];
  /** Pixels at the left of each line of panels, for the labels that they share. */
  readonly gutter: number;
  titleOf(name: string): string;
  heightAt(width: number): number;
  draw(name: string, frame: Frame): Element;
}

/** Small charts on common scales, under one title and legend. */
export function multiples(spec: Multiples, room: number): HTMLElement {
  const names = spec.panels.slice(0, MOST_PANELS);
  const { grid, columns, width } = gridFor(names.length, room - spec.gutter, spec.least);
  const height = spec.heightAt(width);
  const cell = (name: string, at: number): HTMLElement =>
    panel(spec.titleOf(name), height, () => spec.draw(name, { width, height, hasLabels: at % columns === 0 }));
  grid.append(...names.map(cell));
  grid.style.marginLeft = `${spec.gutter}px`;
  const left = spec.panels.length - names.length;
  return captioned(
    spec,
    grid,
    left > 0 && h('p.hint', `${left} more panels are left out. Narrow the filter to see them.`),
  );
}
