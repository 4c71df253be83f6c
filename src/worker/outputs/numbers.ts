import { mapBoth } from '../../protocol/round.js';
import { type Field, isFloat, type Items } from '../../wgsl/layout.js';
import { type Bytes, type Piece, piecesOf } from './pieces.js';

export interface Mismatch {
  readonly differing: number;
  /** The first item that differs, the place within it, and the two values. */
  readonly first: { readonly item: number; readonly path: string; readonly values: readonly [string, string] };
  /** The least tolerance under which they would be equal, if only floats differ. */
  readonly error?: number;
}

/** A few roundings of `f16` pass any tolerance that suits `f32`. */
const LEAST_F16_TOLERANCE = 1e-2;
/** A value so large, and so far above all others, stands for "none" and is no part of the array's scale. */
const SENTINEL = { least: 1e9, gap: 1e6 };

function isSame(a: Int32Array, b: Int32Array): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

function isZero(words: Int32Array): boolean {
  for (let at = 0; at < words.length; at++) if (words[at] !== 0) return false;
  return true;
}

/** `blank` is for the same bits that are all zero, which a call that does nothing would leave too. */
export type Bits = 'same' | 'blank' | 'other';

export async function compareBits(items: Items, a: Bytes, b: Bytes): Promise<Bits> {
  let isBlank = true;
  for await (const [ours, theirs] of piecesOf(items, a, b)) {
    if (!isSame(ours.words, theirs.words)) return 'other';
    isBlank &&= isZero(ours.words);
  }
  return isBlank ? 'blank' : 'same';
}

/** The largest magnitude of each field of floats. The columns of a matrix and the items of an inner array share one. */
export async function scalesOf(items: Items, source: Bytes): Promise<number[]> {
  const memberOf = ({ path }: Field): string => path.replace(/\[\d+]/g, '');
  const floats = items.fields.filter(({ scalar }) => isFloat(scalar));
  const largest = new Map<string, [top: number, second: number]>();
  for await (const [piece] of floats.length > 0 ? piecesOf(items, source) : []) {
    for (const field of floats) {
      const { values, start, step } = piece.column(field);
      let [top, second] = largest.get(memberOf(field)) ?? [0, 0];
      for (let item = 0; item < piece.count; item++) {
        for (let lane = 0; lane < field.lanes; lane++) {
          const size = Math.abs(values[start + item * step + lane] as number);
          if (!(size > second) || size === top || size === Infinity) continue;
          second = Math.min(top, size);
          top = Math.max(top, size);
        }
      }
      largest.set(memberOf(field), [top, second]);
    }
  }
  return items.fields.map((field) => {
    const [top, second] = largest.get(memberOf(field)) ?? [0, 0];
    return top >= SENTINEL.least && top > SENTINEL.gap * second ? second : top;
  });
}

export function toleranceOf({ scalar }: Field, tolerance: number): number {
  if (!isFloat(scalar) || tolerance === 0) return 0;
  return scalar === 'f16' ? Math.max(tolerance, LEAST_F16_TOLERANCE) : tolerance;
}

/** With no more digits than tell an `f32` from its neighbours. */
function spelt(value: number, { scalar }: Field): string {
  const shortest = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(isFloat(scalar) ? (shortest.find((each) => Math.fround(each) === value) ?? value) : value);
}

/** Marks the items in which a field differs. It gives how many were not marked before, the first, and the largest error. */
function markField(
  [ours, theirs]: readonly [Piece, Piece],
  field: Field,
  [scale, allowed]: readonly [number, number],
  marks: Uint8Array,
): { added: number; first: Mismatch['first'] | undefined; worst: number } {
  const [{ values, start, step }, { values: others }] = [ours.column(field), theirs.column(field)];
  const [{ count }, { lanes }, isExact] = [ours, field, !isFloat(field.scalar)];
  let [added, firstAt, worst] = [0, -1, 0];
  for (let item = 0; item < count; item++) {
    for (let at = start + item * step, end = at + lanes; at < end; at++) {
      if (values[at] === others[at]) continue;
      if (!isExact) {
        const x = values[at] as number;
        const y = others[at] as number;
        const error = Math.abs(x - y) / Math.max(scale, Math.abs(x));
        if (error <= allowed || (Number.isNaN(x) && Number.isNaN(y))) continue;
        worst = Math.max(worst, error);
      }
      if (marks[item] === 0) added++;
      marks[item] = 1;
      if (firstAt < 0) firstAt = at;
    }
  }
  if (firstAt < 0) return { added, first: undefined, worst };
  const first = {
    item: ours.first + Math.floor((firstAt - start) / step),
    path: field.path + (lanes > 1 ? `.${'xyzw'[(firstAt - start) % step]}` : ''),
    values: mapBoth([values, others], (each) => spelt(each[firstAt] as number, field)),
  };
  return { added, first, worst: isExact ? Infinity : worst };
}

/** Integers must be equal. Floats may be apart by `tolerance` times the scale that they have in `a`. */
export async function compareNumbers(
  items: Items,
  a: Bytes,
  b: Bytes,
  tolerance: number,
): Promise<Mismatch | undefined> {
  const scales = await scalesOf(items, a);
  let [differing, worst] = [0, 0];
  let first: Mismatch['first'] | undefined;
  let marks: Uint8Array | undefined;
  for await (const pieces of piecesOf(items, a, b)) {
    if (isSame(pieces[0].words, pieces[1].words)) continue;
    marks = (marks ?? new Uint8Array(pieces[0].count)).fill(0);
    for (const [index, field] of items.fields.entries()) {
      const found = markField(pieces, field, [scales[index] ?? 0, toleranceOf(field, tolerance)], marks);
      differing += found.added;
      worst = Math.max(worst, found.worst);
      if (found.first && found.first.item < (first?.item ?? Infinity)) first = found.first;
    }
  }
  return first && { differing, first, ...(Number.isFinite(worst) && { error: worst }) };
}
