import type { ElementIterator } from '../../iterators/iterators.js';
import type { Combiner } from '../../iterators/monoids.js';
import { countOf } from '../../iterators/ranges.js';
import * as signatures from '../../iterators/signatures.js';
import { checkOffsets } from '../offsets.js';
import type { ReduceOptions } from '../reduce/index.js';
import { dispatch, type On } from '../systems.js';
import { combining } from '../working-type.js';
import { runSegments } from './run.js';

/** Combines each segment of the items, from one offset up to the next, into one element of `output`. */
export function segmentedReduce<T, Offset, R = T>(
  ...args: On<
    [
      first: ElementIterator<T>,
      last: ElementIterator<T>,
      offsetsFirst: ElementIterator<Offset>,
      offsetsLast: ElementIterator<Offset>,
      output: ElementIterator<unknown>,
      operator?: Combiner<R>,
      options?: ReduceOptions<NoInfer<R>>,
    ]
  >
): void {
  dispatch(
    signatures.segmentedReduce,
    args,
    (recorder, first, last, offsetsFirst, offsetsLast, output, operator, options = {}) => {
      const [count, length] = [countOf(first, last), countOf(offsetsFirst, offsetsLast)];
      checkOffsets(offsetsFirst.sequence, length, count);
      const { monoid, initial } = combining(operator, first.type, output.sequence, options.initial);
      const fold = { input: first.sequence, count, monoid, initial };
      runSegments(
        recorder,
        { ...fold, offsets: offsetsFirst.sequence, segments: length - 1, output: output.sequence },
        options,
      );
    },
  );
}
