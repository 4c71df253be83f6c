import type { ElementType } from 'primbench';
import * as library from 'primbench/primitives';
import { type Dice, hash } from './dice.js';

const { i8, u8, i16, u16, i32, u32, i64, u64, i128, u128, half, f32, f64, huge, struct, tuple } = library;

export const NARROW: readonly ElementType[] = [i8, u8, i16, u16, i32, u32];
export const INTEGERS: readonly ElementType[] = [...NARROW, i64, u64, i128, u128];
export const SCALARS: readonly ElementType[] = [...INTEGERS, half, f32, f64, i32, u32, f32];
const VECTORS: readonly ElementType[] = [library.vec2f, library.vec3f, library.vec4f, library.vec2i, library.vec3u];

export function anyType(dice: Dice, depth = 0): ElementType {
  if (depth > 1 || !dice.oneIn(depth === 0 ? 2 : 5)) return dice.pick(SCALARS);
  if (dice.oneIn(4)) return dice.pick(VECTORS);
  if (depth === 0 && dice.oneIn(12)) return huge(dice.pick([80, 256, 1024]), { x: f32, y: u32 });
  const fields = Array.from({ length: 2 + dice.below(3) }, () => anyType(dice, depth + 1));
  return dice.oneIn(2) ? tuple(...fields) : struct(Object.fromEntries(fields.map((type, at) => ['pqrs'[at], type])));
}

/** A scalar within a type. */
export interface Leaf {
  readonly type: ElementType;
  readonly offset: number;
  /** What follows a value in WGSL to reach it. */
  readonly path: string;
  of(value: unknown): unknown;
}

export function leavesOf(type: ElementType): Leaf[] {
  if (!('fields' in type.layout)) return [{ type, offset: 0, path: '', of: (value) => value }];
  return type.layout.fields.flatMap((field, at) =>
    leavesOf(field.type).map((leaf): Leaf => {
      const of = (value: unknown): unknown => leaf.of(Object.values(value as object)[at]);
      return { type: leaf.type, offset: field.offset + leaf.offset, path: `.${field.name}${leaf.path}`, of };
    }),
  );
}

/** An integer has any bits, and is zero now and then. Unless floats are `wide`, no order of adding them rounds. */
export function scalarOf(type: ElementType, word: number, wide: boolean): unknown {
  if (type.layout.kind === 'float')
    return type.convert(wide ? ((word | 0) >> 8) * 2 ** ((word % 12) - 20) : ((word % 17) - 8) / 2);
  if (word % 11 === 0) return type.convert(0);
  if (type.size <= 4) return type.convert(word);
  return type.convert([1, 2, 3].reduce((all, at) => (all << 32n) | BigInt(hash(word, at)), BigInt(word)));
}

/** The items that these words stand for. Equal words give equal items. */
export function itemsOf(type: ElementType, words: readonly number[], wide = false): library.HostVector<unknown> {
  const items = new library.HostVector(type, words.length);
  const view = new DataView(items.bytes.buffer);
  for (const leaf of leavesOf(type)) {
    words.forEach((word, at) => {
      leaf.type.write(view, at * type.size + leaf.offset, scalarOf(leaf.type, hash(word, leaf.offset), wide));
    });
  }
  return items;
}

export const valueOf = (type: ElementType, dice: Dice): unknown => itemsOf(type, [dice.word()]).at(0);

export const textOf = (value: unknown): string =>
  Array.isArray(value)
    ? `[${value.map(textOf).join(', ')}]`
    : typeof value === 'object' && value !== null
      ? `{ ${Object.entries(value)
          .map(([key, part]) => `${key}: ${textOf(part)}`)
          .join(', ')} }`
      : `${String(value)}${typeof value === 'bigint' ? 'n' : ''}`;
