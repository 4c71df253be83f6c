// WGSL's vectors and matrices as element types, and its f16 in operators.
import * as library from '@primbench/primitives';
import { expect, test } from 'vitest';
import { plainDevice } from '../support/devices.js';
import { expectSame, onDevice, randomVector, seeded, someOf } from '../support/elements.js';
import { testDevice } from '../support/gpu.js';

const { boundingBox, DeviceVector, HostVector, maximum, minimum, reduce, struct, sum, transform, tuple } = library;
const { f32, f64, mat3x3f, mat4x4f, u32, u64, vec2f, vec2i, vec2u, vec3f, vec3i, vec3u, vec4f, vec4i, vec4u } = library;
const TYPES = [vec2f, vec3f, vec4f, vec2u, vec3u, vec4u, vec2i, vec3i, vec4i, mat3x3f, mat4x4f];
const device = await testDevice();
const range = (vector) => [vector.begin(), vector.end()];

/** Small whole numbers, whose sums are exact in any order. */
const valuesOf = (type, length, random) =>
  Array.from({ length }, () => type.convert(type.from(0).map(() => random(2001) - 1000)));

async function mapped(input, type, operator, on = device) {
  const output = new DeviceVector(on, type, input.length);
  transform(...range(input), output.begin(), operator);
  return output.toArray();
}

test("a struct of them is laid out as WGSL's compiler has it", async () => {
  const members = Object.fromEntries(
    TYPES.flatMap((type, at) => [
      [`v${at}`, type],
      [`s${at}`, u32],
    ]),
  );
  const type = struct(members);
  const random = seeded(1);
  const value = () =>
    type.layout.fields.map((field) => (field.type === u32 ? random(99) : valuesOf(field.type, 1, random)[0]));
  const wanted = [value(), value()];
  const spelled = wanted.map(
    (fields) => `S(${fields.map((numbers, at) => `${type.layout.fields[at].type.name}(${numbers})`)})`,
  );
  const code = `struct S { ${Object.entries(members).map(([name, member]) => `${name}: ${member.name}`)} }
@group(0) @binding(0) var<storage, read_write> items: array<S>;
@compute @workgroup_size(1) fn main() { items[0] = ${spelled[0]}; items[1] = ${spelled[1]}; }`;
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const vector = new DeviceVector(device, type, 2);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  const entries = [{ binding: 0, resource: vector.chunks[0] }];
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);

  const expected = wanted.map(type.from);
  expect(await vector.toArray()).toEqual(expected);
  expect(await mapped(vector, type, 'x')).toEqual(expected);
  expect(TYPES.map(({ size }) => size)).toEqual([8, 16, 16, 8, 16, 16, 8, 16, 16, 48, 64]);
  expect(struct({ position: vec3f, mass: f32 }).size).toBe(16);
});

test("operators see them as WGSL's own, also beside a type that WGSL lacks", async () => {
  const body = struct({ at: vec3f, cell: vec2u, id: u64 });
  const bodies = new DeviceVector(device, body, [{ at: [1, 2, 3], cell: [4, 5], id: 6n }]);
  const shift = Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1);
  const constants = { shift: [mat4x4f, shift], turn: [mat3x3f, [0, 1, 0, -1, 0, 0, 0, 0, 1]] };
  const wgsl = `${body.wgsl.type}(turn * (shift * vec4f(x.at, 1)).xyz, x.cell.yx * 2, x.id * 2)`;
  expect(await mapped(bodies, body, { wgsl, constants })).toEqual([{ at: [-22, 11, 33], cell: [10, 8], id: 12n }]);
  const cells = new DeviceVector(device, vec2u, [[1, 2]]);
  expect(() => transform(...range(cells), new DeviceVector(device, u64, 1).begin())).toThrow('does not convert');
});

test('they convert by component, on the device and on the host', async () => {
  const cases = [
    [vec3f, [1.5, -2, 3], vec3i, [1, -2, 3]],
    [struct({ a: f32, b: u32 }), { a: 0.5, b: 7 }, vec2f, [0.5, 7]],
    [vec2i, [-1, 2], tuple(f64, u64), [-1, 2n]],
    [u64, 5n, vec2u, [5, 5]],
    [
      tuple(vec3i, vec3i, vec3i),
      [
        [1, 2, 3],
        [4, 5, 6],
        [7, 8, 9],
      ],
      mat3x3f,
      [1, 2, 3, 4, 5, 6, 7, 8, 9],
    ],
  ];
  for (const [from, value, to, expected] of cases) {
    expect(await mapped(new DeviceVector(device, from, [value]), to)).toEqual([expected]);
    const host = new HostVector(to, 1);
    transform(...range(new HostVector(from, [value])), host.begin());
    expect(host.at(0)).toEqual(expected);
  }
});

test.each([vec3f, ...someOf(TYPES, 2, 3)])('sums and extremes of $name go by component', async (type) => {
  const values = valuesOf(type, 5000, seeded(2));
  const input = new DeviceVector(device, type, values);
  const output = new DeviceVector(device, type, 3);
  [sum, minimum, maximum].forEach((make, at) => reduce(...range(input), output.begin().plus(at), make(type)));
  const byComponent = (fold) =>
    type.convert(values[0].map((_, at) => values.map((value) => value[at]).reduce((a, b) => fold(a, b))));
  const expected = [(a, b) => a + b, Math.min, Math.max].map(byComponent);
  expect(await output.toArray()).toEqual(expected);
  expect([sum, minimum, maximum].map((make) => values.reduce(make(type).host))).toEqual(expected);
});

test('a bounding box is one call, which leaves a NaN out of its component alone', async () => {
  const points = new DeviceVector(device, vec3f, [
    [NaN, 9, 0],
    [1, -2, 3],
    [-4, NaN, 5],
  ]);
  const boxes = new DeviceVector(device, struct({ min: vec3f, max: vec3f }), 3);
  reduce(...range(points), boxes.begin(), boundingBox(vec3f));
  reduce(points.begin(), points.begin(), boxes.begin().plus(1), boundingBox(vec3f));
  const initial = { min: [0, 0, -1], max: [0, 0, 0] };
  reduce(boxes.begin(), boxes.begin().plus(2), boxes.begin().plus(2), boundingBox(vec3f), { initial });
  expect(await boxes.toArray()).toEqual([
    { min: [-4, -2, 0], max: [1, 9, 5] },
    { min: vec3f.from(Infinity), max: vec3f.from(-Infinity) },
    { min: [-4, -2, -1], max: [1, 9, 5] },
  ]);

  const cells = new DeviceVector(device, tuple(u32, u32), [
    [3, 4],
    [1, 9],
    [5, 5],
  ]);
  const offsets = new DeviceVector(device, u32, [0, 2, 3]);
  const ofSegments = new DeviceVector(device, boundingBox(vec2i).result, 2);
  library.segmentedReduce(...range(cells), ...range(offsets), ofSegments.begin(), boundingBox(vec2i));
  expect(await ofSegments.toArray()).toEqual([
    { min: [1, 4], max: [3, 9] },
    { min: [5, 5], max: [5, 5] },
  ]);
  expect(() => boundingBox(f32)).toThrow('is of vectors');
});

test('a scan multiplies matrices in their order, within the least limits', async () => {
  const plain = await plainDevice();
  const random = seeded(4);
  // Each swaps two axes, so the order shows.
  const swaps = [
    [1, 0, 2, 3],
    [0, 2, 1, 3],
    [0, 1, 3, 2],
  ];
  const matrixOf = (axes) => axes.flatMap((axis) => [0, 1, 2, 3].map((row) => Number(row === axis)));
  const steps = Array.from({ length: 1500 }, () => swaps[random(3)]);
  const matrices = new DeviceVector(plain, mat4x4f, steps.map(matrixOf));
  library.inclusiveScan(...range(matrices), matrices.begin(), { wgsl: 'a * b', identity: matrixOf([0, 1, 2, 3]) });
  let axes = [0, 1, 2, 3];
  expect(await matrices.toArray()).toEqual(steps.map((step) => matrixOf((axes = step.map((axis) => axes[axis])))));
});

test('a select moves them bit for bit', async () => {
  const items = randomVector(mat3x3f, 300, seeded(5));
  const output = new DeviceVector(device, mat3x3f, 300);
  const all = library.constantIterator(u32, 1);
  library.selectFlagged(...range(onDevice(device, items)), all, output.begin(), library.discardIterator());
  expectSame(await output.read(), items);
});

test('a typed array is their memory, and what could be misread is refused', async () => {
  const memory = Float32Array.of(1, 2, 3, 0, 4, 5, 6, 0);
  const points = new DeviceVector(device, vec3f, memory);
  expect([await points.at(1), await points.toTypedArray()]).toEqual([[4, 5, 6], memory]);
  expect(new HostVector(struct({ at: vec3f, mass: f32 }), memory.buffer).at(1)).toEqual({ at: [4, 5, 6], mass: 0 });
  expect(mat3x3f.from([...memory, 7, 8, 9, 0])).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(() => points.write(Float32Array.of(1, 2, 3))).toThrow('WGSL pads a vector of three');
  const packed = Float32Array.from({ length: 12 }, (_, at) => at + 1);
  expect(() => new HostVector(vec3f, packed)).toThrow('would be the padding');
  expect(new HostVector(vec3f, packed.buffer).length).toBe(3);
  expect(new HostVector(tuple(f32, f32, f32), packed).at(3)).toEqual([10, 11, 12]);
  expect(() => new HostVector(tuple(f32, f32, f32), Float64Array.from(packed))).toThrow('not a Float64Array');
  expect(() => points.write(Int32Array.of(1, 2, 3, 4))).toThrow('a Float32Array or an ArrayBuffer');
  expect(() => points.write([1, 2])).toThrow('as an array of its own');
  expect(() => points.write([[1, 2]])).toThrow('an array of 3 numbers, not of 2');
  expect(() => vec2u.from([1, -1])).toThrow('not -1');
});

test('an operator may enable f16 where the device has it', async () => {
  const helpers = '// Halves.\nenable f16;\nfn rounded(x: f32) -> f16 { return f16(x); }';
  const operators = ['enable f16; f32(f16(x) * 2h)', { wgsl: 'f32(2h * rounded(x))', helpers }];
  for (const on of [device, await plainDevice()]) {
    const input = new DeviceVector(on, f32, [1.5, -3]);
    for (const operator of operators) {
      const result = mapped(input, f32, operator, on);
      if (on.features.has('shader-f16')) expect(await result).toEqual([3, -6]);
      else await expect(result).rejects.toThrow("lacks the feature 'shader-f16'");
    }
    expect(await mapped(input, f32, '/* enable f16; */ x + 1', on)).toEqual([2.5, -2]);
  }
});
