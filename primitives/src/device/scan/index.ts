import type { Scalar } from '../../elements/element-type.js';
import type { ElementIterator } from '../../iterators/iterators.js';
import type { Combiner } from '../../iterators/monoids.js';
import { countOf } from '../../iterators/ranges.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { dispatch, type On } from '../systems.js';
import { combining } from '../working-type.js';
import { runScan } from './run.js';

export interface ScanOptions<T> extends AlgorithmOptions {
  /** Gives the same bits in every run on one device, where rounding could differ. It reads the input twice. */
  readonly deterministic?: boolean;
  /** What comes before the first item. Default: the operator's identity. */
  readonly initial?: T | Scalar;
}

type ScanArguments<T, Out, R, Options> = [
  first: ElementIterator<T>,
  last: ElementIterator<T>,
  output: ElementIterator<Out>,
  operator?: Combiner<R>,
  options?: Options,
];

function scan<T, Out, R>(
  exclusive: boolean,
  recorder: Recorder | undefined,
  ...[first, last, output, operator, options = {}]: ScanArguments<T, Out, R, ScanOptions<R>>
): ElementIterator<Out> {
  const { deterministic = false } = options;
  const { monoid, initial } = combining(operator, first.type, output.sequence, options.initial);
  const count = countOf(first, last);
  const ends = { input: first.sequence, output: output.sequence };
  runScan(recorder, { ...ends, count, monoid, initial, exclusive, inSteps: deterministic }, options);
  return output.plus(count);
}

/** Writes for each item the total of the items up to it. Returns the end of the output. */
export function inclusiveScan<T, Out, R = T>(
  ...args: On<ScanArguments<T, Out, R, ScanOptions<NoInfer<R>>>>
): ElementIterator<Out> {
  return dispatch(signatures.inclusiveScan, args, (recorder, ...rest) => scan<T, Out, R>(false, recorder, ...rest));
}

/** Writes for each item the total of the items before it. Returns the end of the output. */
export function exclusiveScan<T, Out, R = T>(
  ...args: On<ScanArguments<T, Out, R, ScanOptions<NoInfer<R>>>>
): ElementIterator<Out> {
  return dispatch(signatures.exclusiveScan, args, (recorder, ...rest) => scan<T, Out, R>(true, recorder, ...rest));
}
