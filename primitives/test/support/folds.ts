import { DeviceVector, exclusiveScan, HostVector, inclusiveScan, reduce, struct, u32 } from '@primbench/primitives';
import { scalarParts } from '../../src/elements/words.js';
import { expectSame, onDevice, randomVector } from './elements.js';

/** Any integers, and floats so small and whole that no order of adding them rounds. */
export function summands(type, length, random) {
  const vector = randomVector(type, length, random);
  const view = new DataView(vector.bytes.buffer);
  for (const { type: scalar, offset } of scalarParts(type).filter((part) => part.type.layout.kind === 'float')) {
    for (let i = 0; i < length; i++) scalar.write(view, i * type.size + offset, random(7) - 3);
  }
  return vector;
}

/** Composes the maps x → m x + c. Any item out of its place changes the result, since m is odd. */
export function affine(scalar) {
  const type = struct({ m: scalar, c: scalar });
  const times = (a, b) => scalar.convert(BigInt(a) * BigInt(b));
  const operator = {
    wgsl: `${type.wgsl.type}(a.m * b.m, a.c * b.m + b.c)`,
    identity: { m: 1, c: 0 },
    host: (a, b) => ({ m: times(a.m, b.m), c: scalar.add(times(a.c, b.m), b.c) }),
  };
  const items = (length, random) => {
    const vector = randomVector(type, length, random);
    for (let i = 0; i < length; i++) vector.bytes[i * type.size] |= 1;
    return vector;
  };
  return { operator, items };
}

export const folds = { reduce, inclusiveScan, exclusiveScan };

/** Runs a reduce or a scan on the device, and holds its output and all around it against a plain loop. */
export async function expectFold(device, name, items, operator, random, settings = {}) {
  const { shift = 0, chunkLength, inPlace, limit, ...options } = settings;
  const { type, length } = items;
  const surrounded = randomVector(type, shift + length + 3, random);
  surrounded.bytes.set(items.bytes, shift * type.size);
  const start = inPlace ? shift : 2 * shift;
  const expected = inPlace ? new HostVector(type, surrounded) : randomVector(type, start + length + 3, random);
  const input = onDevice(device, surrounded, chunkLength);
  const output = inPlace ? input : onDevice(device, expected, chunkLength);
  const deviceCount = limit === undefined ? undefined : new DeviceVector(device, u32, [0, limit]).begin().plus(1);
  const first = input.begin().plus(shift);
  folds[name](first, first.plus(length), output.begin().plus(start), operator, { ...options, deviceCount });

  let total = type.from(options.initial ?? operator.identity);
  for (let i = 0; i < Math.min(length, limit ?? length); i++) {
    if (name === 'exclusiveScan') expected.set(start + i, total);
    total = operator.host(total, items.at(i));
    if (name === 'inclusiveScan') expected.set(start + i, total);
  }
  if (name === 'reduce') expected.set(start, total);
  const label = `${name} of ${length}, ${JSON.stringify({ ...settings, initial: undefined })}:`;
  expectSame(await output.read(), expected, { label, bitwise: false });
  for (const vector of [input, output]) vector.destroy();
}
