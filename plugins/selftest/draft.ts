import type { ElementType } from 'primbench';
import { type ElementIterator, HostVector, transform } from 'primbench/primitives';
import { Dice, hash } from './dice.js';
import { itemsOf, textOf } from './types.js';
import type { Side, Vector } from './vectors.js';

/** An argument of a call, as a report shows it and as either side gets it. */
export interface Argument<T = unknown> {
  readonly text: string;
  on(side: Side): T;
}

export interface Range extends Argument<ElementIterator<unknown>> {
  readonly type: ElementType;
  readonly length: number;
  /** Whether it is a vector's own iterator, so that a call can work in place. */
  readonly isPlain?: boolean;
  /** Whether its items are indices, which the library puts only into a type that holds them all. */
  readonly isCounting?: boolean;
}

/** A call of the library, and the same in plain JavaScript. */
export interface Call {
  readonly args: readonly Argument[];
  readonly options?: Readonly<Record<string, unknown>>;
  expect(host: Host): void;
}

export const literal = <T>(value: T): Argument<T> => ({ text: textOf(value), on: () => value });

/** The arguments `first` and `last`. */
export const ends = (range: Range): Argument[] => [
  range,
  { text: `+${range.length}`, on: (side) => range.on(side).plus(range.length) },
];

/** The ranges of a case, as arrays. */
export class Host {
  constructor(readonly side: Side) {}

  read(range: Range, count = range.length): unknown[] {
    const [first, items] = [range.on(this.side), new HostVector(range.type, count)];
    transform(first, first.plus(count), items.begin());
    return items.toArray();
  }

  write(range: Range, type: ElementType, values: readonly unknown[]): void {
    const items = new HostVector(type, values.length);
    values.forEach((value, at) => items.set(at, type.convert(value)));
    transform(items.begin(), items.end(), range.on(this.side));
  }
}

const MOST_BYTES = 4 * 2 ** 20;

/** A case while it is being made up. Its data comes later, so that listing thousands costs nothing. */
export class Draft {
  readonly vectors: Vector[] = [];
  /** The items of the call's first range, and those of them that count. */
  length = 0;
  count = 0;
  readonly hasDeviceCount: boolean;

  constructor(readonly dice: Dice) {
    this.hasDeviceCount = dice.oneIn(5);
  }

  /** Chooses the length for items of these types. */
  size(...types: readonly ElementType[]): number {
    const { dice } = this;
    const length = dice.oneIn(10) ? dice.below(70) : dice.oneIn(4) ? dice.magnitude(16, 19) : dice.magnitude(8, 16);
    this.length = Math.min(length, Math.floor(MOST_BYTES / types.reduce((sum, { size }) => sum + size, 0)));
    this.count = this.hasDeviceCount ? dice.below(this.length + 1) : this.length;
    return this.length;
  }

  /** A vector of the values that `make` gives. */
  holding(type: ElementType, length: number, make: (dice: Dice) => readonly unknown[]): Range {
    const seed = this.dice.word();
    const values = (): unknown[] => make(new Dice(seed)).map((value) => type.convert(value));
    return this.#add(type, length, () => new HostVector(type, values()));
  }

  /** A vector whose items are all different, or few, or come in runs. */
  random(type: ElementType, length: number, { runs = false, wide = false } = {}): Range {
    const { dice } = this;
    const [seed, kinds] = [dice.word(), dice.oneIn(3) ? dice.magnitude(0, 8) : 2 ** 32];
    const run = runs || dice.oneIn(5) ? dice.magnitude(0, dice.pick([3, 8, 15])) : 1;
    return this.#add(type, length, () => {
      const draws = new Dice(seed);
      let word = 0;
      const words = Array.from({ length }, () => (draws.oneIn(run) ? (word = hash(seed, draws.below(kinds))) : word));
      return itemsOf(type, words, wide);
    });
  }

  #add(type: ElementType, length: number, items: Vector['items']): Range {
    const { dice } = this;
    const start = dice.oneIn(2) ? 0 : dice.below(20);
    const place = dice.oneIn(6) ? { offset: 4 * dice.below(70) } : { chunks: dice.oneIn(8) && length > 600 ? 2 : 1 };
    const vector = { name: `v${this.vectors.length}`, type, length, start, place, items };
    this.vectors.push(vector);
    return { text: vector.name, type, length, isPlain: true, on: (side) => side(vector) };
  }
}
