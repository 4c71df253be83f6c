import { geometricMean } from 'simple-statistics';
import { UsageError } from '../../src/base/errors.js';
import type { Result, Row } from '../../src/results/model.js';
import { idOf } from '../../src/results/names.js';

/** One job, done by both. A ratio above 1 means that ours is faster. */
export interface Pair {
  readonly ours: Row;
  readonly peer: Row;
  readonly ratio: number;
}

export const meanRatio = (pairs: readonly Pair[]): number => geometricMean(pairs.map(({ ratio }) => ratio));

export function pairUp(ours: readonly Row[], peers: readonly Row[], peerId: (row: Row) => string): Pair[] {
  const byId = new Map(peers.map((row) => [row.id, row]));
  return ours.flatMap((row) => {
    const peer = byId.get(peerId(row));
    if (!peer) return [];
    if (!row.verified || !peer.verified) throw new UsageError(`${row.id} was not verified on both sides.`);
    if (row.items !== peer.items) {
      throw new UsageError(`${row.id} has ${row.items} items, but its peer has ${peer.items}. Use the same --size.`);
    }
    return [{ ours: row, peer, ratio: peer.time_ns.median / row.time_ns.median }];
  });
}

export function pairWithCub(ours: Result, cub: Result): Pair[] {
  const method = ({ context: { settings } }: Result): string => `${settings.stream}, ${settings.hot ? 'hot' : 'cold'}`;
  if (method(ours) !== method(cub)) throw new UsageError(`Our run is ${method(ours)}, but CUB's is ${method(cub)}.`);
  return pairUp(ours.specializations, cub.specializations, ({ id }) => id);
}

export function pairWithLuma({ specializations: rows }: Result): Pair[] {
  const ours = rows.filter(({ meta }) => meta.impl === 'primbench');
  return pairUp(ours, rows, ({ meta }) => idOf({ ...meta, impl: 'luma' }));
}

const LARGE_FILL = 256 * 2 ** 20;

/** Whether a pair is of one of these algorithms. */
export const isOf =
  (...algos: string[]) =>
  ({ ours }: Pair): boolean =>
    algos.includes(String(ours.meta.algo));

export const isSelect = isOf('device_select');
export const isSort = isOf('device_radix_sort');
export const isSum = isOf('device_scan', 'device_reduce');
export const isPartition = isOf('device_partition');
export const isByKey = isOf('device_run_length_encode', 'device_reduce_by_key', 'device_scan_by_key');
export const isSegmented = isOf('device_segmented_reduce');
export const isHistogram = isOf('device_histogram');
export const isStreaming = isOf('fill', 'predicate_iterator');

/** Smaller fills mostly measure the cost of a launch. */
export const isSmallFill = ({ ours }: Pair): boolean => ours.meta.algo === 'fill' && ours.bytes_written < LARGE_FILL;

/** The line of a table or chart that a pair belongs to. */
export function workOf(pair: Pair): string {
  const { algo, subalgo, exclusive, bins, segment_count: segments } = pair.ours.meta;
  if (isSort(pair)) return pair.ours.meta.value_type === 'empty' ? 'sort keys' : 'sort pairs';
  if (algo === 'device_scan') return `${exclusive ? 'exclusive' : 'inclusive'} scan`;
  if (algo === 'fill') return `fill, ${isSmallFill(pair) ? 'under' : 'from'} 256 MiB`;
  if (isSegmented(pair)) return `${Number(segments) < 1000 ? 'under' : 'from'} 1000 segments`;
  if (isHistogram(pair)) return `${subalgo}, ${Number(bins) <= 256 ? 'up to' : 'over'} 256 bins`;
  return String(subalgo ?? String(algo).replace('device_', '').replaceAll('_', ' '));
}

/** By key, the values' type says more than the keys'. */
export function typeOf(pair: Pair): string {
  const { data_type, key_type, value_type, type } = pair.ours.meta;
  return String((isByKey(pair) ? value_type : undefined) ?? data_type ?? key_type ?? value_type ?? type);
}
