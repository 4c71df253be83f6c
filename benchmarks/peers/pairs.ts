import { UsageError } from '../../src/base/errors.js';
import { geometricMean } from '../../src/base/geometric-mean.js';
import type { Result, Row } from '../../src/results/model.js';
import { idOf } from '../../src/results/names.js';
import { type Family, familyOf } from '../scoreboard/families.js';
import type { Saved } from './measure.js';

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

export function methodOf({ context: { settings, custom_settings } }: Result): string {
  if (settings.stream === 'packed' || custom_settings?.packed) return 'packed';
  return `${settings.stream}, ${settings.hot ? 'hot' : 'cold'}`;
}

function pairWith(ours: Result, name: string, peer: Result | undefined): Pair[] {
  if (!peer) return [];
  const [own, theirs] = [methodOf(ours), methodOf(peer)];
  if (own !== theirs) throw new UsageError(`Our run is ${own}, but ${name}'s is ${theirs}.`);
  return pairUp(ours.specializations, peer.specializations, ({ id }) => id);
}

/** With CUB or Thrust, or else PyTorch. */
export const pairWithCuda = ({ ours, cub, torch }: Saved): Pair[] => [
  ...pairWith(ours, 'CUB', cub),
  ...pairWith(ours, 'PyTorch', torch),
];

/** A few rows in which the peer is many times slower would otherwise carry a family. */
export const CAP = 2;

export const capped = (pairs: readonly Pair[]): Pair[] =>
  pairs.map((pair) => ({ ...pair, ratio: Math.min(CAP, pair.ratio) }));

/** With the rows of another WebGPU library in the same run. */
export function pairWithLibrary({ specializations: rows }: Result, impl: 'luma' | 'stoneberry'): Pair[] {
  const ours = rows.filter(({ meta }) => meta.impl === 'primbench');
  return pairUp(ours, rows, ({ meta }) => idOf({ ...meta, impl }));
}

const LARGE_FILL = 256 * 2 ** 20;

/** Whether a pair is of one of these algorithms. */
export const isOf =
  (...algos: string[]) =>
  ({ ours }: Pair): boolean =>
    algos.includes(String(ours.meta.algo));

/** Whether a pair is of one of these families. */
export const isIn =
  (...families: Family[]) =>
  ({ ours }: Pair): boolean =>
    families.includes(familyOf(ours.meta) as Family);

/** Smaller fills mostly measure the cost of a launch. */
export const isSmallFill = ({ ours }: Pair): boolean => ours.meta.algo === 'fill' && ours.bytes_written < LARGE_FILL;

/** The line of a table or chart that a pair belongs to. */
export function workOf(pair: Pair): string {
  const { meta } = pair.ours;
  const { algo, subalgo, exclusive, bins, segment_count: segments } = meta;
  if (isIn('sort', 'merge', 'merge sort', 'segmented sort')(pair))
    return `${familyOf(meta)} ${meta.value_type === 'empty' ? 'keys' : 'pairs'}`;
  if (isIn('top-k', 'top-k of rows')(pair)) return String(familyOf(meta));
  if (isIn('bounds')(pair)) return `${subalgo}, ${meta.sorted_needles ? 'sorted' : 'random'} needles`;
  if (isIn('adjacent difference')(pair)) return `adjacent difference${meta.inplace ? ' in place' : ''}`;
  if (algo === 'device_scan') return `${exclusive ? 'exclusive' : 'inclusive'} scan`;
  if (algo === 'fill') return `fill, ${isSmallFill(pair) ? 'under' : 'from'} 256 MiB`;
  if (isIn('segmented reduce')(pair)) return `${Number(segments) < 1000 ? 'under' : 'from'} 1000 segments`;
  if (isIn('histogram')(pair)) return `${subalgo}, ${Number(bins) <= 256 ? 'up to' : 'over'} 256 bins`;
  return String(subalgo ?? String(algo).replace('device_', '').replaceAll('_', ' '));
}

/** By key, the values' type says more than the keys'. */
export function typeOf(pair: Pair): string {
  const { data_type, key_type, value_type, type } = pair.ours.meta;
  return String((isIn('by key')(pair) ? value_type : undefined) ?? data_type ?? key_type ?? value_type ?? type);
}
