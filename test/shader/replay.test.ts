import { expect, test } from 'vitest';
import { measured } from '../support/rows.js';
import { OUT, rowsOf, scale, shader } from './support.js';

const ending = async (code, given) => measured((await rowsOf(code))[0].benchmark.run, given);

test('a row has its workload and estimated bytes', async () => {
  const { figures, doubts } = await ending(scale('%SET% n = length(a)'));
  expect(figures).toMatchObject({
    workload: 'a, out: 256 items; 256 threads in workgroups of 4',
    bytes_estimated: true,
    bytes_read: 1028,
    bytes_written: 1024,
    commands: { dispatches: 1 },
  });
  expect(doubts).toBeUndefined();
});

test('a kernel that writes nothing fails, and one that writes little says so', async () => {
  expect(await ending(scale('%SET% n = 0'))).toMatchObject({
    status: 'failed',
    reason: expect.stringMatching(/^k.wgsl:5: main writes nothing/),
  });
  const { figures, doubts } = await ending(scale('%SET% n = 64'));
  expect([figures.bytes_written, doubts[0]]).toEqual([256, expect.stringMatching(/^leaves 75% of out unwritten/)]);
});

test('to write what was there already counts as writing', async () => {
  const { figures } = await ending(shader(['%FILL% out = 0'], [OUT], 'out[i] = 0;'));
  expect(figures.bytes_written).toBe(1024);
});

test('each call starts from the same contents', async () => {
  const bindings = ['<storage, read_write> count: u32', ' t: texture_storage_2d<r32uint, read_write>'];
  const body = 'if (i == 0) { count++; textureStore(t, id.xy, textureLoad(t, id.xy) + 1); }';
  const [row] = await rowsOf(shader(['%FILL% count, t = 7', '%LENGTH% t = 1, 1', '%OUTPUT% count, t'], bindings, body));
  let after;
  const { figures } = await measured(async (state) => {
    const made = [];
    const output = (resource) => made.push(resource);
    Object.assign(state, { output });
    await row.benchmark.run(state);
    after = await Promise.all(made.map(async (each) => (await state.read(each, Uint32Array))[0]));
  });
  expect(figures.calls.kernel_calls).toBeGreaterThan(1);
  expect(after).toEqual([8, 8]);
});

test('every kind of texture and sampler binds', async () => {
  const kinds = ['1d<f32>', '2d_array<i32>', '3d<u32>', 'cube<f32>', 'cube_array<f32>', 'depth_2d'];
  const bindings = [
    OUT,
    ' s: sampler',
    ' c: sampler_comparison',
    ...kinds.map((kind, at) => ` t${at}: texture_${kind}`),
  ];
  const body = `out[i] = textureLoad(t0, 0, 0).x + f32(textureLoad(t1, id.xy, 0, 0).x) + f32(textureLoad(t2, id, 0).x) +
    textureSampleLevel(t3, s, vec3f(1), 0).x + textureSampleLevel(t4, s, vec3f(1), 0, 0).x +
    textureSampleCompareLevel(t5, c, vec2f(), 0.5);`;
  const { reason, status } = await ending(shader([], bindings, body));
  expect([reason, status]).toEqual([undefined, 'measured']);
});

test("the compiler's error has its place, in a function or among the declarations", async () => {
  expect((await ending(shader([], [OUT], 'out[i] = nope;'))).reason).toMatch(/^k.wgsl:2:\d+: .*nope.*\n.*\n +\^{4}$/);
  expect((await ending(shader([], [OUT], 'out[i] = 1;', 'struct {'))).reason).toMatch(/^k.wgsl:3:\d+: /);
});

test('a feature that the device lacks skips the row', async () => {
  expect(await ending(`enable no_such;\n${shader([], [OUT], 'out[i] = 1;')}`)).toMatchObject({
    status: 'skipped',
    reason: 'The adapter lacks the feature "no-such".',
  });
});
