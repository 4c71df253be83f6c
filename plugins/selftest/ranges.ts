// Inputs and outputs through every kind of iterator.
import type { ElementType } from 'primbench';
import * as library from 'primbench/primitives';
import type { Dice } from './dice.js';
import { type Argument, type Draft, literal, type Range } from './draft.js';
import { mapping, predicate } from './operators.js';
import { INTEGERS, SCALARS, valueOf } from './types.js';
import type { Side } from './vectors.js';

type Maker = `${'constant' | 'counting' | 'discard' | 'permutation' | 'predicate' | 'transform' | 'zip'}Iterator`;

function iterator(name: Maker, type: ElementType, length: number, ...args: Argument[]): Range {
  const make = library[name] as (...args: unknown[]) => library.ElementIterator<unknown>;
  const text = `${name}(${args.map((each) => each.text).join(', ')})`;
  // A range's two ends must come from one iterator.
  const made = new WeakMap<Side, library.ElementIterator<unknown>>();
  const on = (side: Side): library.ElementIterator<unknown> => {
    if (!made.has(side)) made.set(side, make(...args.map((each) => each.on(side))));
    return made.get(side) as library.ElementIterator<unknown>;
  };
  return { text, type, length, on };
}

const named = (type: ElementType): Argument => ({ text: type.name, on: () => type });

function fieldsToZip({ layout }: ElementType): ElementType[] | undefined {
  return layout.kind === 'tuple' && layout.fields.length < 4 ? layout.fields.map(({ type }) => type) : undefined;
}

/** An integer type that holds any length of a case. */
export const indexType = (dice: Dice): ElementType => dice.pick([library.u32, library.u32, library.i32, library.u64]);

/** Some are outside the range. */
export function indices(draft: Draft, length: number, reach: number): Range {
  return draft.holding(indexType(draft.dice), length, (dice) => Array.from({ length }, () => dice.below(reach + 2)));
}

export function shuffled(draft: Draft, length: number): Range {
  return draft.holding(indexType(draft.dice), length, (dice) => {
    const order = [...Array(length).keys()];
    for (let at = length - 1; at > 0; at--) {
      const other = dice.below(at + 1);
      [order[at], order[other]] = [order[other] as number, order[at] as number];
    }
    return order;
  });
}

export function input(
  draft: Draft,
  type: ElementType,
  length: number,
  look: Parameters<Draft['random']>[2] = {},
): Range {
  const { dice } = draft;
  const fields = fieldsToZip(type);
  if (fields && dice.oneIn(2))
    return iterator('zipIterator', type, length, ...fields.map((field) => draft.random(field, length, look)));
  const kind = dice.below(24);
  if (kind < 4) {
    const source = draft.random(dice.pick(SCALARS), length, { runs: look.runs });
    return iterator('transformIterator', type, length, source, mapping(dice, source.type, type));
  }
  if (kind < 6) {
    const values = draft.random(type, 1 + dice.below(length), look);
    return iterator('permutationIterator', type, length, values, indices(draft, length, values.length));
  }
  if (kind === 6) return guarded(draft, draft.random(type, length, look));
  if (kind === 7) return iterator('constantIterator', type, length, named(type), literal(valueOf(type, dice)));
  // The library refuses to count past the end of a narrower type.
  if (kind === 8 && INTEGERS.includes(type) && type.size >= 4)
    return { ...iterator('countingIterator', type, length, named(type), literal(dice.below(100))), isCounting: true };
  return draft.random(type, length, look);
}

export function guarded(draft: Draft, data: Range): Range {
  const test = draft.random(draft.dice.pick(SCALARS), data.length);
  return iterator('predicateIterator', data.type, data.length, data, test, predicate(draft.dice, test.type));
}

export function output(draft: Draft, type: ElementType, length: number): Range {
  const { dice } = draft;
  const fields = fieldsToZip(type);
  if (fields && dice.oneIn(2))
    return iterator('zipIterator', type, length, ...fields.map((field) => draft.random(field, length)));
  if (dice.oneIn(16))
    return iterator('permutationIterator', type, length, draft.random(type, length), shuffled(draft, length));
  return draft.random(type, length);
}

/** For the items of `from` as they are: in place, converted, discarded or plain. */
export function outputFor(draft: Draft, from: Range): Range {
  const { dice } = draft;
  const { type, length } = from;
  if (from.isPlain && dice.oneIn(5)) return from;
  if (SCALARS.includes(type) && dice.oneIn(8) && !from.isCounting) return draft.random(dice.pick(SCALARS), length);
  if (dice.oneIn(30)) return iterator('discardIterator', type, length, literal(0), named(type));
  return output(draft, type, length);
}

export const counter = (draft: Draft): Range => draft.random(indexType(draft.dice), 1);

/** Rising offsets, which cut some of `length` items into segments. */
export function offsetsInto(draft: Draft, length: number): Range {
  const segments = 1 + Math.floor(length / draft.dice.magnitude(0, 17));
  // Cubes crowd the offsets, so that lengths of all magnitudes are mixed.
  const isUneven = draft.dice.oneIn(2);
  return draft.holding(indexType(draft.dice), segments + 1, (dice) =>
    Array.from({ length: segments + 1 }, () => {
      const share = dice.word() / 2 ** 32;
      return Math.floor((length + 1) * (isUneven ? share * share * share : share));
    }).sort((a, b) => a - b),
  );
}
