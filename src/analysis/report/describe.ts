import {
  type Context,
  deviceText,
  type Outcome,
  outcomesOf,
  type Result,
  type Row,
  runtimeName,
} from '../../results/model.js';
import { isInFull, namedEntries, valueText } from '../../results/names.js';
import { outdatedText } from '../compare/age.js';
import { formatByteRate, formatCounter, formatDuration, formatFlopRate, formatPercent, formatSize } from './numbers.js';
import { compareLists } from './order.js';
import { count } from './text.js';

// What every report says about a run, in the same words.

export const SOFTWARE_CAVEAT = "This is a software adapter: the figures are a CPU's, not a GPU's.";

/** The axes of a row, as its name shows them. */
export function axesOf(outcome: Outcome): [key: string, value: string][] {
  const inFull = isInFull(outcome);
  return namedEntries(outcome.meta).map(([key, value]) => [key, valueText(value, inFull)]);
}

/** All rows by algorithm and `subalgo`, with numeric axes in numeric order. */
export function inReadingOrder(result: Result): Outcome[] {
  const keyOf = (outcome: Outcome): string[] => {
    const axes = axesOf(outcome).filter(([key]) => key !== 'cfg');
    return [outcome.meta.algo, valueText(outcome.meta.subalgo ?? ''), ...axes.flat()];
  };
  return outcomesOf(result)
    .map((outcome) => ({ outcome, key: keyOf(outcome) }))
    .sort((a, b) => compareLists(a.key, b.key))
    .map(({ outcome }) => outcome);
}

/** The reasons to read a row's figures with care. */
export function marksOf(
  row: Pick<
    Row,
    'verified' | 'noise_timeout' | 'timer' | 'gpu_clock' | 'throttled' | 'host_only' | 'rounding' | 'bytes_estimated'
  >,
): string[] {
  if (row.timer === 'none') return ['dry'];
  return [
    ...(row.verified ? [] : ['unverified']),
    ...(row.noise_timeout ? ['noisy'] : []),
    ...(row.throttled ? ['throttled'] : []),
    ...((row.gpu_clock?.percent_of_top ?? 100) < 95 ? ['low clock'] : []),
    ...(row.host_only ? ['host only'] : row.timer === 'wall_clock' ? ['wall clock'] : []),
    ...(row.rounding ? ['rounded'] : []),
    ...(row.bytes_estimated ? ['estimated bytes'] : []),
  ];
}

/** A row's figures in the benchmark's own units. */
export function ownFiguresOf({ flops_per_second, percent_of_roofline, counters = {} }: Row): string[] {
  return [
    ...(flops_per_second ? [formatFlopRate(flops_per_second)] : []),
    ...(percent_of_roofline ? [`${formatPercent(percent_of_roofline)} of the roofline`] : []),
    ...Object.entries(counters).map(([name, counter]) => `${name} ${formatCounter(counter)}`),
  ];
}

/** Whether the GPU was held back: by the driver's word, or else by how often its clock fell. */
export function disturbanceOf(rows: readonly Row[]): string[] {
  const throttled = rows.flatMap((row) => (row.throttled ? [row.throttled] : []));
  if (throttled.length > 0) {
    return [
      `The GPU was throttled (${[...new Set(throttled.flat())].join(', ')}) during ${count(throttled.length, 'row')}, ` +
        'whose times may be too long. "run --retry-throttled SECS" waits for that to pass.',
    ];
  }
  // An undisturbed GPU needs about one repeat in thirty rows. A few rows prove nothing: each may follow a long compile.
  const repeats = rows.reduce((sum, row) => sum + (row.gpu_clock?.repeated_batches ?? 0), 0);
  if (rows.length < 20 || repeats <= rows.length / 2) return [];
  return [
    `The GPU's clock kept falling: ${repeats} batches in ${rows.length} rows had to be repeated. ` +
      'If it was throttled or shared, these times are too long.',
  ];
}

/** The reasons to read a whole run with care. */
export function caveatsOf({ context, specializations, skipped, failed }: Result): string[] {
  const held = specializations.length + skipped.length + failed.length;
  const { general, shard } = context;
  // A merge knows the size only of the parts that it was given.
  const gap =
    held < general.specialization_count
      ? `it has ${held} of ${count(general.specialization_count, 'row')}`
      : 'it did not end, or it was merged without some of its shards';
  return [
    ...(general.gpu.is_software ? [SOFTWARE_CAVEAT] : []),
    ...(context.settings.dry ? ['This is a dry run: nothing was measured.'] : []),
    ...(context.complete ? [] : [`This run is incomplete: ${gap}.`]),
    ...(context.outdated_since ? [`This run is ${outdatedText(context.outdated_since)}.`] : []),
    ...disturbanceOf(specializations),
    ...(shard.count > 1 ? [`This is shard ${shard.index} of ${shard.count}.`] : []),
    ...(context.failed_plugins ?? []).map(({ name, reason }) => `The plugin ${name} gave no rows: ${reason}`),
  ];
}

/** `657 measured (3 noisy), 2 skipped, 0 failed` */
export function tallyOf({ context, specializations: rows, skipped, failed }: Result): string {
  const marks = rows.flatMap(marksOf);
  const marked = ['unverified', 'noisy', 'throttled', 'low clock']
    .filter((mark) => marks.includes(mark))
    .map((mark) => `${marks.filter((each) => each === mark).length} ${mark}`);
  const measured = `${rows.length} ${context.settings.dry ? 'listed' : 'measured'}`;
  return `${measured}${marked.length > 0 ? ` (${marked.join(', ')})` : ''}, ${skipped.length} skipped, ${failed.length} failed`;
}

function sizesOf({ settings, plugins }: Context): string {
  const own = plugins.flatMap(({ name, settings: { size } }) =>
    size === undefined || size === settings.size ? [] : [`${formatSize(size)} for ${name}`],
  );
  const isShared = own.length === 0 || own.length < plugins.length;
  return [...(isShared ? (settings.sizes ?? [settings.size]).map(formatSize) : []), ...own].join(', ');
}

/** `firefox 157`. It is empty for Node, which goes without saying. */
export function runtimeText(runtime: Context['general']['runtime']): string {
  return runtime && runtime.name !== 'node' ? `${runtimeName(runtime)} ${runtime.version}`.trim() : '';
}

/** The machine and the main settings, as labelled text. */
export function factsOf({ context, summary, specializations }: Result): [label: string, value: string][] {
  const { general, settings } = context;
  const { gpu, backend } = general;
  const method = [
    settings.hot || settings.stream === 'packed' ? 'warm cache' : 'cold cache',
    settings.stream,
    settings.quick && 'quick',
    settings.tuned && 'tuned',
  ];
  const flopsCeiling = specializations.find((row) => row.flops_ceiling)?.flops_ceiling;
  const facts: [string, string][] = [
    ['Adapter', gpu.name],
    ['Runtime', runtimeText(general.runtime)],
    [
      'Backend',
      [`${backend.name} ${backend.runtime_version}`.trim(), backend.driver_version].filter(Boolean).join(', driver '),
    ],
    ['Copy ceiling', gpu.copy_bytes_per_second > 0 ? formatByteRate(gpu.copy_bytes_per_second) : ''],
    ['Compute ceiling', flopsCeiling ? formatFlopRate(flopsCeiling) : ''],
    ['Device', deviceText(gpu)],
    ['Size', sizesOf(context)],
    ['Method', method.filter(Boolean).join(', ')],
    ['Run', `${general.date.replace('T', ' ')} on ${general.host_name}, ${formatDuration(summary.elapsed_secs.host)}`],
    ['Commit', [general.branch_name, general.commit_hash, general.dirty && '(dirty)'].filter(Boolean).join(' ')],
  ];
  return facts.filter(([, value]) => value !== '');
}
