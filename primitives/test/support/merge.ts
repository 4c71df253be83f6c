import { HostVector, merge, mergePairs } from '@primbench/primitives';
import { scalarParts } from '../../src/elements/words.js';
import { callOptions, expectSame, randomVector, surroundedOnDevice } from './elements.js';
import { ranksOf } from './sort.js';

const bytesAt = ({ type: { size }, bytes }, index) => bytes.subarray(index * size, (index + 1) * size);

/** The items of `vector` at these indices, with all their bytes. */
export function picked(vector, indices) {
  const items = new HostVector(vector.type, indices.length);
  indices.forEach((from, to) => items.bytes.set(bytesAt(vector, from), to * vector.type.size));
  return items;
}

/** An order for any type that has many ties: by the low bits of its first byte. */
export function coarseOrder(keys, mask = 63) {
  const [{ path, type }] = scalarParts(keys.type);
  const bits = (name) => `(bitcast<u32>(${name}${path}${type.size > 4 ? '.x' : ''}) & ${mask}u)`;
  const ranks = Array.from({ length: keys.length }, (_, index) => bytesAt(keys, index)[0] & mask);
  return { less: `${bits('a')} < ${bits('b')}`, ranks };
}

/** The ranks in the default order, which goes field by field. */
function fieldRanks(keys) {
  return Array.from({ length: keys.length }, (_, index) =>
    scalarParts(keys.type).reduce((rank, { type, offset }) => {
      const [own] = ranksOf({ type, bytes: bytesAt(keys, index).subarray(offset), length: 1 });
      return (rank << BigInt(8 * type.size)) | own;
    }, 0n),
  );
}

/**
 * Sorts the first `inA` keys and the others, merges them on the device, and holds every byte of the outputs and around
 * them against the host's stable sort.
 */
export async function expectMerge(device, keys, values, inA, random, settings = {}) {
  const { ranks = fieldRanks(keys), ...rest } = settings;
  const sign = settings.descending ? -1 : 1;
  const sorted = (indices) =>
    indices.toSorted((a, b) => sign * (Number(ranks[a] > ranks[b]) - Number(ranks[a] < ranks[b])));
  const [a, b] = [[0, inA], [inA]].map((ends) => sorted([...ranks.keys()].slice(...ends)));
  const order = sorted([...a.slice(0, settings.limit), ...b]);

  const columns = (values ? [keys, values] : [keys]).map((items) => {
    const place = (contents) => surroundedOnDevice(device, contents, random, settings);
    const output = place(
      settings.inPlace ? picked(items, [...a, ...b]) : randomVector(items.type, keys.length, random),
    );
    const firsts = settings.inPlace
      ? [output.first, output.first.plus(inA)]
      : [a, b].map((indices) => place(picked(items, indices)).first);
    return { items, output, firsts };
  });
  const inputs = [a, b].flatMap(({ length }, side) => {
    const [first, ...others] = columns.map(({ firsts }) => firsts[side]);
    return [first, first.plus(length), ...others];
  });
  (values ? mergePairs : merge)(...inputs, ...columns.map(({ output }) => output.first), callOptions(device, rest));

  for (const { items, output } of columns) {
    output.host.bytes.set(picked(items, order).bytes, (settings.shift ?? 0) * items.type.size);
    const label = `${a.length} and ${b.length} items, ${JSON.stringify(rest)}:`;
    expectSame(await output.vector.read(), output.host, { label });
  }
}
