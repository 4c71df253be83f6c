import {
  DeviceVector,
  HostVector,
  lessThan,
  partitionFlagged,
  partitionIf,
  selectFlagged,
  selectFlaggedIf,
  selectIf,
  u32,
  unique,
  uniqueByKey,
} from '@primbench/primitives';
import { expect } from 'vitest';
import { expectSame, onDevice, randomVector } from './elements.js';

const copyElement = (from, index, to, place) =>
  to.bytes.set(from.bytes.subarray(index * from.type.size, (index + 1) * from.type.size), place * from.type.size);

/** Flags that are set with the chance `share`, by one bit anywhere in them. */
function flagsOf(type, length, share, random) {
  const flags = new HostVector(type, length);
  for (let i = 0; i < length; i++)
    if (random(1e6) < share * 1e6) flags.bytes[i * type.size + random(type.size)] = 1 << random(8);
  return flags;
}

/** Keys that change with the chance `share`, often in one bit only. */
export function keysOf(type, length, share, random) {
  const keys = randomVector(type, length, random);
  for (let i = 1; i < length; i++) {
    const changes = random(1e6) < share * 1e6;
    if (!changes || random(2)) copyElement(keys, i - 1, keys, i);
    if (changes) keys.bytes[i * type.size + random(Math.min(16, type.size))] ^= 1 << random(8);
  }
  return keys;
}

export const startsRun = (keys) => (i) => i === 0 || !keys.type.equal(keys.at(i - 1), keys.at(i));

/** Each gives its host inputs, of which the first `moved` have outputs, the plain rule, and the call. */
export const algorithms = {
  flag(type, flagType, length, share, random) {
    const flags = flagsOf(flagType, length, share, random);
    const inputs = [randomVector(type, length, random), flags];
    const call = ([data, marks], [out], ...rest) => selectFlagged(data, data.plus(length), marks, out, ...rest);
    return { inputs, moved: 1, keeps: (i) => Number(flags.at(i)) !== 0, call };
  },
  predicatedFlag(type, flagType, length, share, random) {
    const flags = flagsOf(flagType, length, 1 - share, random);
    const inputs = [randomVector(type, length, random), flags];
    const call = ([data, marks], [out], count, options) =>
      selectFlaggedIf(data, data.plus(length), marks, out, count, lessThan(flagType, 1), options);
    return { inputs, moved: 1, keeps: (i) => flags.at(i) < 1, call };
  },
  predicate(type, _, length, share, random) {
    const data = randomVector(type, length, random);
    const limit = type.from(100);
    if (share === 0 || share === 1) for (let i = 0; i < length; i++) data.set(i, share ? i % 100 : 100 + (i % 20));
    const call = ([first], [out], count, options) =>
      selectIf(first, first.plus(length), out, count, lessThan(type, limit), options);
    return { inputs: [data], moved: 1, keeps: (i) => type.less(data.at(i), limit), call };
  },
  unique(type, _, length, share, random) {
    const keys = keysOf(type, length, share, random);
    const call = ([first], [out], ...rest) => unique(first, first.plus(length), out, ...rest);
    return { inputs: [keys], moved: 1, keeps: startsRun(keys), call };
  },
  uniqueByKey(type, valueType, length, share, random) {
    const keys = keysOf(type, length, share, random);
    const call = ([first, values], outs, ...rest) => uniqueByKey(first, first.plus(length), values, ...outs, ...rest);
    return { inputs: [keys, randomVector(valueType, length, random)], moved: 2, keeps: startsRun(keys), call };
  },
};

/** The same, with a second output for the items that are not kept. */
export const partitions = {
  flag(type, flagType, length, share, random) {
    const call = ([data, marks], outs, ...rest) => partitionFlagged(data, data.plus(length), marks, ...outs, ...rest);
    return { ...algorithms.flag(type, flagType, length, share, random), twoWay: true, call };
  },
  predicate(type, _, length, share, random) {
    const call = ([first], outs, count, options) =>
      partitionIf(first, first.plus(length), ...outs, count, lessThan(type, 100), options);
    return { ...algorithms.predicate(type, _, length, share, random), twoWay: true, call };
  },
};

/** Runs a select on the device, and holds every byte of its outputs against a plain loop. Returns the count. */
export async function expectSelect(device, problem, random, settings = {}) {
  const { chunkLength, shift = 0, limit, inPlace, ...options } = settings;
  const { inputs, moved, keeps, call, twoWay } = problem;
  const { length } = inputs[0];
  const shifted = inputs.map((input) => {
    const host = new HostVector(input.type, shift + length);
    host.bytes.set(input.bytes, shift * input.type.size);
    return onDevice(device, host, chunkLength);
  });
  const start = inPlace ? shift : 2 * shift;
  const expected = [];
  for (const vector of shifted.slice(0, moved)) {
    expected.push(inPlace ? await vector.read() : randomVector(vector.type, start + length + 1, random));
  }
  const outputs = inPlace ? shifted.slice(0, moved) : expected.map((host) => onDevice(device, host, chunkLength));
  const others = twoWay && randomVector(inputs[0].type, start + length + 1, random);
  if (others) outputs.push(onDevice(device, others, chunkLength));
  const deviceCount = limit === undefined ? undefined : new DeviceVector(device, u32, [limit]).begin();
  const count = new DeviceVector(device, u32, [7, 7, 7]);
  const starts = (vectors, index) => vectors.map((vector) => vector.begin().plus(index));
  call(starts(shifted, shift), starts(outputs, start), count.begin().plus(1), { ...options, deviceCount });

  let kept = 0;
  for (let i = 0; i < Math.min(length, limit ?? length); i++) {
    if (others && !keeps(i)) copyElement(inputs[0], i, others, start + i - kept);
    if (!keeps(i)) continue;
    expected.forEach((output, column) => copyElement(inputs[column], i, output, start + kept));
    kept++;
  }
  const label = `${length} items, ${JSON.stringify(settings)}:`;
  expect(await count.toArray(), label).toEqual([7, kept, 7]);
  for (const [column, output] of outputs.entries())
    expectSame(await output.read(), expected[column] ?? others, { label });
  for (const vector of [...shifted, ...outputs, count]) vector.destroy();
  return kept;
}
