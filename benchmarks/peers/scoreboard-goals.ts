// The targets that take more than the cold rows.
import { outcomesOf } from '../../src/results/model.js';
import { type Family, familyOf, isSortOfLowEntropy, isSortOfWords, MAIN_FAMILIES } from '../scoreboard/families.js';
import { furtherGoals, type Goal, worstRatio } from './goals.js';
import { CAP, capped, isIn, meanRatio, type Pair, typeOf } from './pairs.js';
import type { Part, SavedParts } from './parts.js';
import { type Columns, MAIN, scoreOf, slowdownsIn } from './scores.js';

/** Below this, the cost of a dispatch and of the timer decide a row. */
const LARGE_BYTES = 4 * 2 ** 20;

/** A line for a figure of some rows, if there are any. */
function goal(work: string, pairs: readonly Pair[], target: number, least: number, figure = meanRatio): Goal[] {
  const rows = pairs.length;
  return rows > 0 ? [{ work, value: figure(pairs), unit: '×', rows, allRows: rows, target, least }] : [];
}

function mainGoal(saved: SavedParts, part: Part, work: string, pairs: Pair[], target: number, least: number): Goal {
  const outcomes = saved[part] ? outcomesOf(saved[part].ours) : [];
  const allRows = outcomes.filter(({ meta }) => MAIN_FAMILIES.includes(familyOf(meta) as Family)).length;
  // A mean that lacks a family is not the figure that the target is about.
  const value = MAIN_FAMILIES.every((family) => pairs.some(isIn(family))) ? scoreOf(pairs, MAIN) : undefined;
  const rows = pairs.filter(isIn(...MAIN_FAMILIES)).length;
  return { work: `the ten main families, ${work}`, value, unit: '×', rows, allRows, target, least };
}

const ofInput =
  (...inputs: string[]) =>
  ({ ours }: Pair): boolean =>
    inputs.includes(String(ours.meta.input));

export function scoreboardGoals(saved: SavedParts, { untuned, cold, small }: Columns): Goal[] {
  const [all, page] = [[...untuned, ...cold, ...small], slowdownsIn(saved, 'page')];
  const sums = all.filter(isIn('scan', 'by key', 'segmented reduce'));
  const smallSorts = (items: number): Pair[] => small.filter(isIn('sort')).filter(({ ours }) => ours.items === items);
  const ofWords = smallSorts(2 ** 20).filter(({ ours }) => isSortOfWords(ours.meta));
  const presorted = untuned.filter(isIn('sort')).filter(ofInput('sorted', 'clustered'));
  const ofLowEntropy = page.filter(({ ours }) => isSortOfLowEntropy(ours.meta));
  const large = all.filter(({ ours }) => Math.max(ours.bytes_read, ours.bytes_written) >= LARGE_BYTES);
  const ofDoubles = sums.filter((pair) => typeOf(pair) === 'f64' && pair.ours.meta.algo !== 'device_run_length_encode');
  return [
    mainGoal(saved, 'untuned', `untuned, no row above ${CAP}`, capped(untuned), 1.25, 1.17),
    mainGoal(saved, 'cold', 'cold', cold, 1.2, 1.08),
    mainGoal(saved, 'small', `small, no row above ${CAP}`, capped(small), 1.1, 1),
    mainGoal(saved, 'page', "our time on a page's device over that on the full one", page, 1.1, 1.18),
    ...goal('the same, for sorts of low entropy', ofLowEntropy, 1.3, 1.7),
    ...goal('sums of f64 in scans, by key and by segment, worst row', ofDoubles, 0.75, 0.5, worstRatio),
    ...goal('reduce, cold', cold.filter(isIn('reduce')), 1, 0.96),
    ...goal('by key, at a tenth of the size', untuned.filter(isIn('by key')).filter(ofInput('smaller')), 1, 0.9),
    ...goal('segmented reduce, small', small.filter(isIn('segmented reduce')), 1.1, 0.9),
    ...goal('sort of 2^12 items', smallSorts(2 ** 12), 1.5, 1.1),
    ...goal('sort of 2^20 u32 pairs, back to back', ofWords, 1.1, 0.8),
    ...goal('sorts of sorted or clustered keys, worst row', presorted, 0.95, 0.8, worstRatio),
    ...goal('rows of 4 MiB or more, worst row', large, 0.45, 0.45, worstRatio),
    ...furtherGoals(cold),
  ];
}
