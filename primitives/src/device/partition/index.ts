// A select that also writes the other items. Both outputs keep the order of the input.
import type { ElementIterator } from '../../iterators/iterators.js';
import { nonZero, type Predicate, toOperator } from '../../iterators/operators.js';
import { countOf } from '../../iterators/ranges.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import { columnsOf, type Job } from '../select/job.js';
import { runSelect } from '../select/run.js';
import { dispatch, type On } from '../systems.js';

type Any = ElementIterator<unknown>;
type Input<T> = [first: ElementIterator<T>, last: ElementIterator<T>];
type Outputs = [kept: Any, rejected: Any, count: Any];

function jobOf<T, Flag>(
  [first, last]: Input<T>,
  [kept, rejected, count]: Outputs,
  flags: ElementIterator<Flag>,
  predicate: Predicate<Flag>,
): Job {
  const columns = [
    ...columnsOf(first.sequence, kept.sequence),
    ...columnsOf(first.sequence, rejected.sequence, 'rejected'),
  ];
  const decision = { decider: flags.sequence, operator: toOperator(predicate), compares: false };
  return { ...decision, count: countOf(first, last), columns, keptCount: count.sequence };
}

/** Copies the items for which `predicate` holds to `kept`, and the others to `rejected`. `count` gets the number kept. */
export function partitionIf<T>(
  ...args: On<[...Input<T>, ...Outputs, predicate: Predicate<NoInfer<T>>, options?: AlgorithmOptions]>
): void {
  dispatch(signatures.partitionIf, args, (recorder, first, last, kept, rejected, count, predicate, options) =>
    runSelect(recorder, jobOf([first, last], [kept, rejected, count], first, predicate), options),
  );
}

/** The same, and it keeps the items whose flag is not zero. */
export function partitionFlagged<T>(
  ...args: On<[...Input<T>, flags: Any, ...Outputs, options?: AlgorithmOptions]>
): void {
  dispatch(signatures.partitionFlagged, args, (recorder, first, last, flags, kept, rejected, count, options) =>
    runSelect(recorder, jobOf([first, last], [kept, rejected, count], flags, nonZero(flags.type)), options),
  );
}
