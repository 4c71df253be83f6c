import type { Result, Row } from '../../results/model.js';
import type { Pair } from './pair.js';
import { type Change, changesOf } from './statistics.js';
import { judge } from './verdict.js';

/** The outcome of a sweep over ways to do the same work. Both lists are fastest first. */
export interface Ranking {
  readonly fastest: Row;
  /** Those that it cannot be told from. */
  readonly close: readonly Row[];
  readonly beaten: readonly [Row, ...Row[]];
}

const agree = (rows: readonly Row[], keyOf: (row: Row) => unknown): boolean =>
  new Set(rows.map((row) => JSON.stringify(keyOf(row)))).size === 1;

/** Whether the rows are one benchmark that does the same work in different ways, and is timed and checked alike. */
function areRivals(rows: readonly Row[]): boolean {
  const isAlike =
    agree(rows, ({ plugin, meta }) => [plugin, meta.algo, meta.subalgo]) &&
    agree(rows, (row) => [row.size, row.items, row.bytes_read, row.bytes_written, row.flops]) &&
    agree(rows, (row) => [row.verified, row.timer, row.stream]);
  if (!isAlike || rows.some((row) => row.throttled || row.timer === 'none')) return false;
  const kernelsOf = (row: Row): unknown => row.shaders?.map(({ shader }) => shader);
  // Where no work is declared, other kernels on as much memory are the only sign that it is the same.
  if (rows.every((row) => row.uncounted && row.bytes_read + row.bytes_written === 0 && !row.flops))
    return !agree(rows, kernelsOf) && agree(rows, (row) => row.memory_bytes);
  // Rows with the same kernels and commands differ in their input.
  return rows.every((row) => !row.shaders?.length) || !agree(rows, (row) => [kernelsOf(row), row.commands_hash]);
}

/** Nothing, unless the rows are rivals and the fastest is significantly faster than another. */
export function rankingOf({ context, specializations }: Result, thresholdPercent: number): Ranking | undefined {
  const [fastest, ...others] = specializations.toSorted((a, b) => b.items_per_second - a.items_per_second);
  if (!fastest || others.length === 0 || context.shard.count > 1 || !areRivals(specializations)) return undefined;
  const pairs = others.map((other): Pair => ({ base: [other], next: [fastest] }));
  const changes = changesOf(pairs);
  const [first, ...rest] = pairs
    .filter((pair, at) => judge(pair, changes[at] as Change, thresholdPercent).row.verdict === 'faster')
    .map(({ base }) => base[0]);
  return (
    first && { fastest, beaten: [first, ...rest], close: others.filter((row) => row !== first && !rest.includes(row)) }
  );
}
