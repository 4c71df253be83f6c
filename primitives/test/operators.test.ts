// What the library does with a user's WGSL.
import {
  DeviceVector,
  exclusiveScan,
  fill,
  i32,
  precompile,
  predicateIterator,
  reduce,
  sort,
  selectIf,
  struct,
  transform,
  transformIterator,
  u32,
  u8,
  unique,
} from '@primbench/primitives';
import { describe, expect, test } from 'vitest';
import { SILENT_TILES } from '../src/launch/options.js';
import { freshDevice, testDevice } from './support/gpu.js';

const device = await testDevice();

test.each([
  'x * 2 // return twice; no more',
  '/* return /* nested; */ ; */ x * 2',
  '// first;\nlet returned = x * 2;\nreturn returned; // done',
])('comments do not change what %j means', async (wgsl) => {
  const items = new DeviceVector(device, i32, [1, -2]);
  transform(items.begin(), items.end(), items.begin(), wgsl);
  expect(await items.toArray()).toEqual([2, -4]);
});

test("a user's text is not taken for the library's marks", async () => {
  const [items, output] = [new DeviceVector(device, i32, [1, -2, 3]), new DeviceVector(device, i32, 3)];
  const count = new DeviceVector(device, u32, 1);
  const helpers = `fn column_mine(x: i32) -> bool {
    for (var k = 0u; k < LANES; k++) { // unrolled
      if (x > 0) { break; } else { return false; }
    }
    return true;
  }`;
  selectIf(items.begin(), items.end(), output.begin(), count.begin(), {
    wgsl: 'column_mine(x) // return positives',
    helpers,
  });
  expect([await count.at(0), await output.toArray()]).toEqual([2, [1, 3, 0]]);
});

describe('an operator sees only the items of the range', async () => {
  // Every kernel of this device gets one more binding, in which operators count the strangers that they see.
  const watched = await freshDevice();
  const witness = new DeviceVector(watched, u32, 1);
  const layout = watched.createBindGroupLayout({
    entries: [{ binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'storage' } }],
  });
  const group = watched.createBindGroup({ layout, entries: [{ binding: 0, resource: witness.chunks[0] }] });
  const createLayout = watched.createPipelineLayout.bind(watched);
  Object.defineProperty(watched, 'createPipelineLayout', {
    value: (given) => createLayout({ ...given, bindGroupLayouts: [...given.bindGroupLayouts, layout] }),
  });
  const helpers = `@group(1) @binding(0) var<storage, read_write> my_strangers: atomic<u32>;
    fn my_see(x: u32) -> u32 { if (x == 0u || x > 100u) { atomicAdd(&my_strangers, 1u); } return x; }`;
  const seeing = (wgsl, more?) => ({ wgsl, helpers, ...more });

  async function strangersIn(call) {
    const encoder = watched.createCommandEncoder();
    encoder.clearBuffer(witness.chunks[0].buffer);
    const beginComputePass = (descriptor) => {
      const pass = encoder.beginComputePass(descriptor);
      pass.setBindGroup(1, group);
      return pass;
    };
    call({ encoder: { beginComputePass, clearBuffer: (...args) => encoder.clearBuffer(...args) } });
    watched.queue.submit([encoder.finish()]);
    return witness.at(0);
  }

  const [LEAD, LENGTH] = [3, 1003];
  const contents = Array.from({ length: 1100 }, (_, i) => (i >= LEAD && i < LEAD + LENGTH ? 1 + (i % 100) : 200));
  const [bytes, words] = [new DeviceVector(watched, u8, contents), new DeviceVector(watched, u32, contents)];
  const [output, count] = [new DeviceVector(watched, u8, 1100).begin(), new DeviceVector(watched, u32, 1).begin()];
  const assign = { wgsl: 'var y = x; y.n = my_see(x.n); return y;', host: (x) => x };
  const assigned = new DeviceVector(watched, struct({ n: u8 }, { assign }), 1100).begin();
  const select = { config: { bs: 64, ipt: 4 }, [SILENT_TILES]: 2 };
  const fold = { config: { bs: 64, ppt: 2, ipp: 2 }, [SILENT_TILES]: 2 };
  const greater = seeing('max(my_see(a), my_see(b))', { identity: 1 });
  const mapped = (first) => transformIterator(first, seeing('my_see(x)'));

  test.each([
    [
      'a predicate',
      bytes,
      (s, a, z, o) => selectIf(s, a, z, output, count, seeing('my_see(x) > 9u'), { ...select, ...o }),
    ],
    [
      'an equality',
      words,
      (s, a, z, o) => unique(s, a, z, output, count, { ...select, ...o, equal: seeing('my_see(a) == my_see(b)') }),
    ],
    [
      'a mapping in a select',
      bytes,
      (s, a, z, o) => unique(s, mapped(a), mapped(z), output, count, { ...select, ...o }),
    ],
    [
      "an output's predicate",
      bytes,
      (s, a, z, o) => transform(s, a, z, predicateIterator(output, a, seeing('my_see(x) > 9u')), undefined, o),
    ],
    ['a custom assignment', bytes, (s, a, z, o) => transform(s, a, z, assigned, seeing('x'), o)],
    ["a reduce's operator", words, (s, a, z, o) => reduce(s, mapped(a), mapped(z), output, greater, { ...fold, ...o })],
    ["a scan's operator", words, (s, a, z, o) => exclusiveScan(s, a, z, output, greater, { ...fold, ...o })],
  ])('%s', async (_, vector, call) => {
    const [first, last] = [vector.begin().plus(LEAD), vector.end()];
    const upTo = (items) => ({ deviceCount: new DeviceVector(watched, u32, [items]).begin() });
    expect(await strangersIn((stream) => call(stream, first, first.plus(LENGTH), upTo(2000)))).toBe(0);
    expect(await strangersIn((stream) => call(stream, first, last, upTo(LENGTH)))).toBe(0);
    expect(await strangersIn((stream) => call(stream, first, last, upTo(LENGTH + 1)))).toBeGreaterThan(0);
  });
});

describe("a mistake in a user's WGSL", async () => {
  const own = await freshDevice();
  // The first error is also WebGPU's to report, and Dawn would print it.
  own.pushErrorScope('validation');
  const [items, other] = [new DeviceVector(own, i32, [1, 2]), new DeviceVector(own, i32, 2)];
  const range = [items.begin(), items.end(), other.begin()];

  test('is thrown by a read of the output, with its line, until that is written again', async () => {
    transform(...range, 'x + missing');
    await expect(other.toArray()).rejects.toThrow(/transform kernel does not compile[^]*'missing'[^]*x \+ missing/);
    await expect(other.at(0)).rejects.toThrow('does not compile');
    expect(() => transform(...range, 'x + missing')).toThrow('does not compile');
    fill(other.begin(), other.end(), 5);
    expect(await other.toArray()).toEqual([5, 5]);
  });

  test('is thrown by a read of what was recorded beside it', async () => {
    const encoder = own.createCommandEncoder();
    reduce({ encoder }, ...range, { wgsl: 'a + c', identity: 0 });
    fill({ encoder }, items.begin(), items.end(), 7);
    own.queue.submit([encoder.finish()]);
    await expect(items.toArray()).rejects.toThrow('reduce kernel does not compile');
  });

  test("names the user's call, and the type that an order returns", async () => {
    const { message } = await precompile((stream) => sort(stream, ...range, { less: 'a - b' })).catch((error) => error);
    expect(message).toMatch(/^The sort kernel does not compile[^]*returns bool/);
    expect(message).not.toContain('result: f32');
    await expect(precompile((stream) => transform(stream, ...range, 'f32(x)'))).rejects.toThrow('result: f32');
  });

  test('rejects precompile', async () => {
    await expect(precompile((stream) => transform(stream, ...range, 'x +'))).rejects.toThrow('does not compile');
  });
});
