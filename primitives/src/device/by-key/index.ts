// The algorithms over runs of equal keys. A run may be of any length.
import type { Scalar } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import { constantIterator, discardIterator, type ElementIterator } from '../../iterators/iterators.js';
import { type Combiner, sum } from '../../iterators/monoids.js';
import { countOf } from '../../iterators/ranges.js';
import * as signatures from '../../iterators/signatures.js';
import type { Recorder } from '../../launch/recorder.js';
import { checkHolds } from '../capacity.js';
import type { UniqueOptions } from '../select/index.js';
import { runsOf } from '../select/job.js';
import { dispatch, type On } from '../systems.js';
import { combining } from '../working-type.js';
import { reduceByKeyKernel, runLengthKernel } from './reduce.js';
import { type ByKey, runByKey } from './run.js';
import { scanByKeyKernel } from './scan.js';

type Any = ElementIterator<unknown>;
type Keys<Key> = [first: ElementIterator<Key>, last: ElementIterator<Key>];

export interface ByKeyOptions<Key> extends UniqueOptions<Key> {
  /** Gives the same bits in every run on one device, where rounding could differ. It reads the input twice. */
  readonly deterministic?: boolean;
}

export interface ScanByKeyOptions<Key, T> extends ByKeyOptions<Key> {
  /** What comes before the first item of each run. Default: the operator's identity. */
  readonly initial?: T | Scalar;
}

type Reduction<Key, T, R> = [
  ...Keys<Key>,
  values: ElementIterator<T>,
  keysOutput: Any,
  valuesOutput: Any,
  count: Any,
  operator?: Combiner<R>,
  options?: ByKeyOptions<NoInfer<Key>>,
];

function reduceRuns<Key, T, R>(
  kernel: ByKey['kernel'],
  recorder: Recorder | undefined,
  ...args: Reduction<Key, T, R>
): void {
  const [first, last, values, keysOutput, valuesOutput, count, operator, options = {}] = args;
  const columns = [
    { input: first.sequence, output: keysOutput.sequence, side: 'kept' },
    { input: values.sequence, output: valuesOutput.sequence, side: 'runs' },
  ] as const;
  const job = {
    ...runsOf(first.sequence, options.equal),
    count: countOf(first, last),
    columns,
    keptCount: count.sequence,
  };
  const { monoid } = combining(operator, values.type, valuesOutput.sequence);
  runByKey(recorder, { ...job, kernel, monoid }, options);
}

/** Writes the first key of each run and the total of its values, and to `count` the number of runs. */
export function reduceByKey<Key, T, R = T>(...args: On<Reduction<Key, T, R>>): void {
  dispatch(signatures.reduceByKey, args, (recorder, ...rest) =>
    reduceRuns<Key, T, R>(reduceByKeyKernel, recorder, ...rest),
  );
}

/** Writes the first key and the length of each run, and to `count` the number of runs. */
export function runLengthEncode<Key>(
  ...args: On<[...Keys<Key>, keysOutput: Any, lengthsOutput: Any, count: Any, options?: UniqueOptions<NoInfer<Key>>]>
): void {
  dispatch(signatures.runLengthEncode, args, (recorder, first, last, keysOutput, lengthsOutput, count, options) => {
    checkHolds('The length of a run', lengthsOutput.sequence, countOf(first, last));
    const ones = constantIterator(u32, 1);
    reduceRuns(runLengthKernel, recorder, first, last, ones, keysOutput, lengthsOutput, count, sum(u32), options);
  });
}

type Scan<Key, T, Out, R, Options> = [
  ...Keys<Key>,
  values: ElementIterator<T>,
  output: ElementIterator<Out>,
  operator?: Combiner<R>,
  options?: Options,
];

function scanRuns<Key, T, Out, R>(
  exclusive: boolean,
  recorder: Recorder | undefined,
  ...[first, last, values, output, operator, options = {}]: Scan<Key, T, Out, R, ScanByKeyOptions<Key, R>>
): ElementIterator<Out> {
  const count = countOf(first, last);
  const columns = [{ input: values.sequence, output: output.sequence, side: 'all' } as const];
  const job = { ...runsOf(first.sequence, options.equal), count, columns, keptCount: discardIterator().sequence };
  const { monoid, initial } = combining(operator, values.type, output.sequence, options.initial);
  runByKey(recorder, { ...job, kernel: scanByKeyKernel, monoid, exclusive, initial }, options);
  return output.plus(count);
}

/** Writes for each value the total of its run up to it. Returns the end of the output. */
export function inclusiveScanByKey<Key, T, Out, R = T>(
  ...args: On<Scan<Key, T, Out, R, ScanByKeyOptions<NoInfer<Key>, NoInfer<R>>>>
): ElementIterator<Out> {
  return dispatch(signatures.inclusiveScanByKey, args, (recorder, ...rest) =>
    scanRuns<Key, T, Out, R>(false, recorder, ...rest),
  );
}

/** Writes for each value the total of its run before it. Returns the end of the output. */
export function exclusiveScanByKey<Key, T, Out, R = T>(
  ...args: On<Scan<Key, T, Out, R, ScanByKeyOptions<NoInfer<Key>, NoInfer<R>>>>
): ElementIterator<Out> {
  return dispatch(signatures.exclusiveScanByKey, args, (recorder, ...rest) =>
    scanRuns<Key, T, Out, R>(true, recorder, ...rest),
  );
}
