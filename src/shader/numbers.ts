import { type Items, type Scalar, sizeOf } from '../wgsl/layout.js';
import { TYPED_ARRAYS } from '../wgsl/typed-arrays.js';
import { numbersPerItem } from './types.js';

/** Throws for a number that the type would hold as another. */
export function checked(value: number, type: string, name: string): number {
  const [, letter, bits] = /^([uif])(\d+)$/.exec(type) ?? [];
  if (type === 'bool' && value !== 0 && value !== 1) throw new Error(`${name} takes true or false, not ${value}.`);
  if (!letter) return value;
  if (letter === 'f') {
    if (!Number.isFinite(value) || Math.abs(value) <= (bits === '16' ? 65_504 : 3.4028235e38)) return value;
    throw new Error(`${name} is ${type}, which cannot hold ${value}. Give a smaller number.`);
  }
  const least = letter === 'u' ? 0 : -(2 ** (Number(bits) - 1));
  const most = least + 2 ** Number(bits) - 1;
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const fix = Number.isInteger(value)
    ? `Give one from ${least} to ${most}.`
    : 'Give a whole number, as floor() or ceil() does.';
  throw new Error(`${name} is ${type}, which cannot hold ${value}. ${fix}`);
}

/** One number of each item. */
export interface Lane {
  /** From the variable, without the indices. */
  readonly path: string;
  readonly scalar: Scalar;
  /** Its place among the numbers of the layout, in the first item, and the step to the next item's. */
  readonly first: number;
  readonly step: number;
  /** Its place among the numbers of its member. */
  readonly within: number;
  readonly count: number;
}

/** Stores numbers in a layout. `source` gives those of one lane by the item, or nothing to leave it alone. */
export function store(
  bytes: Uint8Array<ArrayBuffer>,
  layout: readonly Items[],
  source: (lane: Lane) => ((item: number) => number) | undefined,
): void {
  let before = 0;
  for (const items of layout) {
    const [{ count, stride }, step] = [items, numbersPerItem(items)];
    let [first, within, member] = [before, 0, ''];
    for (const { path, scalar, offset, lanes } of items.fields) {
      const size = sizeOf(scalar);
      const view = new TYPED_ARRAYS[scalar](bytes.buffer, 0, Math.floor(bytes.length / size));
      const bare = (items.path + path).replace(/\[\d+]/g, '');
      if (bare !== member) [member, within] = [bare, 0];
      for (let lane = 0; lane < lanes; lane++, first++, within++) {
        const numberOf = source({ path: bare, scalar, first, step, within, count });
        const [start, gap] = [(items.offset + offset) / size + lane, stride / size];
        if (numberOf) for (let item = 0; item < count; item++) view[start + item * gap] = numberOf(item);
      }
    }
    before += count * step;
  }
}
