import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { npy, OUT, recordingOf, rowsOf, scale, shader } from './support.js';

const STRUCTS = `
  const N = 1 + 3 / 2;
  struct P { flag: u32, inner: Inner, m: mat2x3f, list: array<vec4f, N>, pad: u32 }
  struct Inner { v: vec3<f32>, k: i32 }`;
const nested = (...lines) =>
  shader(
    lines,
    ['<uniform> p: P', OUT],
    'out[i] = f32(p.flag) + p.inner.v.x + f32(p.inner.k) + p.m[0].x + p.list[i].x;',
    STRUCTS,
  );

test('uniforms are packed as WGSL lays them out', async () => {
  const lines = ['%SET% p.flag = true', '%SET% p.inner = [1, 2, 3, -4]', '%SET% p.m = [[1, 2, 3], p.inner.v * 2]'];
  const { read } = await recordingOf(nested(...lines, '%FILL% p.list = [5, 6, 7, 8]'), { set: ['p.inner.v=9'] });
  expect(read('p', Float32Array).slice(8)).toEqual([1, 2, 3, 0, 18, 18, 18, 0, 5, 6, 7, 8, 5, 6, 7, 8, 0, 0, 0, 0]);
  expect(read('p', Float32Array).slice(4, 7)).toEqual([9, 9, 9]);
  expect([0, 7].map((at) => read('p', Int32Array)[at])).toEqual([1, -4]);
});

test('the lines that are missing are printed, without those of padding', async () => {
  await expect(rowsOf(nested('%SET% p.flag = 1'))).rejects.toThrow(
    /^k\.wgsl:2: .*\n\/\/ %SET% p.inner.v = \[X, Y, Z]\n\/\/ %SET% p.inner.k = VALUE\n.*p.m = \[6 NUMBERS]\n.*%FILL% p.list = LOW:HIGH$/,
  );
  const counted = shader(
    [],
    ['<storage, read_write> s: S'],
    'if (i < s.count) { s.all[i] *= 2; }',
    'struct S { count: u32, all: array<f32> }',
  );
  await expect(rowsOf(counted)).rejects.toThrow('// %SET% s.count = VALUE');
});

test('by default the largest array fills the size, with a thread for each item that is written', async () => {
  const bindings = [
    '<storage, read_write> at: array<u32>',
    '<storage> v: array<vec3f>',
    '<storage, read_write> c: atomic<u32>',
    OUT,
  ];
  const code = shader([], bindings, 'out[i] = v[at[i]].x; atomicAdd(&(c), 1u);');
  const { read, workload, stored, workgroups } = await recordingOf(code, { state: { size: 1600 } });
  expect(workload).toBe('at, v, out: 100 items; 100 threads in workgroups of 4');
  expect(workgroups).toEqual([25, 1, 1]);
  expect(stored.map(({ isRead, isWritten }) => `${+isRead}${+isWritten}`)).toEqual(['10', '10', '11', '01']);
  expect(Math.max(...read('at', Uint32Array))).toSatisfy((most) => most > 80 && most < 100);
  expect(read('v', Float32Array).every((value, at) => (at % 4 === 3 ? value === 0 : value > 0 && value < 1))).toBe(
    true,
  );
  expect(read('c', Uint32Array)).toEqual([0]);
  expect((await recordingOf(code, { state: { size: 1600, seed: 2 } })).read('at', Uint32Array)).not.toEqual(
    read('at', Uint32Array),
  );
});

test('the default length fits into one dimension of workgroups, and a given size that does not is refused', async () => {
  const [code, size] = [shader([], [OUT], 'out[i] = 1;'), 2 ** 22];
  expect((await recordingOf(code, { state: { size, sizeIsExplicit: false } })).workgroups[0]).toBe(2 ** 15);
  await expect(recordingOf(code, { state: { size } })).rejects.toThrow(
    /k.wgsl:2: 1048576 threads need 262144 workgroups/,
  );
});

test('a tuned value wins over an axis, that over --set, and that over the line', async () => {
  const code = scale('%SET% n = 1', '%RANGE% n count 2:8:2', '%THREADS% n * 4', '%LENGTH% out = 32');
  const workgroups = async (options) => (await recordingOf(code, options)).workgroups[0];
  const [set, axes] = [['n=2'], ['n=[3,4]']];
  expect([await workgroups(), await workgroups({ set }), await workgroups({ set, axes })]).toEqual([1, 2, 3]);
  expect(await workgroups({ set, axes, state: { params: { count: 6 } } })).toBe(6);
  expect((await rowsOf(code, { axes })).map(({ id }) => id)).toEqual(['k/n: 3', 'k/n: 4']);
  expect((await rowsOf(code))[0]).toMatchObject({
    id: 'k/',
    benchmark: { tuning: { ranges: { count: [2, 4, 6, 8] } } },
  });
});

test('a workgroup size follows constants and overrides as WGSL works them out', async () => {
  const rest = 'const S = vec2<u32>(7, 2); @id(5) override A: u32 = 1; override B = (A << 1u) + S.x / 2;';
  const code = shader(['%SET% A = 2', '%THREADS% 15, 3', '%LENGTH% out = 45'], [OUT], 'out[i] = 1;', rest).replace(
    'size(4)',
    'size(B, S.y,)',
  );
  const { workgroups, constants } = await recordingOf(code);
  expect([workgroups, constants]).toEqual([[3, 2, 1], { 5: 2 }]);
});

const points = (...lines) =>
  shader(['%FILL% v = "v.npy"', ...lines], ['<storage> v: array<vec3f>', OUT], 'out[i] = v[i].x;');
const six = Float32Array.of(1, 2, 3, 4, 5, 6);

test.each([
  ['floats', npy('2, 3', six)],
  ['integers of 64 bits', npy('6,', BigInt64Array.from(six, BigInt), { descr: '<i8' })],
  ['columns', npy('2, 3', Float64Array.of(1, 4, 2, 5, 3, 6), { descr: '<f8', fortran: 'True' })],
])('an .npy of %s gives its numbers and its length', async (_, bytes) => {
  const { read, workload } = await recordingOf(points(), { files: { 'v.npy': bytes } });
  expect(read('v', Float32Array)).toEqual([1, 2, 3, 0, 4, 5, 6, 0]);
  expect(workload).toMatch(/^v, out: 2 items/);
});

test('a picture gives its texels and its size, and other files their bytes', async () => {
  const bindings = [' t: texture_2d<f32>', ' u: texture_storage_2d<r32float, write>', '<storage> raw: array<u32>'];
  const code = shader(
    ['%FILL% t = "t.png"', '%FILL% raw = "r.bin"'],
    bindings,
    'textureStore(u, id.xy, textureLoad(t, id.xy, raw[0]));',
  );
  const picture = encode({ width: 2, height: 1, channels: 3, data: Uint8Array.of(1, 2, 3, 4, 5, 6) });
  const { read, objects } = await recordingOf(code, {
    files: { 't.png': picture, 'r.bin': Uint8Array.of(1, 1, 0, 0) },
  });
  expect(read('t', Uint8Array)).toEqual([1, 2, 3, 255, 4, 5, 6, 255]);
  expect([objects[1].descriptor.size, read('raw', Uint32Array)]).toEqual([[2, 1, 1], [257]]);
});

const SET = '%SET% n = 4';
test.each([
  [scale('%LENGHT% a = 4'), /:1: There is no line %LENGHT%. Did you mean %LENGTH%/],
  [scale('%SET n = 4'), /:1: Write this line as \/\/ %SET% NAME = VALUE/],
  [scale(SET, '%LENGTH% ou = 4'), /:2: There is no array or texture ou. Did you mean out/],
  [scale(SET, '%THREADS% 8, 8'), /:2: It launches 64 threads, but --size gives out only 16 .*%LENGTH% out = 8, 8/],
  [scale(SET).replace('size(4)', 'size(4, 4)'), /A workgroup has 4 × 4 threads.*%THREADS% X, Y\.$/],
  [scale(SET, 'LENGTH a = 4'), /:2: Write this line as .. %LENGTH%/],
  [scale(SET, '%THREADS% m'), /:2: There is no uniform.* m. Choose from n/],
  [scale(SET, '%THREADS% 4 / (n - 4)'), /:2: The value divides by zero/],
  [scale(SET, SET), /:2: Line 1 has a %SET% for n too/],
  [scale('%SET% n = 1 / 2'), /:1: n is u32, which cannot hold 0.5. Give a whole number/],
  [scale('%SET% n = -1'), /:1: n is u32, which cannot hold -1/],
  [scale('%SET% n = length(a)', '%LENGTH% a = n'), /:1: length\(a\) depends on itself/],
  [scale(SET, '%LENGTH% a = 1e9'), /:2: a has 1000000000 items.* at most 4194304. Make it smaller/],
  [scale(SET).replace('size(4)', 'size(32, 32)'), /:5: A workgroup has 32 × 32 threads.* at most 256/],
  [scale(SET, '%FILL% a = 1:1'), /:2: The range 1:1 is empty/],
  [scale(SET, '%OUTPUT% a'), /:2: There is no writable binding a/],
  [points('%LENGTH% v = 3'), /:1: v.npy has the shape \(2, 3\), and v has 3 items of 3 numbers/, npy('2, 3', six)],
  [points(), /:1: v.npy has the shape \(3, 2\)/, npy('3, 2', six)],
  [points(), /:1: v.npy is cut short/, npy('3, 3', six)],
  [points(), /:1: v.npy is no .npy file/, six],
  [
    '\n@fragment fn main() {}',
    /:2: This is a fragment shader, and only compute shaders can be run alone.*primbench capture/,
  ],
])('mistake %# names its line and its cause', async (code, message, bytes = six) => {
  await expect(recordingOf(code, { files: { 'v.npy': bytes } })).rejects.toThrow(message);
});
