import type { ElementType } from 'primbench';
import { Dice } from './dice.js';
import type { Call, Draft, Range } from './draft.js';
import { ordering } from './operators.js';
import { itemsOf } from './types.js';

/** An order of a type's items, and vectors that are in it. */
export interface Order {
  readonly options: Call['options'];
  readonly compare: (a: unknown, b: unknown) => number;
  readonly sorted: (length: number) => Range;
}

export function orderOf(draft: Draft, type: ElementType): Order {
  const { dice } = draft;
  const [less, descending] = [dice.oneIn(2) ? ordering(dice, type) : undefined, dice.oneIn(3)];
  const before = (a: unknown, b: unknown): number => Number(less ? less.host(a, b) : type.less(a, b));
  const compare = (a: unknown, b: unknown): number => (before(b, a) - before(a, b)) * (descending ? -1 : 1);
  const kinds = dice.magnitude(0, 31);

  function sorted(length: number): Range {
    return draft.holding(type, length, (draws) => {
      const words = Array.from({ length }, () => new Dice(draws.below(kinds)).word());
      return itemsOf(type, words, true).toArray().sort(compare);
    });
  }
  return { options: { ...(descending && { descending }), ...(less && { less }) }, compare, sorted };
}
