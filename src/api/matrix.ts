import { refuseExtra } from '../../primitives/src/support/argument-checks.js';
import { groupBy } from '../base/group-by.js';
import { requireOptions } from './arguments.js';

/** A number, a string, a boolean, or something with a name, such as an element type. */
export type AxisValue = number | string | boolean | { readonly name: string };

export type Point = Readonly<Record<string, AxisValue>>;

/** `ct`: each value gets its own tuned parameters. `io`: later values weigh more in tuning. */
export type AxisMark = 'ct' | 'io';

export interface AxisOptions {
  /** A second name by which `--axis` finds the axis. */
  readonly alias?: string;
}

export interface Axis extends AxisOptions {
  readonly name: string;
  readonly values: readonly AxisValue[];
  readonly mark?: AxisMark;
  /** Axes that have the same one move together. */
  readonly zip?: string;
}

/** One that only `thins` gives way when `--axis` names a type axis. */
type Filter = ((point: Point) => boolean) & { readonly thins?: boolean };

/** One Cartesian product, less the points that its filters refuse. */
export interface Product {
  readonly axes: readonly Axis[];
  readonly filters: readonly Filter[];
}

/** A lazy, immutable set of points. */
export interface Matrix<P> extends Iterable<P> {
  filter(keep: (point: P) => boolean): Matrix<P>;
  /** The same, but only until `--axis` names one of its type axes. So a large product runs in part, and all is in reach. */
  thin(keep: (point: P) => boolean): Matrix<P>;
  concat<Q>(other: Matrix<Q>): Matrix<P | Q>;
  /** Has these axes move together: first value with first, second with second. */
  zip(...names: readonly (keyof P & string)[]): Matrix<P>;
}

type PointOf<Axes extends Record<string, readonly AxisValue[]>> = {
  -readonly [Name in keyof Axes]: Axes[Name][number];
};

const marks = new WeakMap<readonly AxisValue[], AxisOptions & { mark: AxisMark }>();

class ProductUnion<P> implements Matrix<P> {
  constructor(readonly products: readonly Product[]) {}

  filter(keep: (point: P) => boolean, ...extra: unknown[]): Matrix<P> {
    refuseExtra('filter(keep)', extra);
    return this.#filtered((point) => keep(point as P));
  }

  thin(keep: (point: P) => boolean, ...extra: unknown[]): Matrix<P> {
    refuseExtra('thin(keep)', extra);
    return this.#filtered(Object.assign((point: Point) => keep(point as P), { thins: true }));
  }

  #filtered(filter: Filter): Matrix<P> {
    return new ProductUnion(this.products.map(({ axes, filters }) => ({ axes, filters: [...filters, filter] })));
  }

  concat<Q>(other: Matrix<Q>, ...extra: unknown[]): Matrix<P | Q> {
    refuseExtra('concat(other)', extra);
    return new ProductUnion([...this.products, ...productsOf(other)]);
  }

  zip(...names: readonly string[]): Matrix<P> {
    return new ProductUnion(this.products.map(({ axes, filters }) => ({ axes: zipped(axes, names), filters })));
  }

  *[Symbol.iterator](): Iterator<P> {
    for (const product of this.products) yield* pointsOf(product) as Iterable<P>;
  }
}

function zipped(axes: readonly Axis[], names: readonly string[]): Axis[] {
  const lengths = names.map((name) => {
    const axis = axes.find((each) => each.name === name);
    if (!axis || axis.zip)
      throw new TypeError(`zip() takes the names of axes that are not zipped yet, and "${name}" is none.`);
    return axis.values.length;
  });
  if (new Set(lengths).size > 1) {
    throw new TypeError(`The zipped axes ${names.join(', ')} have ${lengths.join(', ')} values. Give each as many.`);
  }
  return axes.map((axis) => (names.includes(axis.name) ? { ...axis, zip: names.join(', ') } : axis));
}

/** Every combination of the axes' values. The last axis varies fastest. */
export function matrix<const Axes extends Record<string, readonly AxisValue[]>>(axes: Axes): Matrix<PointOf<Axes>>;
export function matrix(axes: Record<string, readonly AxisValue[]>, ...extra: unknown[]): Matrix<Point> {
  refuseExtra('matrix(axes)', extra);
  const list = Object.entries(axes).map(([name, values]): Axis => {
    if (!Array.isArray(values)) throw new TypeError(`The axis "${name}" must be an array of values.`);
    return { name, values: [...values], ...marks.get(values) };
  });
  return new ProductUnion([{ axes: list, filters: [] }]);
}

/** Marks an axis as compile-time: tuning finds a winner for each of its values. */
export function ct<const T extends AxisValue>(values: readonly T[], options?: AxisOptions): readonly T[] {
  return marked(values, 'ct', options);
}

/** Marks an axis as importance-ordered: in tuning, its later values weigh more. */
export function io<const T extends AxisValue>(values: readonly T[], options?: AxisOptions): readonly T[] {
  return marked(values, 'io', options);
}

function marked<T extends AxisValue>(values: readonly T[], mark: AxisMark, options?: AxisOptions): readonly T[] {
  requireOptions(mark, options, ['alias']);
  const copy = [...values];
  marks.set(copy, { ...options, mark });
  return copy;
}

export function productsOf(source: Matrix<unknown>): readonly Product[] {
  if (source instanceof ProductUnion) return source.products;
  throw new TypeError('Expected a matrix. Make one with matrix({ axis: [values] }).');
}

export function* pointsOf({ axes, filters }: Product): Generator<Point> {
  for (const point of combinations(dimensionsOf(axes), {})) if (filters.every((keep) => keep(point))) yield point;
}

/** The axes in groups that move together. Each has one length. */
export function dimensionsOf(axes: readonly Axis[]): Axis[][] {
  return [...groupBy(axes, (axis) => axis.zip ?? axis).values()];
}

function* combinations([dimension, ...rest]: readonly Axis[][], chosen: Point): Generator<Point> {
  if (!dimension) return yield chosen;
  for (let at = 0; at < (dimension[0]?.values.length ?? 0); at++) {
    const point = { ...chosen };
    for (const { name, values } of dimension) point[name] = values[at] as AxisValue;
    yield* combinations(rest, point);
  }
}

/** The only value of an axis that counts only once `--axis` names it. One of numbers takes ranges, and one of text anything. */
export const UNNAMED = { number: Number.NaN, text: '\0' };

export const isUnnamed = (value: AxisValue): boolean => Object.values<AxisValue>(UNNAMED).includes(value);

export function labelOf(value: AxisValue): string {
  return typeof value === 'object' ? value.name : String(value);
}
