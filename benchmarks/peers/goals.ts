import type { Result } from '../../src/results/model.js';
import { isReduce, isScan, isSelect, isSmallFill, isSort, isStreaming, meanRatio, type Pair } from './pairs.js';

/** A figure that the project holds itself to. `value` is absent if none of its rows ran. */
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

const worstRatio = (pairs: readonly Pair[]): number => Math.min(...pairs.map(({ ratio }) => ratio));

export function goalsOf(ours: Result, cub: readonly Pair[], luma: readonly Pair[]): Goal[] {
  const over = (pairs: readonly Pair[], figure = meanRatio): Pick<Goal, 'value' | 'unit' | 'rows'> => ({
    value: pairs.length > 0 ? figure(pairs) : undefined,
    unit: '×',
    rows: pairs.length,
  });
  const select = cub.filter(isSelect);
  const streaming = cub.filter((pair) => isStreaming(pair) && !isSmallFill(pair));
  const huge = ours.specializations.find(({ id, verified }) => id === HUGE && verified);
  return [
    { work: 'sort against CUB, geometric mean', ...over(cub.filter(isSort)), allRows: 22, target: 1.15, least: 0.9 },
    { work: 'scan against CUB, geometric mean', ...over(cub.filter(isScan)), allRows: 18, target: 1.25, least: 1.05 },
    { work: 'reduce against CUB, geometric mean', ...over(cub.filter(isReduce)), allRows: 12, target: 1, least: 0.95 },
    { work: 'select against CUB, geometric mean', ...over(select), allRows: 416, target: 1.15, least: 1 },
    { work: 'select against CUB, worst row', ...over(select, worstRatio), allRows: 416, target: 0.95, least: 0.75 },
    {
      work: 'fill from 256 MiB and predicate_iterator against CUB, geometric mean',
      ...over(streaming),
      allRows: 121,
      target: 1,
      least: 0.95,
    },
    { work: 'select by flag against luma.gl, geometric mean', ...over(luma), allRows: 4, target: 6, least: 4.5 },
    {
      work: 'select of the 1 KiB struct by flag at 50%, share of the copy ceiling',
      value: huge?.percent_of_copy,
      unit: '%',
      rows: huge ? 1 : 0,
      allRows: 1,
      target: 85,
      least: 65,
    },
  ];
}
