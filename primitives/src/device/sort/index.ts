import type { Column } from '../../block/movers.js';
import type { OrderOptions } from '../../block/order.js';
import type { ElementType } from '../../elements/element-type.js';
import type { ElementIterator } from '../../iterators/iterators.js';
import { countOf } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import { checkIndices } from '../capacity.js';
import { dispatch, type On } from '../systems.js';
import { sortByCounting, suitsCounting } from './by-counting.js';
import { sortByDigits } from './by-digits.js';
import { sortByMerging } from './by-merging.js';
import type { SortJob } from './job.js';
import { runSort } from './run.js';

type Any = ElementIterator<unknown>;
type Input<T> = [first: ElementIterator<T>, last: ElementIterator<T>];

export interface SortOptions<T = unknown> extends AlgorithmOptions, OrderOptions<T> {
  /** Only the bits from the first up to the second count. Each 8 bits take a pass. Default: all. */
  readonly bits?: readonly [from: number, to: number];
}

function bitsOf({ name, size, layout }: ElementType, options: SortOptions<never>): readonly [number, number] {
  const { less, bits = [0, 8 * size] } = options;
  if (less !== undefined) {
    if (options.bits) throw new TypeError('A sort takes less or bits, not both. Mask the bits within less.');
  } else if ('fields' in layout) {
    throw new TypeError(
      `A key is an integer or a float, not ${name}. Give an order of a and b, as in { less: 'a.x < b.x' }, ` +
        'or use mergeSort to order field by field. Or make a key and use sortPairs, which is faster. ' +
        "The mapping needs a result, as in transformIterator(items, { wgsl: 'x.x', result: f32 }).",
    );
  }
  const isRange = Array.isArray(bits) && bits.length === 2 && bits.every(Number.isInteger);
  if (isRange && bits[0] >= 0 && bits[0] <= bits[1] && bits[1] <= 8 * size) return [bits[0], bits[1]];
  throw new RangeError(
    `bits is [from, to] with 0 <= from <= to <= ${8 * size} for ${name}, not ${JSON.stringify(bits)}.`,
  );
}

function jobOf<T>([first, last]: Input<T>, output: Any, options: SortOptions<T>, values?: Column<Sequence>): SortJob {
  const order = { descending: options.descending ?? false, bits: bitsOf(first.type, options) };
  return { keys: { input: first.sequence, output: output.sequence }, values, count: countOf(first, last), ...order };
}

/** Writes the keys in rising order, or in that of `less`. Equal keys keep theirs. */
export function sort<T>(...args: On<[...Input<T>, output: Any, options?: SortOptions<T>]>): void {
  dispatch(signatures.sort, args, (recorder, first, last, output, options = {}) => {
    const job = jobOf([first, last], output, options);
    runSort(
      recorder,
      job,
      options,
      options.less !== undefined ? sortByMerging : suitsCounting(job) ? sortByCounting : sortByDigits,
    );
  });
}

/** The same, and each value goes with its key. */
export function sortPairs<T>(
  ...args: On<[...Input<T>, values: Any, keysOutput: Any, valuesOutput: Any, options?: SortOptions<T>]>
): void {
  dispatch(signatures.sortPairs, args, (recorder, first, last, values, keysOutput, valuesOutput, options = {}) => {
    const job = jobOf([first, last], keysOutput, options, { input: values.sequence, output: valuesOutput.sequence });
    checkIndices(values.sequence, valuesOutput.sequence, job.count);
    runSort(recorder, job, options, options.less !== undefined ? sortByMerging : sortByDigits);
  });
}
