import { transformIterator } from '../../fusion/iterators.js';
import { readAccesses, writeAccesses } from '../../iterators/accesses.js';
import type { ElementIterator } from '../../iterators/iterators.js';
import { type Mapping, toOperator } from '../../iterators/operators.js';
import { countOf, over } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import * as signatures from '../../iterators/signatures.js';
import { Rehearsal } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { beginCall, limitOf } from '../begin.js';
import { dispatch, type On } from '../systems.js';
import { withWideResult } from '../working-type.js';
import { assignOnDevice } from './on-device.js';
import { assignOnHost } from './on-host.js';

export function assign(
  label: string,
  recorder: Recorder | undefined,
  [input, output]: readonly [Sequence, Sequence],
  count: number,
  options: AlgorithmOptions,
): void {
  const extents = over(writeAccesses(output, readAccesses(input)), count, 'exactly');
  const call = beginCall(label, extents, options);
  if (count === 0 || !extents.some(({ writes }) => writes)) return;
  if (!call) {
    if (!(recorder instanceof Rehearsal)) assignOnHost([input, output], count, limitOf(options));
    return;
  }
  assignOnDevice(call, [input, output], count, options.config, call.limit);
  call.finish(recorder);
}

/**
 * Assigns `mapping(x)`, or without one `x`, for each `x` from `first` to `last` to `output`, converted to its type.
 * Returns the end of the output.
 */
export function transform<T, Out, R = T>(
  ...args: On<
    [
      first: ElementIterator<T>,
      last: ElementIterator<T>,
      output: ElementIterator<Out>,
      mapping?: Mapping<NoInfer<T>, R>,
      options?: AlgorithmOptions,
    ]
  >
): ElementIterator<Out> {
  return dispatch(signatures.transform, args, (recorder, first, last, output, mapping, options = {}) => {
    const count = countOf(first, last);
    const operator =
      mapping === undefined ? undefined : withWideResult(toOperator(mapping), first.type, output.sequence);
    const input = operator ? transformIterator(first, operator as Mapping<T, R>) : first;
    assign('transform', recorder, [input.sequence, output.sequence], count, options);
    return output.plus(count);
  });
}
