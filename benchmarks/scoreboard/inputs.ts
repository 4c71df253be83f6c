// The inputs that the scoreboard gives the built-in benchmarks besides their own.
import type { Benchmark, Meta, State } from 'primbench';
import { type BuiltIn, type Point, withSize } from './built-ins.js';
import { isSortOfLowEntropy } from './families.js';
import { sampleOf } from './sample.js';

const SMALL_ITEMS = [2 ** 12, 2 ** 16, 2 ** 20];

/** No table was tuned on these. A row gets each one that it has the axis for. */
const OTHER_VALUES: readonly (readonly [name: string, axis: string, value: unknown])[] = [
  ['none_kept', 'probability', 0],
  ['all_kept', 'probability', 1],
  ['clustered', 'input_order', 'clustered'],
  ['sorted', 'input_order', 'sorted'],
  ['low_entropy', 'entropy', 34],
  ['other_lengths', 'max_segment_length', 70],
  ['other_lengths', 'keys_max_length', 70],
  ['other_lengths', 'segment_count', 3000],
];
const OTHER_SIZES = { smaller: 0.09, larger: 3.1 };

interface Variation {
  readonly axes?: Point;
  /** cub-bench understands the keys `size` and `size_factor`. */
  readonly meta?: { readonly input?: string; readonly size?: number; readonly size_factor?: number };
}

function vary({ make, defaultSize }: BuiltIn, { axes, meta = {} }: Variation = {}): Benchmark {
  const benchmark = make(axes);
  function sized(state: State): State {
    const usual = state.sizeIsExplicit ? state.size : defaultSize;
    return withSize(state, meta.size ?? Math.floor(usual * (meta.size_factor ?? 1)));
  }
  return {
    ...benchmark,
    meta: (): Meta => ({ ...benchmark.meta(), ...meta }),
    run: (state) => benchmark.run(sized(state)),
  };
}

export function usualInputs(rows: readonly BuiltIn[]): Benchmark[] {
  const always = rows.filter(({ make }) => isSortOfLowEntropy(make().meta()));
  return [...new Set([...sampleOf(rows), ...always])].map((row) => vary(row));
}

/** More bins, segments or results than items, or items of a kibibyte, make no small job. Rows must divide the items. */
function isSmall({ point, width }: BuiltIn): boolean {
  const parts = Number(point.segment_length ?? point.bins ?? point.segment_count ?? point.k);
  return width <= 16 && !(parts > Math.min(...SMALL_ITEMS)) && Math.log2(Number(point.row_length ?? 1)) % 1 === 0;
}

/** The axes by which a row has that many items, where the size alone does not decide. */
function axesFor({ point }: BuiltIn, items: number): Point {
  if ('elements' in point) return { elements: items };
  if ('needles_percent' in point) return { needles_percent: 100 };
  if ('segment_length' in point) return { segment_count: Math.ceil(items / Number(point.segment_length)) };
  return 'rows' in point ? { rows: Math.ceil(items / Number(point.row_length)) } : {};
}

export function smallInputs(rows: readonly BuiltIn[]): Benchmark[] {
  return sampleOf(rows.filter(isSmall)).flatMap((row) =>
    SMALL_ITEMS.map((items) => vary(row, { axes: axesFor(row, items), meta: { size: items * row.itemBytes } })),
  );
}

/** The axes that stand for a size, times `factor`. */
function scaledAxes({ point }: BuiltIn, factor: number): Point {
  const axis = 'segment_length' in point ? 'segment_count' : ['elements', 'rows'].find((name) => name in point);
  return axis ? { [axis]: Math.max(1, Math.floor(Number(point[axis]) * factor)) } : {};
}

export function untunedInputs(rows: readonly BuiltIn[]): Benchmark[] {
  // Equal items have no order to change.
  return sampleOf(rows.filter(({ point }) => point.entropy !== 0)).flatMap((row) => [
    ...Object.entries(OTHER_SIZES).map(([input, factor]) =>
      vary(row, { axes: scaledAxes(row, factor), meta: { input, size_factor: factor } }),
    ),
    ...OTHER_VALUES.filter(([, axis]) => axis in row.point).map(([input, axis, value]) =>
      vary(row, { axes: { [axis]: value }, meta: { input } }),
    ),
  ]);
}
