import * as Plot from '@observablehq/plot';
import { extent } from './scales.js';

const CHARACTER_WIDTH = 6.3;
const LINE_HEIGHT = 12;

/** Breaks a label after punctuation where it can. It is never cut: two names may differ only at their end. */
function wrapped(label: string, most: number): string[] {
  const lines: string[] = [];
  let rest = [...label];
  while (rest.length > most) {
    const after = rest.slice(0, most).findLastIndex((character) => /[\s,<_/]/.test(character)) + 1;
    const end = after > most / 3 ? after : most;
    lines.push(rest.slice(0, end).join(''));
    rest = rest.slice(end);
  }
  return [...lines, rest.join('')];
}

export interface Lanes {
  /** Pixels that the labels take. */
  readonly gutter: number;
  /** The height of the plot, with its margins. */
  readonly height: number;
  readonly scale: Plot.ScaleOptions;
  middleOf(label: string): number;
  labels(): Plot.Markish;
}

/** A horizontal lane for each label, at least `least` pixels high, on a scale of pixels. */
export function lanesOf(labels: readonly string[], least: number, mostGutter: number): Lanes {
  let total = 0;
  const lanes = labels.map((label) => {
    const lines = wrapped(label, Math.max(8, Math.floor((mostGutter - 10) / CHARACTER_WIDTH)));
    const height = Math.max(least, lines.length * LINE_HEIGHT + 7);
    total += height;
    return { label, lines, middle: total - height / 2 };
  });
  const middles = new Map(lanes.map(({ label, middle }) => [label, middle]));
  const text = lanes.map(({ lines }) => lines.join('\n'));
  return {
    gutter: 10 + CHARACTER_WIDTH * extent(lanes.flatMap(({ lines }) => lines.map(({ length }) => length)))[1],
    height: total + 28,
    scale: { domain: [total, 0], label: null, axis: null },
    middleOf: (label) => middles.get(label) ?? 0,
    labels: () => Plot.axisY([...middles.values()], { text, tickSize: 0, lineHeight: 1.1, fill: 'var(--text)' }),
  };
}
