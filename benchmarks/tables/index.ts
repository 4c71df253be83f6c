// A group for each entry of the library's tables. `primbench tune` climbs from the entry, and write.js saves the winners.
import { type Benchmark, ct, definePlugin, matrix, MiB, type Params, type Tuning } from 'primbench';
import { MEDIUM } from '../../primitives/src/tuning/config.js';
import { groupBy } from '../../src/base/group-by.js';
import { readRanges } from '../../src/host/tune/ranges.js';
import { type BuiltIn, builtIns, withSize } from '../scoreboard/built-ins.js';
import { type Axes, PLACES, type TableName, TABLES } from './keys.js';

/** Neither is a size of the scoreboard. */
const MEDIUM_SIZES = [7 * MiB, 15 * MiB];

/** A built-in row at one size. */
interface Sample {
  readonly row: BuiltIn;
  readonly size: number;
}

/** The benchmark's own space, with the labels and the values that the entry has. */
function tuningFrom(start: Params, tuning: Tuning): Tuning {
  const own = readRanges(tuning.ranges, 'a built-in benchmark');
  const ranges = Object.entries(start).flatMap(([label, value]) =>
    own[label] ? [[label, [...own[label], value]] as const] : [],
  );
  const tuned = Object.fromEntries(ranges.map(([label]) => [label, start[label] as number]));
  return { ...tuning, ranges: Object.fromEntries(ranges), start: tuned };
}

function benchmarkOf(table: TableName, entry: string, { row, size }: Sample, sample: number): Benchmark {
  const benchmark = row.make();
  const start = TABLES[table][entry] ?? TABLES[table][entry.slice(MEDIUM.length)];
  return {
    ...benchmark,
    meta: () => ({ algo: table, entry, sample }),
    tuning: tuningFrom(start as Params, benchmark.tuning as Tuning),
    run: (state) => benchmark.run(withSize(state, state.sizeIsExplicit ? state.size : size)),
  };
}

/** Rows of one kernel, so that a variant compiles once. */
function ofFirstKernel(rows: readonly BuiltIn[]): BuiltIn[] {
  const kernelOf = ({ point }: BuiltIn): string =>
    JSON.stringify(Object.values(point).map((value) => (value as { name?: string }).name ?? (value === true || null)));
  return [...groupBy(rows, kernelOf).values()][0] ?? [];
}

export default definePlugin({
  name: 'tables',
  async register(executor) {
    function queue(table: TableName, entry: string, samples: readonly Sample[]): void {
      const points = matrix({ entry: ct([entry]), sample: [...samples.keys()] });
      executor.queueEach(points, ({ sample }) => benchmarkOf(table, entry, samples[sample] as Sample, sample));
    }
    const placed = (await builtIns()).flatMap((row) => {
      const place = PLACES[row.make().meta().algo]?.(row.point as unknown as Axes);
      return place && TABLES[place.table][place.key] ? [{ ...place, row }] : [];
    });
    for (const members of groupBy(placed, ({ table, key }) => `${table} ${key}`).values()) {
      const { table, key, hasSizes } = members[0] as (typeof placed)[number];
      const rows = ofFirstKernel(members.map(({ row }) => row));
      const large = rows.map((row) => ({ row, size: row.defaultSize }));
      const medium = MEDIUM_SIZES.map((size, at) => ({ row: rows[at % rows.length] as BuiltIn, size }));
      queue(table, key, large);
      if (hasSizes) queue(table, MEDIUM + key, medium);
    }
  },
});
