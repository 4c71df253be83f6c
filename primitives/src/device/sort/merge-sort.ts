// What `sort` runs when it is given `less`, under names that let a bundler leave the radix sort out.
import type { ElementIterator } from '../../iterators/iterators.js';
import { countOf } from '../../iterators/ranges.js';
import * as signatures from '../../iterators/signatures.js';
import { checkIndices } from '../capacity.js';
import type { MergeOptions } from '../merge/index.js';
import { dispatch, type On } from '../systems.js';
import { sortByMerging } from './by-merging.js';
import { runSort } from './run.js';

type Any = ElementIterator<unknown>;
type Input<T> = [first: ElementIterator<T>, last: ElementIterator<T>];

/** Writes keys of any type in the order of `less`, or else field by field. Equal keys keep theirs. */
export function mergeSort<T>(...args: On<[...Input<T>, output: Any, options?: MergeOptions<T>]>): void {
  dispatch(signatures.mergeSort, args, (recorder, first, last, output, options = {}) => {
    const keys = { input: first.sequence, output: output.sequence };
    runSort(recorder, { keys, values: undefined, count: countOf(first, last) }, options, sortByMerging);
  });
}

/** The same, and each value goes with its key. */
export function mergeSortPairs<T>(
  ...args: On<[...Input<T>, values: Any, keysOutput: Any, valuesOutput: Any, options?: MergeOptions<T>]>
): void {
  dispatch(signatures.mergeSortPairs, args, (recorder, first, last, given, keysOutput, valuesOutput, options = {}) => {
    const keys = { input: first.sequence, output: keysOutput.sequence };
    const values = { input: given.sequence, output: valuesOutput.sequence };
    const count = countOf(first, last);
    checkIndices(values.input, values.output, count);
    runSort(recorder, { keys, values, count }, options, sortByMerging);
  });
}
