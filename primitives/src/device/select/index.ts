// The five selects. Each keeps the order of its input, and writes the number of kept items to `count` on the device.
import type { ElementIterator } from '../../iterators/iterators.js';
import { type Equality, nonZero, type Predicate, toOperator } from '../../iterators/operators.js';
import { countOf } from '../../iterators/ranges.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { dispatch, type On } from '../systems.js';
import { columnsOf, runsOf, type SidedColumn } from './job.js';
import { runSelect } from './run.js';

type Any = ElementIterator<unknown>;
type Input<T> = [first: ElementIterator<T>, last: ElementIterator<T>];

export interface UniqueOptions<T> extends AlgorithmOptions {
  /** Whether `b` repeats `a`, the item before it. Default: the type's equality, by which a NaN repeats nothing. */
  readonly equal?: Equality<T>;
}

function selectWhere<T, Flag>(
  recorder: Recorder | undefined,
  first: ElementIterator<T>,
  last: ElementIterator<T>,
  flags: ElementIterator<Flag>,
  output: Any,
  count: Any,
  predicate: Predicate<Flag>,
  options?: AlgorithmOptions,
): void {
  const job = {
    decider: flags.sequence,
    operator: toOperator(predicate),
    compares: false,
    count: countOf(first, last),
    columns: columnsOf(first.sequence, output.sequence),
    keptCount: count.sequence,
  };
  runSelect(recorder, job, options);
}

function selectChanges<T>(
  recorder: Recorder | undefined,
  [first, last]: Input<T>,
  columns: readonly SidedColumn[],
  count: Any,
  options?: UniqueOptions<T>,
): void {
  const { decider, operator, compares } = runsOf(first.sequence, options?.equal);
  const job = { decider, operator, compares, count: countOf(first, last), columns, keptCount: count.sequence };
  runSelect(recorder, job, options);
}

/** Copies the items for which `predicate` holds. */
export function selectIf<T>(
  ...args: On<[...Input<T>, output: Any, count: Any, predicate: Predicate<NoInfer<T>>, options?: AlgorithmOptions]>
): void {
  dispatch(signatures.selectIf, args, (recorder, first, last, output, count, predicate, options) =>
    selectWhere(recorder, first, last, first, output, count, predicate, options),
  );
}

/** Copies the items whose flag is not zero. */
export function selectFlagged<T>(
  ...args: On<[...Input<T>, flags: Any, output: Any, count: Any, options?: AlgorithmOptions]>
): void {
  dispatch(signatures.selectFlagged, args, (recorder, first, last, flags, output, count, options) =>
    selectWhere(recorder, first, last, flags, output, count, nonZero(flags.type), options),
  );
}

/** Copies the items for whose flag `predicate` holds. */
export function selectFlaggedIf<T, Flag>(
  ...args: On<
    [
      ...Input<T>,
      flags: ElementIterator<Flag>,
      output: Any,
      count: Any,
      predicate: Predicate<NoInfer<Flag>>,
      options?: AlgorithmOptions,
    ]
  >
): void {
  dispatch(signatures.selectFlaggedIf, args, selectWhere<T, Flag>);
}

/** Copies the first item of each run of equal items. */
export function unique<T>(
  ...args: On<[...Input<T>, output: Any, count: Any, options?: UniqueOptions<NoInfer<T>>]>
): void {
  dispatch(signatures.unique, args, (recorder, first, last, output, count, options) =>
    selectChanges(recorder, [first, last], columnsOf(first.sequence, output.sequence), count, options),
  );
}

/** Copies the first key of each run of equal keys, and its value. */
export function uniqueByKey<T>(
  ...args: On<
    [...Input<T>, values: Any, keysOutput: Any, valuesOutput: Any, count: Any, options?: UniqueOptions<NoInfer<T>>]
  >
): void {
  dispatch(signatures.uniqueByKey, args, (recorder, first, last, values, keysOutput, valuesOutput, count, options) => {
    const columns = [
      ...columnsOf(first.sequence, keysOutput.sequence),
      ...columnsOf(values.sequence, valuesOutput.sequence),
    ];
    selectChanges(recorder, [first, last], columns, count, options);
  });
}
