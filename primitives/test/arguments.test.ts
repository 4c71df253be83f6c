// A slip in a call throws, where ignoring it would give a wrong value.
import * as library from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { testDevice } from './support/gpu.js';
import { SIGNATURES } from './support/signatures.js';

const { DeviceVector, HostVector, Workspace, countingIterator, fill, fillN, reduce, selectIf, sort, sum } = library;
const { f32, half, i8, u8, u32, transform, transformIterator } = library;
const device = await testDevice();
const vector = (type, contents) => new DeviceVector(device, type, contents);
const items = vector(u32, [3, 1, 2, 0]);
const range = [items.begin(), items.end()];
const out = (type = u32, length = 4) => vector(type, length).begin();

describe('the first argument', () => {
  test('records if it is a bare encoder, and so does what a system hands back', async () => {
    const [copy, encoder] = [vector(u32, 4), device.createCommandEncoder()];
    encoder.copyBufferToBuffer(items.chunks[0].buffer, 0, copy.chunks[0].buffer, 0, 16);
    fillN(encoder, copy.begin(), 1, 7);
    const firstOnly = { fill: (first, _, value) => fillN(first, 1, value) };
    fill(encoder, library.retag(copy.begin().plus(2), firstOnly), copy.end(), 8);
    fillN(copy.begin().plus(3), 1, 9);
    expect(await copy.toArray()).toEqual([0, 0, 0, 9]);
    device.queue.submit([encoder.finish()]);
    expect(await copy.toArray()).toEqual([7, 1, 8, 0]);
  });

  test('throws if it is anything else', () => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    const others = [pass, device, device.queue, { pass }, undefined, null, {}, { fil() {} }, [1], new Workspace(), 'x'];
    for (const target of others) expect(() => fill(target, ...range, 1)).toThrow('give the GPUCommandEncoder');
    for (const wrong of [pass, undefined]) {
      expect(() => fill({ encoder: wrong }, ...range, 1)).toThrow('is no GPUCommandEncoder');
    }
    expect(() => sort({ encoder, descending: true }, ...range, out())).toThrow('belongs in the last argument');
    expect(() => library.retag(items.begin(), encoder)).toThrow('A system is an object with');
  });

  test('runs nothing on the host either if it is the stream of precompile', async () => {
    const host = new HostVector(u32, [1]);
    await library.precompile((stream) => fill(stream, host.begin(), host.end(), 5));
    expect(host.at(0)).toBe(1);
  });
});

test.each(Object.keys(SIGNATURES))('%s refuses what it would ignore', (name) => {
  const { iterators, values = [], options = [] } = SIGNATURES[name];
  const args = [...iterators.map(() => items.begin()), ...values.map(() => undefined)];
  const call =
    (...rest) =>
    () =>
      library[name](...args, ...rest);
  expect(call({ workspase: 1 })).toThrow("Did you mean 'workspace'?");
  expect(call({}, 5)).toThrow('takes no more arguments, but got 5');
  expect(call({ encoder: {} })).toThrow('The encoder comes first');
  for (const wrong of [
    'a > b',
    () => 0,
    true,
    null,
    [0, 8],
    new Workspace(),
    device.createCommandEncoder(),
    range[0],
  ]) {
    expect(call(wrong)).toThrow('is in braces');
  }
  for (const key of ['initial', 'descending', 'bits', 'equal'].filter((each) => !options.includes(each))) {
    expect(call({ [key]: 1 })).toThrow(`${name} takes no "${key}"`);
  }
});

test('a misspelt or mistyped option is named', () => {
  const sorting = (options) => () => sort(...range, out(), options);
  expect(sorting({ decending: true })).toThrow("Did you mean 'descending'?");
  expect(sorting({ descending: 'no' })).toThrow("'descending' is true or false, not 'no'");
  expect(sorting({ deterministic: 1 })).toThrow('true or false, not 1');
  expect(sorting({ config: 256 })).toThrow('an object of kernel parameters');
  expect(sorting({ config: { subgroup: 0 } })).toThrow("Did you mean 'subgroups'?");
  const bytes = countingIterator(u8);
  expect(() => sort(bytes, bytes.plus(2 ** 22), out(u8, 2 ** 22), { config: { b: 1 } })).toThrow('no parameter "b"');
  expect(() => fillN(library.zipIterator(out()), 1, 0, { config: { tbp: 1 } })).toThrow('no parameter "tbp"');
  expect(() => reduce(...range, out(), sum(u32), { init: 5 })).toThrow("Did you mean 'initial'?");
  expect(() => selectIf(...range, out(), 'x > 0')).toThrow("'count' of selectIf(first, last, output, count, predicate");
});

test('an operator has only its own keys', () => {
  const product = { wgsl: 'a * b', identity: 1 };
  expect(() => reduce(...range, out(), { ...product, initial: 5 })).toThrow('Put it into the options');
  expect(() => reduce(...range, out(), { ...sum(u32), initial: 5 })).toThrow('Put it into the options');
  expect(() => reduce(...range, out(), { wgsl: 'a * b', identiy: 1 })).toThrow("Did you mean 'identity'?");
  expect(() => transformIterator(range[0], { wgsl: 'f32(x)', reslt: f32 })).toThrow("Did you mean 'result'?");
  expect(() => transformIterator(range[0], { wgsl: 'f32(x)', result: 'f32' })).toThrow('is an element type');
  expect(() => transformIterator(range[0], { wgsl: 'x', constants: { k: 2 } })).toThrow('is [type, value]');
  expect(() => selectIf(...range, out(), out(), { wgsl: 'true', deviceCount: out() })).toThrow('not a key');
  expect(() => transform(...range, out(), { deviceCount: out() })).toThrow('Options come after it');
});

test('vectors, iterators and types refuse unknown options and extra arguments', async () => {
  const { buffer } = items.chunks[0];
  expect(() => new DeviceVector(device, u32, 1, { buffer, ofset: 256 })).toThrow("'ofset' is not a key");
  expect(() => new DeviceVector(device, u32, 1, { buffer: items.chunks[0] })).toThrow('a whole GPUBuffer');
  for (const wrong of [buffer, 7]) expect(() => new DeviceVector(device, u32, 1, wrong)).toThrow('in braces');
  expect(() => library.struct({ x: u32 }, { asign: {} })).toThrow("Did you mean 'assign'?");
  expect(() => library.struct({ x: u32 }, { assign: { host: (x) => x } })).toThrow('needs both');
  expect(() => library.declareArray(u32, { name: 'a', binding: 0, grop: 1 })).toThrow("Did you mean 'group'?");
  expect(() => library.declareArray(u32, { name: 'a', binding: 0, access: 'write' })).toThrow("'read' or");
  const calls = [
    () => new HostVector(u32, 4, 7),
    () => new HostVector(u32, 4).toArray(0, 2),
    () => new Workspace(device),
    () => items.begin(2),
    () => countingIterator(u32, 0, 2),
    () => library.constantIterator(u32, 1, 10),
    () => transformIterator(range[0], 'f32(x)', f32),
    () => library.huge(8, { x: u32 }, { name: 'wide' }),
    () => library.lessThan(u32, 1, 2),
    () => library.maximum(u32, 5),
    () => sum(u32, 5),
  ];
  for (const call of calls) expect(call).toThrow('takes no more arguments');
  await expect(items.toTypedArray(0, 2)).rejects.toThrow('takes no more arguments');
  expect([u32].map(sum)).toEqual([sum(u32)]);
});

test('a count, an index, a length or a bin must hold the length of the range', async () => {
  const [keys, nowhere] = [library.constantIterator(u32, 1), library.discardIterator()];
  const uses = {
    'The count': (all, at) => selectIf(...all, nowhere, at, 'true'),
    'The index': (all, at) => library.argMax(...all, nowhere, at),
    'The length of a run': (all, at) => library.runLengthEncode(...all, nowhere, at, nowhere),
    'A bin': (all, at) => library.histogramEven(...all, at, at.plus(1), 0, 2),
  };
  const mosts = [
    [i8, 127],
    [u8, 255],
    [half, 2048],
    [f32, 2 ** 24],
  ];
  for (const [what, use] of Object.entries(uses)) {
    for (const [type, most] of mosts) {
      for (const at of [out(type), library.zipIterator(nowhere, out(type))]) {
        expect(() => use([keys, keys.plus(most + 1)], at)).toThrow(`${what} may reach ${most + 1}, but ${type.name}`);
      }
    }
  }
  const count = vector(u8, 1);
  uses['The count']([keys, keys.plus(255)], count.begin());
  expect(await count.at(0)).toBe(255);

  const many = [keys, keys.plus(257)];
  expect(() => library.sortPairs(...many, countingIterator(u32), nowhere, out(u8))).toThrow('may reach 256, but u8');
  expect(() => library.sortPairs(...many, countingIterator(u8), nowhere, out())).toThrow('may reach 256, but u8');
  expect(() => library.uniqueByKey(...many, countingIterator(u32), nowhere, out(u8), out())).toThrow('may reach 256');
  const offsets = countingIterator(u8);
  expect(() => library.segmentedReduce(...many, offsets, offsets.plus(258), out())).toThrow('offset 256 is 0');
});

test('iterators whose operators differ only in their helpers are two sequences', () => {
  const times = (factor) => ({ wgsl: 'my_f(x)', helpers: `fn my_f(x: u32) -> u32 { return ${factor}u * x; }` });
  const [twice, again, never] = [2, 2, 0].map((factor) => transformIterator(items.begin(), times(factor)));
  expect([twice.equals(again), twice.equals(never)]).toEqual([true, false]);
});

test('structs convert by position on the host too', () => {
  const input = new HostVector(library.struct({ a: u32, b: u32 }), [{ a: 1, b: 2 }]);
  const output = new HostVector(library.struct({ b: u32, a: u32 }), 1);
  transform(input.begin(), input.end(), output.begin());
  expect(output.at(0)).toEqual({ b: 1, a: 2 });
});

test("destroy() leaves a user's buffer alone", async () => {
  const view = () => new DeviceVector(device, u32, 4, { buffer: items.chunks[0].buffer });
  const [gone, other] = [view(), view()];
  gone.destroy();
  await expect(gone.at(0)).rejects.toThrow('was destroyed');
  expect([await other.at(0), await items.at(0)]).toEqual([3, 3]);
});

test('a call without the stream of precompile is refused before it runs', async () => {
  const data = vector(u32, [1, 2, 3]);
  const scan = (...target) => library.inclusiveScan(...target, data.begin(), data.end(), data.begin());
  for (const calls of [() => scan(), async () => scan(), () => scan(device.createCommandEncoder())]) {
    await expect(library.precompile(calls)).rejects.toThrow('precompile((stream) => inclusiveScan(stream, …))');
  }
  expect(await data.toArray()).toEqual([1, 2, 3]);

  // What a system hands back keeps the stream, and the app's own calls run while the kernels compile.
  const own = library.retag(data.begin(), { fillN });
  const compiling = library.precompile((stream) => fillN(stream, own, 3, 9));
  scan();
  await compiling;
  expect(await data.toArray()).toEqual([1, 3, 6]);
});

test('a message names the argument at fault', () => {
  const { adjacentDifference, inclusiveScan, lowerBound, mergePairs, zipIterator } = library;
  const [first, last] = range;
  const slips = [
    [() => adjacentDifference(...range, out(), { workspace: new Workspace() }), 'Pass undefined'],
    [() => inclusiveScan(...range, out(), { initial: 10 }), 'Pass undefined'],
    [() => inclusiveScan(...range, out(), undefined, { initial: first }), "'initial' is a value"],
    [() => reduce(...range, out(), sum(u32), { initial: items }), "'initial' is a value"],
    [() => mergePairs(...range, out(), ...range, out(f32), out(u32, 8), out(u32, 8)), 'valuesA and valuesB'],
    [() => sort(...range, out(), { less: (a, b) => a < b }), "'less' is an operator, such as 'a < b', not a function"],
    [() => sort(...range, out(u32, 2)), "of a vector of 2 for 'output' of sort."],
    [
      () => library.sortPairs(...range, zipIterator(first, out(u32, 2)), out(), library.discardIterator()),
      "for 'values' of sortPairs.",
    ],
    [() => lowerBound(...range, out(), last, out()), "'needlesFirst' and 'needlesLast' of lowerBound are not in"],
  ];
  for (const [call, message] of slips) expect(call).toThrow(message);
});
