import { DeviceVector, HostVector, sort, sortPairs, u32 } from '@primbench/primitives';
import { expectSame, onDevice, randomVector } from './elements.js';

/** A number for each key, whose order is the documented one. A NaN lies beyond the infinity of its sign. */
export function ranksOf({ type, bytes, length }, bits?) {
  const width = BigInt(8 * type.size);
  return Array.from({ length }, (_, index) => {
    const raw = bytes
      .subarray(index * type.size, (index + 1) * type.size)
      .reduceRight((all, byte) => (all << 8n) | BigInt(byte), 0n);
    const [half, size] = [1n << (width - 1n), BigInt.asUintN(Number(width) - 1, raw)];
    const asFloat = raw < half || size === 0n ? half + size : half - 1n - size;
    const rank =
      type.layout.kind === 'float' ? asFloat : type.layout.signed ? BigInt.asIntN(Number(width), raw) + half : raw;
    return bits ? BigInt.asUintN(bits[1] - bits[0], rank >> BigInt(bits[0])) : rank;
  });
}

/** Sorts on the device, and holds every byte of the outputs and around them against the host's stable sort. */
export async function expectSort(device, keys, values, random, settings = {}) {
  const { shift = 0, chunkLength, inPlace, limit, ranks = ranksOf(keys, settings.bits), ...options } = settings;
  const { length } = keys;
  const start = inPlace ? shift : 2 * shift;
  const columns = (values ? [keys, values] : [keys]).map((items) => {
    const { type } = items;
    const surrounded = randomVector(type, shift + length + 3, random);
    surrounded.bytes.set(items.bytes, shift * type.size);
    const expected = inPlace ? new HostVector(type, surrounded) : randomVector(type, start + length + 3, random);
    const input = onDevice(device, surrounded, chunkLength);
    return { items, surrounded, expected, input, output: inPlace ? input : onDevice(device, expected, chunkLength) };
  });
  const [first, ...others] = columns.map(({ input }) => input.begin().plus(shift));
  const deviceCount = limit === undefined ? undefined : new DeviceVector(device, u32, [limit]).begin();
  const outputs = columns.map(({ output }) => output.begin().plus(start));
  (values ? sortPairs : sort)(first, first.plus(length), ...others, ...outputs, { ...options, deviceCount });

  const sign = options.descending ? -1 : 1;
  const order = [...ranks.keys()]
    .slice(0, limit)
    .sort((a, b) => sign * (Number(ranks[a] > ranks[b]) - Number(ranks[a] < ranks[b])));
  const label = `${length} items, ${JSON.stringify({ ...settings, ranks: undefined })}:`;
  for (const { items, surrounded, expected, input, output } of columns) {
    const { size } = items.type;
    order.forEach((from, to) =>
      expected.bytes.set(items.bytes.subarray(from * size, (from + 1) * size), (start + to) * size),
    );
    expectSame(await output.read(), expected, { label });
    if (!inPlace) expectSame(await input.read(), surrounded, { label });
    for (const vector of [input, output]) vector.destroy();
  }
}
