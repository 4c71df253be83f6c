// Runs the calls of calls.ts and checks them. It imports no test library, so that any runtime can run it.
import { DeviceVector, f32, f64, half, i16, tuple, u128, u32, u64, u8, Workspace } from '@primbench/primitives';
import { CALLS, repeatable } from './calls.js';

/** Every call, and for some the types that take other code. Each is a label, a name in `CALLS` and a type. */
export const CASES = [
  ...Object.keys(CALLS).map((name) => [name, u32]),
  ['fill', u8],
  ['transform', half],
  ['selectIf', u8],
  ['unique', i16],
  ['partitionIf', u64],
  ['argMin', f32],
  ['inclusiveScan', f64],
  ['inclusiveScan', tuple(u128, u128, u32)],
  ['reduceByKey', f32],
  ['histogramEven', f32],
  ['histogramRange', u8],
  ['lowerBound', u8],
  ['adjacentDifference in place', i16],
  ['sort', u8],
  ['sortPairs', u64],
  ['mergeSortPairs', u8],
  ['sortPairs of indices', f32],
  ['topK of many', f64],
  ['topK of rows', half],
  ['segmentedSortPairs', f64],
].map(([name, type]) => [`${name} of ${type.name}`, name, type]);

/** Runs of seeded items. Many are below 4, some are indices, and floats are small enough to be summed exactly. */
function itemsOf(type, length, seed) {
  let [state, item] = [seed + 1, type.from(1)];
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8;
  const any = () =>
    type.layout.kind === 'float' ? (random() % 61) - 30 : BigInt(random()) * 0x9e3779b97f4a7c15n + BigInt(random());
  const kinds = [() => item, () => item, () => random() % 4, any, type === u32 ? () => random() % length : any];
  return Array.from({ length }, () => (item = type.convert(kinds[random() % kinds.length]())));
}

/** Makes the call, and says where a vector first differs from what the host works out, if any does. */
export async function mistakeIn(device, name, type, length, more = {}) {
  const contents = [];
  const make = (own) =>
    new DeviceVector(device, own, contents[contents.push(itemsOf(own, length, contents.length)) - 1]);
  const options = { workspace: new Workspace(), ...more };
  const { call, vectors } = repeatable(name, type, make, options);
  const encoder = device.createCommandEncoder();
  call(encoder, length);
  device.queue.submit([encoder.finish()]);
  const written = CALLS[name].writes(type, ...contents);
  try {
    for (const [which, vector] of vectors.entries()) {
      const expected = (at) => written[which]?.[at] ?? contents[which][at];
      const found = await vector.toArray();
      const at = found.findIndex((item, index) => !vector.type.equal(item, expected(index)));
      if (at >= 0) return `Item ${at} of vector ${which} is ${found[at]}, not ${expected(at)}.`;
    }
    return undefined;
  } finally {
    for (const own of [...vectors, options.workspace]) own.destroy();
  }
}
