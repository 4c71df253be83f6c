import type * as Plot from '@observablehq/plot';

/** A scale and its ticks. They are given as data, because Plot would leave some labels of a log scale out. */
export interface Axis {
  readonly scale: Plot.ScaleOptions & { domain: [number, number] };
  readonly ticks: number[];
  readonly text: (value: number) => string;
}

const BARE = { label: null, axis: null };

export function extent(values: readonly number[]): [number, number] {
  return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}

/** Those of some places, in their order, that lie at least `gap` from all that were taken before. */
export function spaced(places: readonly number[], gap: number): number[] {
  const taken: number[] = [];
  for (const place of places) if (taken.every((other) => Math.abs(other - place) >= gap)) taken.push(place);
  return taken;
}

/** `2.00 TB/s` is `2 TB/s` on an axis. */
const short =
  (format: Axis['text']): Axis['text'] =>
  (value) =>
    value === 0 ? '0' : format(value).replace(/[\d.]+/, (digits) => String(Number(digits)));

function multiples(step: number, low: number, high: number): number[] {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

export function linearAxis(low: number, high: number, format: Axis['text'], most = 4): Axis {
  const unit = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = unit * ([1, 2, 5].find((factor) => (high - low) / (factor * unit) < most) ?? 10);
  return { scale: { domain: [low, high], ...BARE }, ticks: multiples(step, low, high), text: short(format) };
}

export function logAxis(low: number, high: number, format: Axis['text'], most = 4): Axis {
  const [first, last] = [Math.ceil(Math.log10(low)), Math.floor(Math.log10(high))];
  const powers = (step: number, from: number): number[] => multiples(step, from, last).map((power) => 10 ** power);
  const fine = powers(1, first - 1).flatMap((power) => [power, 2 * power, 5 * power]);
  const ticks =
    last > first
      ? powers(Math.ceil((last - first + 1) / most), first)
      : fine.filter((tick) => tick >= low && tick <= high);
  return { scale: { type: 'log', domain: [low, high], ...BARE }, ticks, text: short(format) };
}

/** An axis through zero, or a logarithmic one where the values span so much that the small ones would vanish. */
export function valueAxis(values: readonly number[], format: Axis['text'], logFrom: number): Axis {
  const [low, high] = extent(values);
  if (low > 0 && high / low >= logFrom) return logAxis(low / 1.3, high * 1.3, format);
  return linearAxis(Math.min(0, low * 1.04), Math.max(0, high * 1.04) || Number(low === 0), format);
}
