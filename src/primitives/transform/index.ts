import type { Recorder } from '../buffers.js';
import type { Config } from '../config.js';
import { type ElementIterator, transformIterator } from '../iterators.js';
import type { Mapping } from '../operators.js';
import { checkExtents, countOf, over } from '../ranges.js';
import { readAccesses, type Sequence, writeAccesses } from '../sequence.js';
import { dispatch, type On } from '../systems.js';
import { assignOnDevice } from './on-device.js';
import { assignOnHost } from './on-host.js';

export interface AlgorithmOptions {
  readonly config?: Config;
}

export function assign(
  recorder: Recorder | undefined,
  [input, output]: readonly [Sequence, Sequence],
  count: number,
  config?: Config,
): void {
  const extents = over([...readAccesses(input), ...writeAccesses(output)], count);
  const device = checkExtents(extents, { inPlace: true });
  if (count === 0 || !extents.some(({ writes }) => writes)) return;
  if (device) assignOnDevice(device, recorder, [input, output], count, config);
  else assignOnHost([input, output], count);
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
  return dispatch('transform', args, (recorder, first, last, output, mapping, options) => {
    const count = countOf(first, last);
    const input = mapping === undefined ? first : transformIterator(first, mapping);
    assign(recorder, [input.sequence, output.sequence], count, options?.config);
    return output.plus(count);
  });
}
