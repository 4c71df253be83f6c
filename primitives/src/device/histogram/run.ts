import { isSameType } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import { readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { over } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { beginOnDevice, checkCount, isBindable } from '../begin.js';
import { checkHolds } from '../capacity.js';
import { assignOnDevice } from '../transform/on-device.js';
import { type Binning, countItems } from './count.js';

export interface Histogram {
  readonly input: Sequence;
  readonly count: number;
  readonly output: Sequence;
  readonly bins: number;
  /** If they are on the device. */
  readonly edges?: Sequence;
}

/** They fill the least binding that WebGPU promises. */
const MOST_BINS = 33_554_432;

export function checkHistogram({ input: { type }, count, output, bins }: Histogram): void {
  if ('fields' in type.layout) {
    throw new TypeError(
      `A histogram counts integers or floats, not ${type.name}. Pick a field with transformIterator.`,
    );
  }
  if (bins < 1 || bins > MOST_BINS) throw new RangeError(`A histogram has from 1 to ${MOST_BINS} bins, not ${bins}.`);
  checkCount('histogram', count);
  checkHolds('A bin', output, count);
}

export function runHistogram<Shape>(
  recorder: Recorder | undefined,
  { input, count, output, bins, edges }: Histogram,
  options: AlgorithmOptions,
  binningFor: (call: Call) => Binning<Shape>,
): void {
  const extents = [...over(readAccesses(input), count), ...over(writeAccesses(output), bins)];
  if (edges) extents.push(...over(readAccesses(edges), bins + 1));
  const call = beginOnDevice('histogram', extents, options);
  const isDirect = output.kind === 'device' && isSameType(output.type, u32) && isBindable(output, bins);
  const counts = isDirect ? output : call.scratch.vector('bins', u32, bins);
  countItems(call, { input, count, output: counts }, binningFor(call), options.config);
  if (!isDirect) assignOnDevice(call, [counts, output], bins);
  call.finish(recorder);
}
