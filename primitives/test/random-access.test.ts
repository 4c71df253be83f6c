import {
  countingIterator,
  DeviceVector,
  f32,
  f64,
  fill,
  gather,
  half,
  histogramEven,
  HostVector,
  i16,
  i32,
  i64,
  i8,
  inclusiveScan,
  mat4x4f,
  maximum,
  partitionIf,
  permutationIterator,
  precompile,
  predicateIterator,
  reduce,
  reduceByKey,
  scatter,
  selectIf,
  sortPairs,
  transform,
  transformIterator,
  u128,
  u32,
  u8,
  unique,
  vec3f,
  Workspace,
  zipIterator,
} from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { disguised, plainDevice } from './support/devices.js';
import {
  allTypes,
  countOnDevice,
  expectSame,
  integers,
  onDevice,
  randomVector,
  sample,
  seeded,
  someOf,
  threeBytes,
  twelveBytes,
} from './support/elements.js';
import { freshAdapter, testDevice } from './support/gpu.js';
import { mockDevice } from './support/mock-device.js';

const device = await testDevice();
const plain = await plainDevice();
/** Its bindings hold 256 u32, so that a vector of a few thousand has more chunks than a kernel can bind. */
const cramped = disguised(await (await freshAdapter()).requestDevice(), {
  limits: { maxStorageBufferBindingSize: 1024 },
});

const upTo = (length) => Array.from({ length }, (_, index) => index);
const whole = (vector) => [vector.begin(), vector.end()];
const words = (contents, on = device) => new DeviceVector(on, u32, contents);
const zipOf = (vectors) => zipIterator(...vectors.map((vector) => vector.begin()));
const bytesAt = ({ bytes, type }, index) => bytes.subarray(index * type.size, (index + 1) * type.size);

/** Mostly below `length`, often in runs. The rest are negative, just too great, or in range only in their low word. */
function randomIndices(type, count, length, random) {
  let last = 0;
  const strays = [-1, length, length + 1, 2 ** 32 + 1, -(2 ** 32), 2 ** 31];
  const next = () => (random(8) === 0 ? strays[random(6)] : (last = random(2) ? last + 1 : random(length + 1)));
  return new HostVector(
    type,
    upTo(count).map(() => type.convert(next())),
  );
}

const cases = [...allTypes, vec3f, mat4x4f].map((type, at) => ({
  type,
  indexType: integers[(3 * at + 4) % integers.length],
}));
const isAlways = ({ type }) => [u8, threeBytes].includes(type);
const chosen = [
  ...cases.filter(isAlways),
  ...someOf(
    cases.filter((each) => !isAlways(each)),
    3,
    5,
  ),
];

describe.each(chosen)('$type.name by indices of $indexType.name', ({ type, indexType }) => {
  const random = seeded(type.size);
  const settings = [
    { count: 1500, length: 120, shift: 0 },
    { count: 333, length: 700, shift: 3, chunkLength: 512, limit: 301 },
    { count: 333, length: 700, shift: 3, chunkLength: 48, limit: 400 },
  ];

  /** Runs `work` on the device and on the host. The last vector must then be `expected`, padding included. */
  async function expectBytes(hosts, { chunkLength, limit }, expected, work) {
    const vectors = hosts.map((host) => onDevice(device, host, chunkLength));
    work(...vectors, countOnDevice(device, limit));
    expectSame(await vectors.at(-1).read(), expected);
    work(...hosts, limit === undefined ? undefined : new HostVector(u32, [limit]).begin());
    expectSame(hosts.at(-1), expected);
  }

  test('gather copies the bytes, and gives zero outside the values', async () => {
    for (const setting of settings) {
      const { count, length, shift, limit = count } = setting;
      const indices = randomIndices(indexType, count, length, random);
      const [values, output] = [
        randomVector(type, shift + length + 2, random),
        randomVector(type, shift + count + 2, random),
      ];
      const expected = new HostVector(type, output);
      indices
        .toArray()
        .slice(0, limit)
        .forEach((index, at) => {
          if (index >= 0 && index < length) bytesAt(expected, shift + at).set(bytesAt(values, shift + Number(index)));
          else bytesAt(expected, shift + at).fill(0);
        });
      await expectBytes([indices, values, output], setting, expected, (indices, values, output, deviceCount) => {
        const first = values.begin().plus(shift);
        const end = gather(...whole(indices), first, first.plus(length), output.begin().plus(shift), { deviceCount });
        expect(end.index).toBe(shift + count);
      });
    }
  });

  test('a deterministic scatter writes the last item of each index, and nothing else', async () => {
    for (const setting of settings) {
      const { count, length, shift, limit = count } = setting;
      const indices = randomIndices(indexType, count, length, random);
      const [items, output] = [randomVector(type, count, random), randomVector(type, shift + length + 2, random)];
      const expected = new HostVector(type, output);
      indices
        .toArray()
        .slice(0, limit)
        .forEach((index, at) => {
          if (index >= 0 && index < length) bytesAt(expected, shift + Number(index)).set(bytesAt(items, at));
        });
      await expectBytes([indices, items, output], setting, expected, (indices, items, output, deviceCount) => {
        const first = output.begin().plus(shift);
        scatter(...whole(items), indices.begin(), first, first.plus(length), { deviceCount, deterministic: true });
      });
    }
  });

  test('any scatter writes one of the items of each index, as a whole', async () => {
    const [count, length] = [type.size > 16 ? 2000 : 20_000, 101];
    const [indices, items] = [randomIndices(indexType, count, length, random), randomVector(type, count, random)];
    const output = new DeviceVector(device, type, length);
    scatter(...whole(onDevice(device, items)), onDevice(device, indices).begin(), ...whole(output));
    const got = await output.read();
    const isExplained = new Set(
      indices
        .toArray()
        .filter(
          (index, at) =>
            index >= 0 && index < length && !Buffer.compare(bytesAt(got, Number(index)), bytesAt(items, at)),
        )
        .map(Number),
    );
    expect(isExplained.size).toBe(length);
  });
});

test('values with more chunks than a kernel can bind are gathered and scattered, also in place', async () => {
  const order = sample(upTo(3000), 3000, seeded(1));
  const [indices, values] = [
    words(order, cramped),
    words(
      upTo(3000).map((x) => 7 * x),
      cramped,
    ),
  ];
  gather(...whole(indices), ...whole(values), values.begin());
  expect(await values.toArray()).toEqual(order.map((x) => 7 * x));
  scatter(...whole(values), indices.begin(), ...whole(values), { deterministic: true });
  expect(await values.toArray()).toEqual(upTo(3000).map((x) => 7 * x));
  gather(...whole(indices), values.begin(), values.begin().plus(2900), indices.begin());
  expect(await indices.toArray()).toEqual(order.map((x) => (x < 2900 ? 7 * x : 0)));
  const permuted = permutationIterator(values.begin(), indices.begin());
  expect(() => reduce(permuted, permuted.plus(9), words(1, cramped).begin())).toThrow('gather the vectors');
});

test('more columns than a kernel can bind are gathered and scattered', async () => {
  const indices = words([2, 9, 0, 1], plain);
  const make = (contents) => upTo(5).map((column) => words(contents(column), plain));
  const [columns, gathered, back] = [
    make((column) => [column, 10 + column, 20 + column]),
    make(() => 4),
    make(() => 3),
  ];
  gather(...whole(indices), zipOf(columns), zipOf(columns).plus(3), zipOf(gathered));
  scatter(zipOf(gathered), zipOf(gathered).plus(4), indices.begin(), zipOf(back), zipOf(back).plus(3));
  for (const column of upTo(5)) {
    expect(await gathered[column].toArray()).toEqual([20 + column, 0, column, 10 + column]);
    expect(await back[column].toArray()).toEqual([column, 10 + column, 20 + column]);
  }
});

test('permutation iterators nest among the others, and convert, as on the host', async () => {
  const random = seeded(2);
  const hosts = [
    randomIndices(i16, 200, 50, random),
    randomIndices(u128, 50, 70, random),
    randomVector(i8, 70, random),
    new HostVector(u8, sample(upTo(256), 200, random)),
    randomVector(i64, 220, random),
    randomVector(i16, 230, random),
  ];
  function work(outer, inner, values, places, wide, narrow) {
    const doubled = transformIterator(values.begin(), { wgsl: '2 * x', result: i32, host: (x) => 2 * x });
    const pairs = zipIterator(permutationIterator(doubled, inner.begin()), countingIterator(u32, 5));
    const first = permutationIterator(pairs, outer.begin());
    const odd = predicateIterator(narrow.begin(), countingIterator(u32), { wgsl: 'x % 2 == 1', host: (x) => x % 2 });
    transform(first, first.plus(200), permutationIterator(zipIterator(wide.begin(), odd), places.begin()));
  }
  const vectors = hosts.map((host) => onDevice(device, host));
  work(...vectors);
  work(...hosts);
  for (const [at, host] of hosts.entries()) expectSame(await vectors[at].read(), host);
});

test('the other algorithms read and write through permutation iterators', async () => {
  const count = 5000;
  const random = seeded(3);
  const [from, to] = [sample(upTo(count), count, random), sample(upTo(count), count, random)];
  const data = upTo(count).map(() => random(200));
  const items = from.map((index) => data[index]);
  const first = permutationIterator(onDevice(device, new HostVector(u8, data), 512).begin(), words(from).begin());
  const [range, places, total] = [[first, first.plus(count)], words(to).begin(), words(1)];
  async function expectOutput(expected, work) {
    const output = onDevice(device, new HostVector(u32, upTo(count).fill(9)), 1024);
    work(permutationIterator(output.begin(), places));
    const got = await output.toArray();
    expect(to.map((index) => got[index])).toEqual(upTo(count).map((at) => expected[at] ?? 9));
  }
  let sum = 0;
  await expectOutput(
    items.map((x) => (sum += x)),
    (output) => inclusiveScan(...range, output),
  );
  await expectOutput([sum], (output) => reduce(...range, output));
  await expectOutput([4, 4], (output) => fill(output, output.plus(2), 4));
  await expectOutput(
    items.filter((x) => x < 50),
    (output) => selectIf(...range, output, total.begin(), 'x < 50'),
  );
  await expectOutput(
    upTo(count).sort((a, b) => items[a] - items[b]),
    (output) => sortPairs(...range, countingIterator(u32), words(count).begin(), output),
  );
  const halves = [0, 1].map((bin) => items.filter((x) => Math.floor(x / 100) === bin).length);
  await expectOutput(halves, (output) => histogramEven(...range, output, output.plus(2), 0, 200));
  const keys = words(upTo(count).map((at) => at >> 12));
  const head = items.slice(0, 4096).reduce((a, b) => a + b);
  await expectOutput([head, sum - head], (output) =>
    reduceByKey(...whole(keys), first, words(count).begin(), output, total.begin()),
  );
});

test('what is read by index is as it was before the call', async () => {
  const count = 30_000;
  const workspace = new Workspace();
  const values = words(upTo(count).map((x) => x + 1));
  transform(
    ...whole(values),
    values.begin(),
    { wgsl: 'x + old(29999 - (x - 1))', reads: { old: values } },
    { workspace },
  );
  expect(new Set(await values.toArray())).toEqual(new Set([count + 1]));
  const some = permutationIterator(values.begin(), words(upTo(count).map((x) => x % 2)).begin());
  transform(some, some.plus(count), some, 'x + 1', { workspace });
  expect((await values.read(0, 3)).toArray()).toEqual([count + 2, count + 2, count + 1]);
});

test('views of one buffer are gathered and scattered, and its other bytes stay', async () => {
  const before = [9, 2, 0, 1, 10, 11, 20, 21, 30, 31, 9, ...upTo(12).fill(0), 9];
  const arena = words(before);
  const view = (type, word) => new DeviceVector(device, type, 3, { buffer: arena.chunks[0].buffer, offset: 4 * word });
  const [indices, values, gathered, scattered] = [view(u32, 1), view(i64, 4), view(i64, 11), view(i64, 17)];
  gather(...whole(indices), ...whole(values), gathered.begin());
  scatter(...whole(values), indices.begin(), ...whole(scattered));
  expect(await arena.toArray()).toEqual(before.toSpliced(11, 12, 30, 31, 10, 11, 20, 21, 20, 21, 30, 31, 10, 11));
});

test('on a GPU every kernel of a scatter stores an item of 16 bytes at once, so that two cannot mix', async () => {
  const { device, shaders } = mockDevice('nvidia', { standIns: true });
  const [items, output] = [0, 1].map(() => new DeviceVector(device, u128, 5000));
  await precompile((stream) => scatter(stream, ...whole(items), words(5000, device).begin(), ...whole(output)));
  const written = shaders.flatMap(({ code }) => code.match(/read_write> \w+: .*;/g) ?? []);
  expect(new Set(written.map((line) => line.split(': ')[1]))).toEqual(new Set(['array<vec4u>;']));
});

test('an empty range has no items to read or write', async () => {
  const [indices, none, output] = [words([0, 1]), words(0), words([5, 5])];
  scatter(...whole(output), indices.begin(), ...whole(none));
  gather(...whole(none), ...whole(indices), output.begin());
  expect(await output.toArray()).toEqual([5, 5]);
  gather(...whole(indices), ...whole(none), output.begin());
  expect(await output.toArray()).toEqual([0, 0]);
});

describe('an operator that reads vectors', () => {
  test('may be of any kind, and use a name that another or the kernel has', async () => {
    const items = new DeviceVector(device, i32, [2, -1, 0, 1, 1, 3]);
    const [output, count] = [new DeviceVector(device, i32, 6), words(1)];
    const [small, groups] = [new DeviceVector(device, i8, [-5, 6, 7]), words([9, 1, 2, 2])];
    const mapped = transformIterator(items.begin(), { wgsl: 'thread(x)', reads: { thread: small } });
    const predicate = { wgsl: 'x > bound()', helpers: 'fn bound() -> i32 { return i32(thread(0)) - 1; }' };
    selectIf(mapped, mapped.plus(6), output.begin(), count.begin(), {
      ...predicate,
      reads: { thread: groups.begin().plus(1) },
    });
    expect((await output.read(0, await count.at(0))).toArray()).toEqual([7, 6, 6]);

    const reads = { group: groups };
    unique(...whole(items), output.begin(), count.begin(), { equal: { wgsl: 'group(a) == group(b)', reads } });
    expect((await output.read(0, await count.at(0))).toArray()).toEqual([2, -1, 0, 1, 3]);
    inclusiveScan(...whole(items), output.begin(), { wgsl: 'select(a, b, group(b) > group(a))', identity: -1, reads });
    expect(await output.toArray()).toEqual([2, 2, 0, 0, 0, 0]);
  });

  test('sees structs, and what an earlier call of the same submit wrote', async () => {
    const [items, peak] = [new DeviceVector(device, f32, [1, 4, 2]), new DeviceVector(device, f32, 1)];
    const camera = new DeviceVector(device, twelveBytes, [{ x: 0, y: 0.5, z: 0 }]);
    const encoder = device.createCommandEncoder();
    reduce(encoder, ...whole(items), peak.begin(), maximum(f32));
    transform(encoder, ...whole(items), items.begin(), {
      wgsl: '(x - peak(0)) * camera(0).y',
      reads: { peak, camera },
    });
    device.queue.submit([encoder.finish()]);
    expect(await items.toArray()).toEqual([-1.5, 0, -1]);
  });

  test('compares the values of types that WGSL lacks, and not their words', async () => {
    const [indices, output, count] = [words([0, 1, 2]), words(3), words(1)];
    const reads = { wide: new DeviceVector(device, f64, [-2, 3, -0.5]), small: new DeviceVector(device, half, [1]) };
    selectIf(...whole(indices), output.begin(), count.begin(), { wgsl: 'wide(x) < wide(2)', reads });
    expect([await count.at(0), await output.at(0)]).toEqual([1, 0]);
    const doubling = { wgsl: 'small(x) * 2', reads };
    expect(() => transform(...whole(indices), output.begin(), doubling)).toThrow('WGSL has no half');
    expect(() => transform(...whole(indices), output.begin(), { wgsl: 'wide(x)', reads })).toThrow('WGSL has no f64');
  });
});

describe('a default device', () => {
  const count = 9000;
  const random = seeded(4);
  const rowsOf = (width) => upTo(count).map(() => upTo(width).map(() => random(3)));
  const columnsOf = (rows) =>
    rows[0].map((_, column) =>
      words(
        rows.map((row) => row[column]),
        plain,
      ),
    );
  async function expectRows(columns, rows) {
    for (const [at, column] of columns.entries()) {
      expect((await column.read(0, rows.length)).toArray()).toEqual(rows.map((row) => row[at]));
    }
  }

  test('filters four columns, with a count on the device', async () => {
    const rows = rowsOf(4);
    const [first, outputs, kept] = [zipOf(columnsOf(rows)), columnsOf(rows), words(1, plain)];
    const options = { deviceCount: countOnDevice(plain, 8000) };
    selectIf(first, first.plus(count), zipOf(outputs), kept.begin(), 'x.f0 + x.f1 < x.f2 + x.f3', options);
    const expected = rows.slice(0, 8000).filter(([a, b, c, d]) => a + b < c + d);
    expect(await kept.at(0)).toBe(expected.length);
    await expectRows(outputs, expected);
  });

  test.each([2, 3, 4, 6])('filters %i columns in place', async (width) => {
    const rows = rowsOf(width);
    const [columns, kept] = [columnsOf(rows), words(1, plain)];
    const first = zipOf(columns);
    selectIf(first, first.plus(count), first, kept.begin(), 'x.f0 < x.f1');
    await expectRows(
      columns,
      rows.filter(([a, b]) => a < b),
    );
  });

  test('partitions twelve columns in place, and drops the repeats of five', async () => {
    const rows = rowsOf(12);
    const [columns, others, kept] = [columnsOf(rows), columnsOf(rows), words(1, plain)];
    const first = zipOf(columns);
    partitionIf(first, first.plus(count), zipOf(columns.toReversed()), zipOf(others), kept.begin(), 'x.f1 < x.f11');
    await expectRows(
      columns.toReversed(),
      rows.filter((row) => row[1] < row[11]),
    );
    await expectRows(
      others,
      rows.filter((row) => row[1] >= row[11]),
    );

    const five = rowsOf(5);
    const [repeating, outputs] = [zipOf(columnsOf(five)), columnsOf(five)];
    unique(repeating, repeating.plus(count), zipOf(outputs), kept.begin());
    await expectRows(
      outputs,
      five.filter((row, at) => String(row) !== String(five[at - 1])),
    );
  });
});

test('mistakes are refused with their fix', () => {
  const [vector, floats] = [words(8), new DeviceVector(device, f32, 8)];
  const reading = (reads) => () =>
    selectIf(...whole(vector), words(8).begin(), words(1).begin(), { wgsl: 'x < t(0)', reads });
  expect(() => permutationIterator(vector.begin(), floats.begin())).toThrow('Indices are integers, not f32');
  expect(() => permutationIterator(vector, vector.begin())).toThrow('takes iterators');
  expect(() => gather(...whole(vector), floats.begin(), floats.begin().plus(9), words(8).begin())).toThrow(
    'from 0 to 9',
  );
  expect(() => gather(...whole(vector), floats.begin(), words(8).begin())).toThrow("'output' of gather(");
  expect(() => scatter(...whole(floats), vector.begin(), countingIterator(u32), countingIterator(u32, 8))).toThrow(
    'cannot be written',
  );
  expect(() => gather(...whole(vector), ...whole(new HostVector(u32, 8)), words(8).begin())).toThrow(
    'not all on the host',
  );
  const twice = zipIterator(...[0, 1].map(() => permutationIterator(floats.begin(), vector.begin())));
  expect(() => fill(twice, twice.plus(2), 0)).toThrow('overlaps another output');
  expect(reading({ t: [1, 2] })).toThrow("reads as 't' is a vector or an iterator");
  expect(reading(vector)).toThrow('{ name: vector }');
  expect(reading({ 'a b': vector })).toThrow('WGSL identifier');
  expect(reading({ t: new HostVector(u32, 1) })).toThrow("on the call's device");
  floats.destroy();
  expect(reading({ t: floats })).toThrow('was destroyed');
});
