import {
  DeviceVector,
  HostVector,
  segmentedSort,
  segmentedSortPairs,
  sort,
  sortPairs,
  u32,
} from '@primbench/primitives';
import { expectSame, onDevice, randomVector } from './elements.js';

/** Random keys, of which many repeat. */
export function repeatingKeys(type, length, random) {
  const keys = randomVector(type, length, random);
  for (let i = 1; i < length; i += 1 + random(2)) {
    const from = random(i) * type.size;
    keys.bytes.copyWithin(i * type.size, from, from + type.size);
  }
  return keys;
}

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

/** For each position, where its segment starts. One outside all segments is alone. */
function startsOf(offsets, length) {
  const starts = Uint32Array.from({ length }, (_, index) => index);
  offsets.slice(1).forEach((end, segment) => starts.fill(offsets[segment], offsets[segment], end));
  return starts;
}

/** Sorts on the device, with `offsets` in segments, and holds every byte of the outputs and around them against the host's stable sort. */
export async function expectSort(device, keys, values, random, settings = {}) {
  const {
    shift = 0,
    chunkLength,
    inPlace,
    limit,
    offsets,
    algorithms = offsets ? [segmentedSort, segmentedSortPairs] : [sort, sortPairs],
    ranks = ranksOf(keys, settings.bits),
    ...options
  } = settings;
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
  const [ofKeys, ofPairs] = algorithms;
  const bounds = offsets && new DeviceVector(device, u32, offsets);
  if (bounds) others.push(bounds.begin(), bounds.end());
  (values ? ofPairs : ofKeys)(first, first.plus(length), ...others, ...outputs, { ...options, deviceCount });

  const [sign, starts] = [options.descending ? -1 : 1, startsOf(offsets ?? [0, length], length)];
  const order = [...ranks.keys()]
    .slice(0, limit)
    .sort((a, b) => starts[a] - starts[b] || sign * (Number(ranks[a] > ranks[b]) - Number(ranks[a] < ranks[b])));
  const label = `${length} items, ${JSON.stringify({ ...settings, ranks: undefined, offsets: offsets?.slice(0, 50) })}:`;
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
