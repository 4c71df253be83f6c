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
}

/** One Cartesian product, less the points that its filters refuse. */
export interface Product {
  readonly axes: readonly Axis[];
  readonly filters: readonly ((point: Point) => boolean)[];
}

/** A lazy, immutable set of points. */
export interface Matrix<P> extends Iterable<P> {
  filter(keep: (point: P) => boolean): Matrix<P>;
  concat<Q>(other: Matrix<Q>): Matrix<P | Q>;
}

type PointOf<Axes extends Record<string, readonly AxisValue[]>> = {
  -readonly [Name in keyof Axes]: Axes[Name][number];
};

const marks = new WeakMap<readonly AxisValue[], AxisOptions & { mark: AxisMark }>();

class ProductUnion<P> implements Matrix<P> {
  constructor(readonly products: readonly Product[]) {}

  filter(keep: (point: P) => boolean): Matrix<P> {
    const filter = (point: Point): boolean => keep(point as P);
    return new ProductUnion(this.products.map(({ axes, filters }) => ({ axes, filters: [...filters, filter] })));
  }

  concat<Q>(other: Matrix<Q>): Matrix<P | Q> {
    return new ProductUnion([...this.products, ...productsOf(other)]);
  }

  *[Symbol.iterator](): Iterator<P> {
    for (const product of this.products) yield* pointsOf(product) as Iterable<P>;
  }
}

/** Every combination of the axes' values. The last axis varies fastest. */
export function matrix<const Axes extends Record<string, readonly AxisValue[]>>(axes: Axes): Matrix<PointOf<Axes>> {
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
  const copy = [...values];
  marks.set(copy, { ...options, mark });
  return copy;
}

export function productsOf(source: Matrix<unknown>): readonly Product[] {
  if (source instanceof ProductUnion) return source.products;
  throw new TypeError('Expected a matrix. Make one with matrix({ axis: [values] }).');
}

export function* pointsOf({ axes, filters }: Product): Generator<Point> {
  for (const point of combinations(axes, {})) if (filters.every((keep) => keep(point))) yield point;
}

function* combinations([axis, ...rest]: readonly Axis[], chosen: Point): Generator<Point> {
  if (!axis) yield chosen;
  else for (const value of axis.values) yield* combinations(rest, { ...chosen, [axis.name]: value });
}

export function labelOf(value: AxisValue): string {
  return typeof value === 'object' ? value.name : String(value);
}
