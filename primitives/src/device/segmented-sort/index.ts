import type { Column } from '../../block/movers.js';
import { readAccesses, writeAccesses } from '../../iterators/accesses.js';
import type { ElementIterator } from '../../iterators/iterators.js';
import { countOf, over } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { beginOnDevice } from '../begin.js';
import { checkIndices } from '../capacity.js';
import { checkOffsets } from '../offsets.js';
import { listed } from '../sort/job.js';
import { dispatch, type On } from '../systems.js';
import { sortAnyLength } from './blocks.js';

type Any = ElementIterator<unknown>;
type Input<T> = [first: ElementIterator<T>, last: ElementIterator<T>];
type Offsets<Offset> = [offsetsFirst: ElementIterator<Offset>, offsetsLast: ElementIterator<Offset>];

export interface SegmentedSortOptions extends AlgorithmOptions {
  /** Puts the greatest key of each segment first. Equal keys still keep their order. */
  readonly descending?: boolean;
}

/** Kernels count the items and the segments together in 32 bits. */
const MOST = 0x3fff_ffff;

function run<T, Offset>(
  recorder: Recorder | undefined,
  [first, last, offsetsFirst, offsetsLast]: [...Input<T>, ...Offsets<Offset>],
  output: Any,
  options: SegmentedSortOptions,
  values?: Column<Sequence>,
): void {
  const [count, length] = [countOf(first, last), countOf(offsetsFirst, offsetsLast)];
  if ('fields' in first.type.layout) throw new TypeError(`A key is an integer or a float, not ${first.type.name}.`);
  if (Math.max(count, length) > MOST) {
    throw new RangeError(`A segmented sort takes at most ${MOST} items and offsets. Split the range.`);
  }
  const offsets = offsetsFirst.sequence;
  checkOffsets(offsets, length, count);
  if (values) checkIndices(values.input, values.output, count);
  const columns = { keys: { input: first.sequence, output: output.sequence }, values };
  const extents = listed(columns).flatMap((column) => [
    ...over(readAccesses(column.input), count, 'exactly'),
    ...over(writeAccesses(column.output), count),
  ]);
  const call = beginOnDevice('segmented sort', [...extents, ...over(readAccesses(offsets), length)], options);
  const { descending = false } = options;
  if (count > 0) sortAnyLength(call, { ...columns, start: 0, count, descending, offsets, segments: length - 1 });
  call.finish(recorder);
}

/** Sorts the keys from each offset up to the next, stably and in rising order. Keys outside all segments are copied. */
export function segmentedSort<T, Offset>(
  ...args: On<[...Input<T>, ...Offsets<Offset>, output: Any, options?: SegmentedSortOptions]>
): void {
  dispatch(signatures.segmentedSort, args, (recorder, first, last, offsetsFirst, offsetsLast, output, options = {}) =>
    run(recorder, [first, last, offsetsFirst, offsetsLast], output, options),
  );
}

/** The same, and each value goes with its key. */
export function segmentedSortPairs<T, Offset>(
  ...args: On<
    [...Input<T>, values: Any, ...Offsets<Offset>, keysOutput: Any, valuesOutput: Any, options?: SegmentedSortOptions]
  >
): void {
  dispatch(
    signatures.segmentedSortPairs,
    args,
    (recorder, first, last, values, offsetsFirst, offsetsLast, keysOutput, valuesOutput, options = {}) => {
      const moved = { input: values.sequence, output: valuesOutput.sequence };
      run(recorder, [first, last, offsetsFirst, offsetsLast], keysOutput, options, moved);
    },
  );
}
