import type { Result } from '../../src/results/model.js';
import { CAP, capped, isIn, isOf, isSmallFill, meanRatio, type Pair } from './pairs.js';

/** A figure that the project holds itself to. `value` is absent if none of its rows ran. Less is better if `least` is above `target`. */
export interface Goal {
  readonly work: string;
  readonly value?: number;
  readonly unit: '×' | '%';
  readonly target: number;
  readonly least: number;
  readonly rows: number;
  readonly allRows: number;
}

const HUGE = 'device_select/data_type: huge<1024,f32,f32>, flag_type: u8, probability: 0.50, subalgo: flag';

const u32Sort =
  (valueType: string) =>
  (pair: Pair): boolean =>
    pair.ours.id === `device_radix_sort/entropy: 100, key_type: u32, value_type: ${valueType}`;

/** The rows of `tuned-types-only`. CUB is so slow on the 1 KiB struct that its rows would carry a mean of all. */
function isUsualSelect(pair: Pair): boolean {
  const { data_type, key_type, value_type = 'i8' } = pair.ours.meta;
  return isIn('select')(pair) && /^(i\d+|f\d+|half) i\d+$/.test(`${data_type ?? key_type} ${value_type}`);
}

/** Each with all its rows, its target and its least figure. */
const FAMILIES: readonly (readonly [string, (pair: Pair) => boolean, number, number, number])[] = [
  ['partition', isIn('partition'), 80, 1.25, 1.05],
  ['by key', isIn('by key'), 142, 1.25, 1],
  ['histogram', isIn('histogram'), 173, 1.1, 0.95],
  ['segmented reduce', isIn('segmented reduce'), 53, 1, 0.95],
  ['sort of u32 keys', u32Sort('empty'), 1, 1.1, 0.95],
  ['sort of u32 pairs', u32Sort('u32'), 1, 1.05, 0.85],
  ['sort', isIn('sort'), 22, 1.15, 0.9],
  ['scan', isIn('scan'), 18, 1.25, 1.05],
  ['reduce', isIn('reduce'), 12, 1, 0.95],
  ['select of signed and float types', isUsualSelect, 416, 1.35, 1.31],
];

export const worstRatio = (pairs: readonly Pair[]): number => Math.min(...pairs.map(({ ratio }) => ratio));

const bounds =
  (sorted: boolean) =>
  (pair: Pair): boolean =>
    isIn('bounds')(pair) && pair.ours.meta.sorted_needles === sorted;

/** The same for the families beyond the main ones. Their rows are capped. */
const FURTHER: typeof FAMILIES = [
  ['bounds of random needles against Thrust', bounds(false), 15, 1.3, 1],
  ['bounds of sorted needles against Thrust', bounds(true), 15, 1.3, 1],
  ['adjacent difference against CUB', isIn('adjacent difference'), 24, 1.05, 0.9],
  ['merge against CUB', isIn('merge'), 23, 1.05, 0.9],
  ['merge sort against CUB', isIn('merge sort'), 22, 1.1, 0.85],
  ['segmented sort against CUB', isIn('segmented sort'), 46, 1.3, 1],
  ['top-k against CUB', isIn('top-k'), 24, 1, 0.7],
  ['top-k of rows against PyTorch', isIn('top-k of rows'), 14, 2, 1.3],
];

/** A result without a family's rows gets no line for it. */
export function furtherGoals(pairs: readonly Pair[]): Goal[] {
  const lineOf = (work: string, own: Pair[], allRows: number, target: number, least: number): Goal[] =>
    own.length > 0 ? [{ work, value: meanRatio(own), unit: '×', rows: own.length, allRows, target, least }] : [];
  return [
    ...lineOf(
      'gather and scatter against Thrust, geometric mean',
      pairs.filter(isIn('gather and scatter')),
      32,
      1,
      0.95,
    ),
    ...FURTHER.flatMap(([name, isOwn, ...figures]) =>
      lineOf(`${name}, no row above ${CAP}`, capped(pairs.filter(isOwn)), ...figures),
    ),
  ];
}

export function goalsOf(ours: Result, cub: readonly Pair[], luma: readonly Pair[]): Goal[] {
  const over = (pairs: readonly Pair[], figure = meanRatio): Pick<Goal, 'value' | 'unit' | 'rows'> => ({
    value: pairs.length > 0 ? figure(pairs) : undefined,
    unit: '×',
    rows: pairs.length,
  });
  const select = cub.filter(isIn('select'));
  const streaming = cub.filter((pair) => isIn('fill', 'transform')(pair) && !isSmallFill(pair));
  const huge = ours.specializations.find(({ id, verified }) => id === HUGE && verified);
  return [
    {
      work: 'sort of pairs against luma.gl',
      ...over(luma.filter(isOf('sort_pairs'))),
      allRows: 1,
      target: 4,
      least: 4,
    },
    ...FAMILIES.map(([name, isOwn, allRows, target, least]) => {
      const work = `${name} against CUB${allRows > 1 ? ', geometric mean' : ''}`;
      return { work, ...over(cub.filter(isOwn)), allRows, target, least };
    }),
    { work: 'select against CUB, worst row', ...over(select, worstRatio), allRows: 512, target: 0.95, least: 0.75 },
    {
      work: 'fill from 256 MiB and predicate_iterator against CUB, geometric mean',
      ...over(streaming),
      allRows: 121,
      target: 1,
      least: 0.95,
    },
    {
      work: 'select by flag against luma.gl, geometric mean',
      ...over(luma.filter(isOf('compaction'))),
      allRows: 4,
      target: 6,
      least: 4.5,
    },
    {
      work: 'select of the 1 KiB struct by flag at 50%, share of the copy ceiling',
      value: huge?.percent_of_copy,
      unit: '%',
      rows: huge ? 1 : 0,
      allRows: 1,
      target: 85,
      least: 65,
    },
    ...furtherGoals(cub),
  ];
}
