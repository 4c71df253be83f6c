import type { Scalar } from '../../elements/element-type.js';
import { writeAccesses } from '../../iterators/accesses.js';
import { constantIterator, type ElementIterator } from '../../iterators/iterators.js';
import { countOf, over } from '../../iterators/ranges.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { withDefaults } from '../../tuning/config.js';
import { checkLength } from '../../vectors/host-vector.js';
import { beginOnDevice } from '../begin.js';
import { dispatch, type On } from '../systems.js';
import { assign } from '../transform/index.js';
import { fillOnDevice, usualFill } from './on-device.js';

function fillRange<T>(
  recorder: Recorder | undefined,
  first: ElementIterator<T>,
  count: number,
  value: NoInfer<T> | Scalar,
  options: AlgorithmOptions = {},
): ElementIterator<T> {
  const { sequence, type } = first;
  const last = first.plus(checkLength(count));
  if (sequence.kind === 'device' && 16 % type.size === 0) {
    const held = type.from(value);
    const call = beginOnDevice('fill', over(writeAccesses(sequence), count), options);
    if (count > 0) fillOnDevice(call, sequence, count, held);
    call.finish(recorder);
  } else if (sequence.kind !== 'discard') {
    // The parameters of a fill mean nothing to a transform, so they are only checked.
    withDefaults('fill', usualFill, options.config);
    assign('fill', recorder, [constantIterator(type, value).sequence, sequence], count, { ...options, config: {} });
  }
  return last;
}

/** Assigns `value` to the elements from `first` to `last`. */
export function fill<T>(
  ...args: On<
    [first: ElementIterator<T>, last: ElementIterator<T>, value: NoInfer<T> | Scalar, options?: AlgorithmOptions]
  >
): void {
  dispatch(signatures.fill, args, (recorder, first, last, value, options) => {
    fillRange(recorder, first, countOf(first, last), value, options);
  });
}

/** Assigns `value` to `count` elements from `first`, and returns the iterator after them. */
export function fillN<T>(
  ...args: On<[first: ElementIterator<T>, count: number, value: NoInfer<T> | Scalar, options?: AlgorithmOptions]>
): ElementIterator<T> {
  return dispatch(signatures.fillN, args, fillRange<T>);
}
