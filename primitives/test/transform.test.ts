import {
  constantIterator,
  countingIterator,
  DeviceVector,
  discardIterator,
  f32,
  HostVector,
  i128,
  i16,
  i32,
  i64,
  i8,
  lessThan,
  plus,
  predicateIterator,
  transform,
  transformIterator,
  u32,
  u8,
  zipIterator,
} from '@primbench/primitives';
import { expect, test, vi } from 'vitest';
import { allTypes, expectSame, onDevice, randomVector, seeded, someOf } from './support/elements.js';
import { freshAdapter, testDevice } from './support/gpu.js';

const device = await testDevice();

/** Runs `work` on host vectors and on device copies, which must then hold the same. */
async function expectAgreement(hosts, work, chunkLength = Infinity) {
  const vectors = hosts.map((host) => onDevice(device, host, chunkLength));
  work(...vectors);
  work(...hosts);
  for (const [index, host] of hosts.entries()) expectSame(await vectors[index].read(), host, { bitwise: false });
}

test.each(someOf(allTypes, 5, 2))(
  'the three predicate forms on $name match plain code, at any offset and across chunks',
  async (type) => {
    const random = seeded(8);
    const [limit, five] = [type.from(3), type.from(5)];
    const [small, increment] = [lessThan(type, limit), plus(type, five)];
    const long = type.size > 16 ? 300 : 4097;
    for (const [count, from, to, chunkLength] of [
      [1, 0, 0],
      [long, 0, 0],
      [long - 2, 3, 3, 1024],
      [131, 1, 2, 48],
    ]) {
      const [source, target] = [randomVector(type, from + count, random), randomVector(type, to + count + 2, random)];
      const input = onDevice(device, source, chunkLength).begin().plus(from);
      const added = transformIterator(input, increment);
      const expectForm = async (run, plain) => {
        const output = onDevice(device, target, chunkLength);
        expect(run(output.begin().plus(to)).index).toBe(to + count);
        const expected = new HostVector(type, target);
        for (let i = 0; i < count; i++) {
          const value = plain(source.at(from + i));
          if (value !== undefined) expected.set(to + i, value);
        }
        expectSame(await output.read(), expected, { bitwise: false, label: `${count} from ${from} to ${to}:` });
      };

      await expectForm(
        (out) => transform(input, input.plus(count), out, increment),
        (x) => type.add(x, five),
      );
      const reading = predicateIterator(added, input, small);
      await expectForm(
        (out) => transform(reading, reading.plus(count), out),
        (x) => (type.less(x, limit) ? type.add(x, five) : type.from(0)),
      );
      await expectForm(
        (out) => transform(added, added.plus(count), predicateIterator(out, input, small)),
        (x) => (type.less(x, limit) ? type.add(x, five) : undefined),
      );
    }
  },
);

test.each(allTypes)('a plain copy of $name keeps every bit', async (type) => {
  const source = randomVector(type, 77, seeded(9));
  for (const [input, output] of [
    [onDevice(device, source), new DeviceVector(device, type, 78)],
    [source, new HostVector(type, 78)],
  ]) {
    transform(input.begin(), input.end(), output.begin().plus(1));
    const { bytes } = output instanceof HostVector ? output : await output.read();
    expect(Buffer.compare(bytes.subarray(type.size), source.bytes)).toBe(0);
  }
});

test('counting and constant iterators need no memory, and count across 2^32', async () => {
  const output = new DeviceVector(device, i64, 4);
  const first = zipIterator(countingIterator(i64, 2 ** 32 - 3).plus(1), constantIterator(i8, -1));
  const wgsl = `${i64.wgsl.add}(x.f0, ${i64.wgsl.convert(i8, 'x.f1')})`;
  transform(first, first.plus(4), output.begin(), { wgsl, result: i64 });
  expect((await output.toArray()).map((x) => Number(x) - 2 ** 32)).toEqual([-3, -2, -1, 0]);
});

test.each([i8, u32, f32, i128])('a counting iterator of $name converts as on the host', async (type) => {
  const first = countingIterator(type, -200);
  await expectAgreement(
    [new HostVector(type, 700)],
    (out) => transform(first, first.plus(690), out.begin().plus(5)),
    256,
  );
});

test('zips of mixed widths and phases are read and written in one kernel', async () => {
  const random = seeded(10);
  const hosts = [i8, i128, i16, i32, u8].map((type) => randomVector(type, 1000, random));
  const work = (a, b, c, d, e) => {
    const first = zipIterator(a.begin().plus(3), b.begin(), a.begin());
    transform(first, first.plus(990), zipIterator(c.begin().plus(1), d.begin().plus(2), e.begin().plus(7)));
  };
  await expectAgreement(hosts, work, 320);

  const vectors = hosts.map((host) => onDevice(device, host));
  const [buffers, dispatches] = [
    vi.spyOn(device, 'createBuffer'),
    vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups'),
  ];
  work(...vectors);
  expect([buffers.mock.calls.length, dispatches.mock.calls.length]).toEqual([0, 1]);
  vi.restoreAllMocks();
});

test.each([i8, i32])('one vector of $name can be input and output', async (type) => {
  await expectAgreement([randomVector(type, 303, seeded(11))], (vector) => {
    const at = (index) => vector.begin().plus(index);
    transform(at(1), at(302), at(1), plus(type, 1));
    transform(at(0), at(101), at(101));
    transform(zipIterator(at(1), at(102)), zipIterator(at(102), at(203)), zipIterator(at(102), at(1)));
  });
});

test("a mapping's small integers wrap before anything else sees them", async () => {
  const doubled = (vector) => transformIterator(vector.begin(), { wgsl: 'x * 2', host: (x) => x * 2 });
  const hosts = [new HostVector(i8, [100, 1]), new HostVector(i16, [30_000, 2]), new HostVector(i32, 6)];
  await expectAgreement(hosts, (bytes, shorts, output) => {
    transform(doubled(bytes), doubled(bytes).plus(2), output.begin());
    transform(doubled(shorts), doubled(shorts).plus(2), output.begin().plus(2));
    const ones = constantIterator(i32, 1);
    transform(ones, ones.plus(2), predicateIterator(output.begin().plus(4), doubled(bytes), lessThan(i8, 0)));
  });
  expect(hosts[2].toArray()).toEqual([-56, 2, -5536, 4, 1, 0]);
});

test('new counts and constants reuse the compiled pipeline', async () => {
  const vector = new DeviceVector(device, i16, 64);
  transform(vector.begin(), vector.end(), vector.begin(), plus(i16, 1));
  const compiles = vi.spyOn(device, 'createComputePipeline');
  transform(vector.begin(), vector.begin().plus(9), vector.begin(), plus(i16, 2));
  expect(compiles).not.toHaveBeenCalled();
  vi.restoreAllMocks();
  expect([await vector.at(8), await vector.at(9)]).toEqual([3, 1]);
});

test('an operator may have helpers, and more constants than fit the immediates', async () => {
  const plain = await (await freshAdapter()).requestDevice();
  const constants = Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`c${i}`, [u32, i]]));
  const vector = new DeviceVector(plain, u32, [1, 2]);
  const helpers = 'fn twice(x: u32) -> u32 { return 2u * x; }';
  transform(vector.begin(), vector.end(), vector.begin(), { wgsl: 'twice(x) + c19 // comment', constants, helpers });
  expect(await vector.toArray()).toEqual([21, 23]);
});

test('misuse is refused with its cause', () => {
  const [vector, host] = [new DeviceVector(device, i32, 10), new HostVector(i32, 10)];
  const [first, middle] = [vector.begin(), vector.begin().plus(5)];
  expect(() => transform(first, middle, first.plus(1))).toThrow(
    'The output (elements 1 to 6) overlaps an input (0 to 5)',
  );
  expect(() => transform(first, middle, zipIterator(middle, middle))).toThrow('overlaps another output');
  expect(() => transform(first, middle, first.plus(6))).toThrow('Cannot write the elements from 6 to 11');
  expect(() => transform(first, middle, host.begin())).toThrow('not all on the host or all on one device');
  expect(() => transform(first, middle, countingIterator(i32))).toThrow('A counting iterator cannot be written to');
  expect(() => transform(discardIterator(), discardIterator(5), first)).toThrow('A discard iterator cannot be read');
  expect(() => transform(host.begin(), host.end(), host.begin(), 'x + 1')).toThrow('needs a "host" function');
  expect(() => transform(zipIterator(first), zipIterator(middle), middle)).toThrow('does not convert to i32');
  expect(transform(first, middle, discardIterator()).index).toBe(5);
});
