// The tables of values that inputs are drawn from. They are made on the host, from the seed alone.
import { randomU32 } from 'primbench';
import { type ElementType, HostVector } from 'primbench/primitives';

const ROWS = 4096;

/** Independent seeds for the parts of one input. */
export function salts(seed: number): { keep: number; data: number; values: number } {
  const [keep = 0, data = 0, values = 0] = randomU32(3, seed);
  return { keep, data, values };
}

/** The scalars of an element, in order. */
export function scalarsOf(type: ElementType, offset = 0): { type: ElementType; offset: number }[] {
  if (!('fields' in type.layout)) return [{ type, offset }];
  return type.layout.fields.flatMap((field) => scalarsOf(field.type, offset + field.offset));
}

/** Turns a fraction from 0 up to 1 into a value of a scalar type, or leaves its random bits alone. */
type Spread = (scalar: ElementType, fraction: number) => number | undefined;

/** The first scalar's fractions are evenly spaced, so that a threshold keeps the share that it should. */
function tableOf<T>(type: ElementType<T>, seed: number, spread: Spread): HostVector<T> {
  const table = new HostVector(type, ROWS);
  table.bytes.set(new Uint8Array(randomU32(table.bytes.length / 4, seed).buffer));
  const view = new DataView(table.bytes.buffer);
  scalarsOf(type).forEach(({ type: scalar, offset }, position) => {
    randomU32(ROWS, (seed + position + 1) >>> 0).forEach((word, row) => {
      const value = spread(scalar, position === 0 ? (row + 0.5) / ROWS : word / 2 ** 32);
      if (value !== undefined) scalar.write(view, row * type.size + offset, scalar.convert(value));
    });
  });
  return table;
}

/** Uniform from `low` to `high`, as far as the type reaches. Integers include `high`. */
export function uniformTable<T>(type: ElementType<T>, seed: number, low: number, high: number): HostVector<T> {
  return tableOf(type, seed, ({ layout, size }, fraction) => {
    if (layout.kind !== 'integer') return low + fraction * (high - low);
    const least = layout.signed ? -(256 ** size) / 2 : 0;
    const [from, to] = [Math.max(low, least), Math.min(high, least + 256 ** size - 1)];
    return from + Math.floor(fraction * (to - from + 1));
  });
}

/** Any integer, and floats from -1000 to 1000. An even row never equals an odd one. */
export function fullRangeTable<T>(type: ElementType<T>, seed: number): HostVector<T> {
  const table = tableOf(type, seed, ({ layout }, fraction) =>
    layout.kind === 'float' ? fraction * 2000 - 1000 : undefined,
  );
  const view = new DataView(table.bytes.buffer);
  for (let row = 0; row < ROWS; row++)
    view.setUint8(row * type.size, (view.getUint8(row * type.size) & ~1) | (row & 1));
  return table;
}

/** Moves the rows that pass to the front, where the lowest draws pick them, and returns their share. */
export function passingFirst<T>(table: HostVector<T>, passes: (value: T) => boolean): number {
  const { size } = table.type;
  const rows = table.toArray().map((value, row) => ({ row, passed: Number(passes(value)) }));
  const before = table.bytes.slice();
  rows.sort((a, b) => b.passed - a.passed);
  rows.forEach(({ row }, place) => table.bytes.set(before.subarray(row * size, (row + 1) * size), place * size));
  return rows.reduce((sum, { passed }) => sum + passed, 0) / table.length;
}
