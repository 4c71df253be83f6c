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
  const ours = rows.filter(({ meta }) => meta.algo === 'compaction' && meta.impl === 'primbench');
  return pairUp(ours, rows, ({ meta }) => idOf({ ...meta, impl: 'luma' }));
}

const LARGE_FILL = 256 * 2 ** 20;

export const isSelect = ({ ours }: Pair): boolean => ours.meta.algo === 'device_select';
export const isScan = ({ ours }: Pair): boolean => ours.meta.algo === 'device_scan';
export const isReduce = ({ ours }: Pair): boolean => ours.meta.algo === 'device_reduce';
export const isSort = ({ ours }: Pair): boolean => ours.meta.algo === 'device_radix_sort';
export const isSum = (pair: Pair): boolean => isScan(pair) || isReduce(pair);
export const isStreaming = (pair: Pair): boolean => !isSelect(pair) && !isSum(pair) && !isSort(pair);

/** Smaller fills mostly measure the cost of a launch. */
export const isSmallFill = ({ ours }: Pair): boolean => ours.meta.algo === 'fill' && ours.bytes_written < LARGE_FILL;

/** The line of a table or chart that a pair belongs to. */
export function workOf(pair: Pair): string {
  const { algo, subalgo, exclusive } = pair.ours.meta;
  if (isSort(pair)) return pair.ours.meta.value_type === 'empty' ? 'sort keys' : 'sort pairs';
  if (isSum(pair)) return isScan(pair) ? `${exclusive ? 'exclusive' : 'inclusive'} scan` : 'reduce';
  return algo === 'fill' ? `fill, ${isSmallFill(pair) ? 'under' : 'from'} 256 MiB` : String(subalgo);
}

export function typeOf({ ours: { meta } }: Pair): string {
  return String(meta.data_type ?? meta.key_type ?? meta.value_type ?? meta.type);
}
