import type { OrderOptions } from '../../block/order.js';
import type { ElementIterator } from '../../iterators/iterators.js';
import { countOf } from '../../iterators/ranges.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import { checkIndices } from '../capacity.js';
import { dispatch, type On } from '../systems.js';
import { runMerge } from './run.js';

type Any = ElementIterator<unknown>;
type RangeA<T> = [firstA: ElementIterator<T>, lastA: ElementIterator<T>];
type RangeB<T> = [firstB: ElementIterator<T>, lastB: ElementIterator<T>];

export interface MergeOptions<T = unknown> extends AlgorithmOptions, OrderOptions<T> {}

/** Merges two sorted ranges into one. Of equal items, those of A come first. `deviceCount` limits A. */
export function merge<T>(...args: On<[...RangeA<T>, ...RangeB<T>, output: Any, options?: MergeOptions<T>]>): void {
  dispatch(signatures.merge, args, (recorder, firstA, lastA, firstB, lastB, output, options = {}) => {
    const keys = { inputs: [firstA.sequence, firstB.sequence], output: output.sequence } as const;
    runMerge(recorder, [keys], [countOf(firstA, lastA), countOf(firstB, lastB)], options);
  });
}

type Pairs<T> = [...RangeA<T>, valuesA: Any, ...RangeB<T>, valuesB: Any, keysOutput: Any, valuesOutput: Any];

/** The same, and each value goes with its key. */
export function mergePairs<T>(...args: On<[...Pairs<T>, options?: MergeOptions<T>]>): void {
  dispatch(
    signatures.mergePairs,
    args,
    (recorder, firstA, lastA, valuesA, firstB, lastB, valuesB, keysOutput, valuesOutput, options = {}) => {
      const counts = [countOf(firstA, lastA), countOf(firstB, lastB)] as const;
      const keys = { inputs: [firstA.sequence, firstB.sequence], output: keysOutput.sequence } as const;
      const values = { inputs: [valuesA.sequence, valuesB.sequence], output: valuesOutput.sequence } as const;
      values.inputs.forEach((input, at) => checkIndices(input, values.output, counts[at] as number));
      runMerge(recorder, [keys, values], counts, options);
    },
  );
}
