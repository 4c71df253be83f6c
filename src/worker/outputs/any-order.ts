import { isFloat, type Items } from '../../wgsl/layout.js';
import { scalesOf, toleranceOf } from './numbers.js';
import { type Bytes, piecesOf } from './pieces.js';

/** What stays the same when items change places. */
interface Digest {
  /** The sum of a hash of each item's integers. */
  hash: number;
  /** For each lane of floats, the sum of the values and that of their magnitudes, in units of the scale. */
  readonly sums: Float64Array;
  isAscending: boolean;
}

function mix(hash: number, word: number): number {
  const spread = Math.imul((hash + 0x9e3779b9) ^ word, 0x85ebca6b);
  const folded = Math.imul(spread ^ (spread >>> 15), 0xc2b2ae35);
  return folded ^ (folded >>> 16);
}

async function digestOf(items: Items, source: Bytes, scales: readonly number[]): Promise<Digest> {
  const digest = { hash: 0, sums: new Float64Array(8 * items.fields.length), isAscending: true };
  const { sums } = digest;
  let [last, room]: [number, Int32Array?] = [-Infinity];
  for await (const [piece] of piecesOf(items, source)) {
    const hashes = (room ??= new Int32Array(piece.count)).fill(0);
    for (const [index, field] of items.fields.entries()) {
      const [{ values, start, step }, scale, isExact] = [
        piece.column(field),
        scales[index] || 1,
        !isFloat(field.scalar),
      ];
      for (let item = 0; item < piece.count; item++) {
        for (let lane = 0; lane < field.lanes; lane++) {
          const value = values[start + item * step + lane] as number;
          const at = 8 * index + 2 * lane;
          if (isExact || !(Math.abs(value) <= 2 * scale))
            hashes[item] = mix(hashes[item] as number, isExact ? value : 1);
          else {
            sums[at] = (sums[at] as number) + value / scale;
            sums[at + 1] = (sums[at + 1] as number) + Math.abs(value / scale);
          }
          if (at > 0) continue;
          digest.isAscending &&= value >= last;
          last = value;
        }
      }
    }
    for (let item = 0; item < piece.count; item++) digest.hash = (digest.hash + (hashes[item] as number)) | 0;
  }
  return digest;
}

/** Whether `b` holds the items of `a` in any order, and if so whether `a` has them sorted. */
export async function compareInAnyOrder(
  items: Items,
  a: Bytes,
  b: Bytes,
  tolerance: number,
): Promise<{ wasSorted: boolean } | undefined> {
  const scales = await scalesOf(items, a);
  const [ours, theirs] = [await digestOf(items, a, scales), await digestOf(items, b, scales)];
  // Errors of rounding add up as a random walk. The sums themselves are rounded too.
  const allowed = items.fields.map(
    (field) => toleranceOf(field, tolerance) * Math.sqrt(items.count) + 1e-12 * items.count,
  );
  const isClose = ours.sums.every(
    (sum, at) => Math.abs(sum - (theirs.sums[at] as number)) <= (allowed[at >> 3] as number),
  );
  return ours.hash === theirs.hash && isClose ? { wasSorted: ours.isAscending } : undefined;
}
