import { type Field, isFloat, type Items } from '../wgsl/layout.js';
import { type Bytes, piecesOf } from './pieces.js';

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
export async function compareBits(items: Items, a: Bytes, b: Bytes): Promise<'same' | 'blank' | 'other'> {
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
  let flags: Uint8Array | undefined;
  for await (const [ours, theirs] of piecesOf(items, a, b)) {
    if (isSame(ours.words, theirs.words)) continue;
    const differs = (flags ??= new Uint8Array(ours.count)).fill(0);
    for (const [index, field] of items.fields.entries()) {
      const [{ values, start, step }, { values: others }] = [ours.column(field), theirs.column(field)];
      const [scale, allowed, isExact] = [scales[index] ?? 0, toleranceOf(field, tolerance), !isFloat(field.scalar)];
      for (let item = 0; item < ours.count; item++) {
        for (let lane = 0; lane < field.lanes; lane++) {
          const x = values[start + item * step + lane] as number;
          const y = others[start + item * step + lane] as number;
          if (x === y || (Number.isNaN(x) && Number.isNaN(y))) continue;
          const error = isExact ? Infinity : Math.abs(x - y) / Math.max(scale, Math.abs(x));
          if (error <= allowed) continue;
          worst = Math.max(worst, error);
          if (!differs[item]) differing++;
          differs[item] = 1;
          if (first && first.item <= ours.first + item) continue;
          const path = field.path + (field.lanes > 1 ? `.${'xyzw'[lane]}` : '');
          first = { item: ours.first + item, path, values: [spelt(x, field), spelt(y, field)] };
        }
      }
    }
  }
  return first && { differing, first, ...(Number.isFinite(worst) && { error: worst }) };
}
