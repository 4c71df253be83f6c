import type { Scalar } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import { countingIterator, type ElementIterator } from '../../iterators/iterators.js';
import { type Combiner, type Extreme, indexedExtreme, NO_INDEX } from '../../iterators/monoids.js';
import { countOf } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { checkHolds } from '../capacity.js';
import { dispatch, type On } from '../systems.js';
import { combining } from '../working-type.js';
import { runReduce } from './run.js';

type Any = ElementIterator<unknown>;
type Input<T> = [first: ElementIterator<T>, last: ElementIterator<T>];

export interface ReduceOptions<T> extends AlgorithmOptions {
  /** What comes before the first item. Default: the operator's identity. */
  readonly initial?: T | Scalar;
  /** A reduce gives the same bits in every run on one device, with or without this. */
  readonly deterministic?: boolean;
}

/** Combines the items, in their order, into the one element at `output`. The default operator is a sum. */
export function reduce<T, R = T>(
  ...args: On<[...Input<T>, output: Any, operator?: Combiner<R>, options?: ReduceOptions<NoInfer<R>>]>
): void {
  dispatch(signatures.reduce, args, (recorder, first, last, output, operator, options = {}) => {
    const { monoid, initial } = combining(operator, first.type, output.sequence, options.initial);
    const fold = { input: first.sequence, count: countOf(first, last), monoid, initial };
    runReduce(recorder, fold, output.sequence, options);
  });
}

type Search<T> = [...Input<T>, valueOutput: Any, indexOutput: Any, options?: AlgorithmOptions];

function search<T>(extreme: Extreme, recorder: Recorder | undefined, ...args: Search<T>): void {
  const [first, last, valueOutput, indexOutput, options = {}] = args;
  const count = countOf(first, last);
  if (count > NO_INDEX) throw new RangeError(`An index is a u32, so ${count} items are too many. Split the range.`);
  checkHolds('The index', indexOutput.sequence, count);
  const monoid = indexedExtreme(first.type, extreme);
  // As zipIterator would, but without making the tuple's type for every call.
  const zip = (...parts: Any[]): Sequence => ({
    kind: 'zip',
    type: monoid.type,
    index: 0,
    inputs: parts.map(({ sequence }) => sequence),
  });
  const input = zip(first, countingIterator(u32));
  runReduce(recorder, { input, count, monoid, initial: undefined }, zip(valueOutput, indexOutput), options);
}

/** Writes the least item and its distance from `first`. Of equal items it takes the first, and it leaves NaNs out. */
export function argMin<T>(...args: On<Search<T>>): void {
  dispatch(signatures.argMin, args, (recorder, ...rest) => search<T>('minimum', recorder, ...rest));
}

/** The same for the greatest item. */
export function argMax<T>(...args: On<Search<T>>): void {
  dispatch(signatures.argMax, args, (recorder, ...rest) => search<T>('maximum', recorder, ...rest));
}
