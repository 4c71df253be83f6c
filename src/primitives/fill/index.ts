import type { Scalar } from '../../elements/element-type.js';
import type { Recorder } from '../buffers.js';
import { checkLength } from '../host-vector.js';
import { constantIterator, type ElementIterator } from '../iterators.js';
import { checkExtents, countOf, over } from '../ranges.js';
import { writeAccesses } from '../sequence.js';
import { dispatch, type On } from '../systems.js';
import { type AlgorithmOptions, assign } from '../transform/index.js';
import { fillOnDevice } from './on-device.js';

function fillRange<T>(
  recorder: Recorder | undefined,
  first: ElementIterator<T>,
  count: number,
  value: NoInfer<T> | Scalar,
  options?: AlgorithmOptions,
): ElementIterator<T> {
  const { sequence, type } = first;
  const last = first.plus(checkLength(count));
  if (sequence.kind === 'device' && 16 % type.size === 0) {
    const held = type.from(value);
    checkExtents(over(writeAccesses(sequence), count), { inPlace: false });
    if (count > 0) fillOnDevice(recorder, sequence, count, held, options?.config);
  } else if (sequence.kind !== 'discard') {
    assign(recorder, [constantIterator(type, value).sequence, sequence], count);
  }
  return last;
}

/** Assigns `value` to the elements from `first` to `last`. */
export function fill<T>(
  ...args: On<
    [first: ElementIterator<T>, last: ElementIterator<T>, value: NoInfer<T> | Scalar, options?: AlgorithmOptions]
  >
): void {
  dispatch('fill', args, (recorder, first, last, value, options) => {
    fillRange(recorder, first, countOf(first, last), value, options);
  });
}

/** Assigns `value` to `count` elements from `first`, and returns the iterator after them. */
export function fillN<T>(
  ...args: On<[first: ElementIterator<T>, count: number, value: NoInfer<T> | Scalar, options?: AlgorithmOptions]>
): ElementIterator<T> {
  return dispatch('fillN', args, fillRange<T>);
}
