import type { PageHistory } from '../data.js';
import { type Axis, extent, spaced } from './scales.js';

/** Room for half of the newest commit's name. */
export const RIGHT_MARGIN = 16;

/** The commits, evenly spaced. Those that stepped are named first, lest a neighbour's name seem to be theirs. */
export function commitAxis({ commits }: PageHistory, width: number, stepped: readonly number[]): Axis {
  const room = 6.5 * extent(commits.map(({ label }) => label.length))[1] + 10;
  const gap = (room * commits.length) / width;
  const named = spaced(stepped, gap);
  const isClear = (at: number): boolean => named.every((other) => Math.abs(other - at) >= 1.5 * gap);
  const others = [...commits.keys()].filter((at) => at + 0.5 >= gap / 2 && at + 0.5 <= commits.length - gap / 2);
  return {
    scale: { domain: [-0.5, commits.length - 0.5], inset: 4, label: null, axis: null },
    ticks: [...named, ...spaced(others.filter(isClear), 2 * gap)].filter((at, index, all) => all.indexOf(at) === index),
    text: (at) => commits[at]?.label ?? '',
  };
}

export function commitText({ commits }: PageHistory, at: number): string {
  const { label, date = '', subject } = commits[at] ?? {};
  return [`${label}, ${date.slice(0, 10)}`, ...(subject ? [subject] : [])].join('\n');
}
