// What every algorithm does first.
import { withoutAssignment } from '../../elements/element-type.js';
import { ElementIterator } from '../iterators/iterators.js';
import { checkExtents, type Extent, over, overlap } from '../iterators/ranges.js';
import { type DeviceLeaf, readAccesses, type Sequence } from '../iterators/sequence.js';
import { Call } from '../launch/call.js';
import type { AlgorithmOptions } from '../launch/options.js';
import { assignOnDevice } from './transform/on-device.js';

export function limitOf({ deviceCount }: AlgorithmOptions): Sequence | undefined {
  if (deviceCount === undefined) return undefined;
  if (deviceCount instanceof ElementIterator && deviceCount.type.layout.kind === 'integer') return deviceCount.sequence;
  throw new TypeError('deviceCount is an iterator of an integer type, such as count.begin().');
}

/** The same items, but those that the call overwrites are first copied to its scratch memory. */
export function preserved(call: Call, purpose: string, sequence: Sequence, count: number): Sequence {
  if (sequence.kind !== 'device') {
    const inputs = sequence.inputs.map((input, index) => preserved(call, `${purpose}.${index}`, input, count));
    return inputs.every((input, i) => input === sequence.inputs[i]) ? sequence : ({ ...sequence, inputs } as Sequence);
  }
  if (!call.extents.some((extent) => extent.writes && overlap(extent, { leaf: sequence, count }))) return sequence;
  const copy = call.scratch.vector(purpose, sequence.type, count);
  const asPlain = (leaf: DeviceLeaf): DeviceLeaf => ({ ...leaf, type: withoutAssignment(leaf.type) });
  assignOnDevice(call, [asPlain(sequence), asPlain(copy)], count);
  return copy;
}

/** Checks the ranges that a call touches. Gives nothing if they are on the host. */
export function beginCall(label: string, ranges: readonly Extent[], options: AlgorithmOptions): Call | undefined {
  const limit = limitOf(options);
  const extents = limit ? [...ranges, ...over(readAccesses(limit), 1, 'anyhow')] : ranges;
  const device = checkExtents(extents);
  if (!device) return undefined;
  const call = new Call(label, device, extents, options);
  call.limit = limit && preserved(call, 'device count', limit, 1);
  return call;
}

/** The same, for an algorithm that has no version for the host. */
export function beginOnDevice(label: string, ranges: readonly Extent[], options: AlgorithmOptions): Call {
  const call = beginCall(label, ranges, options);
  if (call) return call;
  throw new TypeError(`A ${label} runs on the device. Give it device vectors, for every output too.`);
}
