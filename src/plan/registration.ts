import { withArity } from '../api/arguments.js';
import type { Benchmark } from '../api/benchmark.js';
import { type Axis, dimensionsOf, type Matrix, type Point, pointsOf, type Product, productsOf } from '../api/matrix.js';
import type { OptionValue, Registry } from '../api/plugin.js';
import { UsageError } from '../base/errors.js';
import { applyOverrides, type AxisOverride } from './axis-override.js';
import { type Assignment, assigns, isOptionValue, parseOption, type PluginOption } from './options.js';

export const MAX_SPECIALIZATIONS = 100_000;
// A matrix's filter may leave few of very many points, but it has to be asked about each.
const MAX_POINTS_TO_FILTER = 10_000_000;

const PARAMETERS = { queue: ['benchmark'], queueEach: ['matrix', 'make'], option: ['name', 'default', 'description'] };

/** What one `queue` or `queueEach` asked for. Nothing of it is built yet. */
export interface Queued {
  readonly products: readonly Product[];
  readonly make: (point: Point) => Benchmark;
}

/** Collects what one plugin registers. */
export class Registration {
  readonly queued: Queued[] = [];
  readonly options: PluginOption[] = [];
  /** The axes as they were before `--axis`. */
  readonly declaredAxes: Axis[] = [];
  count = 0;
  /** A mistake of the user's, not of the plugin, that came to light inside `register`. */
  usageError: UsageError | undefined;

  constructor(
    private readonly pluginName: string,
    private readonly overrides: readonly AxisOverride[],
    private readonly assignments: readonly Assignment[],
    /** How many more benchmarks the run may have. */
    private readonly room: number,
  ) {}

  readonly registry = withArity<Registry>('executor', PARAMETERS, {
    queue: (benchmark) => this.#queue([{ axes: [], filters: [] }], () => benchmark),
    queueEach: <P>(matrix: Matrix<P>, make: (point: P) => Benchmark) => {
      const declared = productsOf(matrix);
      this.declaredAxes.push(...declared.flatMap(({ axes }) => axes));
      const products = this.#blameUser(() => declared.map((product) => applyOverrides(product, this.overrides)));
      this.#queue(products, (point) => this.#blameUser(() => makeAt(point, declared, () => make(point as P))));
    },
    option: <T extends OptionValue>(name: string, defaultValue: T, description: string) =>
      this.#option(name, defaultValue, description) as T,
  });

  #queue(products: readonly Product[], make: Queued['make']): void {
    for (const product of products) this.count += countUpTo(product, this.room - this.count + 1);
    this.#blameUser(() => {
      if (this.count <= this.room) return;
      throw new UsageError(
        `With the plugin ${this.pluginName}, the run passes the limit of 100,000 specializations. ` +
          'Give fewer values with --axis or --size.',
      );
    });
    this.queued.push({ products, make });
  }

  #option(name: string, defaultValue: OptionValue, description: string): OptionValue {
    if (!/^[\w.-]+$/.test(name))
      throw new Error(`The option name "${name}" may hold only letters, digits, dots, - and _.`);
    if (!isOptionValue(defaultValue)) {
      throw new Error(`The default of the option "${name}" must be a boolean, a number, a string or a list.`);
    }
    const known = this.options.find((option) => option.name === name);
    if (known) return known.value;
    const assignment = this.assignments.findLast((candidate) => assigns(candidate, this.pluginName, name));
    const value = assignment ? this.#blameUser(() => parseOption(assignment, defaultValue)) : defaultValue;
    this.options.push({ name, description: description ?? '', defaultValue, value });
    return value;
  }

  #blameUser<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof UsageError) this.usageError ??= error;
      throw error;
    }
  }
}

/** A RangeError at a value that only `--axis` brought in is the user's mistake. */
function makeAt(point: Point, declared: readonly Product[], make: () => Benchmark): Benchmark {
  try {
    return make();
  } catch (error) {
    const axes = declared.flatMap((product) => product.axes);
    const isDeclared = Object.entries(point).every(([name, value]) =>
      axes.some((axis) => axis.name === name && axis.values.includes(value)),
    );
    throw error instanceof RangeError && !isDeclared ? new UsageError(`--axis: ${error.message}`) : error;
  }
}

function countUpTo(product: Product, enough: number): number {
  const unfiltered = dimensionsOf(product.axes).reduce((count, [axis]) => count * (axis?.values.length ?? 0), 1);
  if (product.filters.length === 0 || unfiltered > MAX_POINTS_TO_FILTER) return unfiltered;
  let count = 0;
  for (const points = pointsOf(product); count < enough && !points.next().done;) count++;
  return count;
}
