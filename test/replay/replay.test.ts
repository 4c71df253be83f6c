import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { capturePlugin } from '../../src/capture/plugin.js';
import { captureModuleOf } from '../../src/host/discovery/capture/module.js';
import { defineFileFetch } from '../../src/host/discovery/file-fetch.js';
import { makePlan } from '../../src/plan/plan.js';
import { scratchFolder } from '../support/cli.js';
import { measured, testSession } from '../support/rows.js';
import { ATTACHMENT, BUFFER, Builder, computePass, CORNERS, INDIRECT, SAMPLED, scene, STORAGE } from './builder.js';

defineFileFetch();
const { name, vendor, architecture, driver } = (await testSession()).machine;
const HERE = { adapter: { name, vendor, architecture, driver } };
const blank = (top = HERE) => new Builder(scratchFolder(), top);
const ownScene = () => scene(scratchFolder(), HERE);

async function replay(builder, { axes, ...given } = {}) {
  const plugin = capturePlugin(captureModuleOf(join(builder.write(), 'capture.json')));
  const [row] = (await makePlan([{ plugin, version: '' }], { axes })).specializations;
  const { figures, ...ending } = await measured(row.benchmark.run, { hot: true, maxCallsPerBatch: 2, ...given });
  return { ...ending, ...figures };
}

const expectVerified = async (...args) => {
  const { reason, unverified_reason, doubts, verified } = await replay(...args);
  expect([reason, unverified_reason, doubts, verified]).toEqual([undefined, undefined, undefined, true]);
};

function edited(file, ...changes) {
  const builder = ownScene();
  const path = join(builder.folder, 'shaders', file);
  writeFileSync(path, readFileSync(path, 'utf8').replace(...changes));
  return builder;
}

const OUT = '@group(0) @binding(0) var<storage, read_write> out: array<u32>;';
const main = (body) => `@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { ${body} }`;

test("each call starts from the captured state, and the program's timestamps are no difference", async () => {
  const row = await replay(ownScene());
  expect(row).toMatchObject({ verified: true, items: 1, commands: { submits: 1, dispatches: 3, draws: 1 } });
  expect([row.doubts, row.calls.kernel_calls > 1]).toEqual([undefined, true]);
});

test('only an upload into what the frames have used is in the time', async () => {
  const { transfers } = await replay(ownScene(), { profile: true });
  // The other is the copy of the timestamps.
  expect(transfers).toMatchObject([{ label: 'copies', calls: 2 }]);
});

test.each([
  ['add', 'queued', { dispatches: 2, draws: 0 }],
  ['add', 'sync', { dispatches: 2, draws: 0 }],
  ['double', 'queued', { dispatches: 1, draws: 0 }],
  ['paint.wgsl:paint', 'queued', { dispatches: 0, draws: 1 }],
])('the kernel %s, %s, is timed alone and with the inputs that it had', async (label, stream, commands) => {
  expect(await replay(ownScene(), { axes: [`kernel=${label}`], stream })).toMatchObject({ verified: true, commands });
});

test("a kernel's time is the sum of its parts", async () => {
  const { timestamps } = (await testSession()).instruments;
  const collect = timestamps.collect.bind(timestamps);
  const spy = vi.spyOn(timestamps, 'collect').mockImplementation(async () => (await collect()).map(() => 1000));
  const row = await replay(ownScene(), { axes: ['kernel=add'] }).finally(() => spy.mockRestore());
  expect(row.time_ns.median).toBe(2000);
});

test('a kernel without a label is named after its file, in a profile and among the choices', async () => {
  expect((await replay(ownScene(), { profile: true })).kernels.map(({ label }) => label)).toContain('paint.wgsl:paint');
  const { reason } = await replay(ownScene(), { axes: ['kernel=nope'] });
  expect(reason).toMatch(/It has no kernel "nope". Choose from add, double, paint.wgsl:paint.$/);
});

test('a label with a hash outlives an edit', async () => {
  const builder = edited('double.wgsl', '*= 2', '<<= 1');
  builder.objects.find(({ descriptor }) => descriptor?.label === 'double').descriptor.label = 'add';
  const { reason } = await replay(builder, { axes: ['kernel=nope'] });
  const [, label] = /Choose from add-\w{6}, (add-\w{6}),/.exec(reason);
  expect(await replay(builder, { axes: [`kernel=${label}`] })).toMatchObject({ commands: { dispatches: 1 } });
});

test('a difference fails the row on the adapter of the capture, and leaves it unverified on another', async () => {
  const without = (builder) => (builder.steps.splice(2, 1), builder);
  const difference = 'counts differs in 8 of 8 items. The first, [0], was 7 and is 3. The picture is the same.';
  expect(await replay(without(ownScene()))).toMatchObject({
    status: 'failed',
    cause: 'check',
    reason: `The check failed: the replay does not write what the program wrote. ${difference}`,
  });
  expect(await replay(without(scene(scratchFolder())))).toMatchObject({
    verified: false,
    unverified_reason: expect.stringContaining(`${difference} It was captured on another adapter`),
  });
});

test('an edit is verified if the output stays, even if it drops a binding, and unverified if not', async () => {
  await expectVerified(edited('paint.wgsl', 'round < rounds', 'round < 1'));
  expect(await replay(edited('paint.wgsl', '0.2,', '0.8,'))).toMatchObject({
    verified: false,
    unverified_reason: expect.stringMatching(/^canvas differs in 1024 of 1024 pixels.*paint.wgsl is edited/),
  });
  expect((await replay(edited('add.wgsl', '+= amount', '+= nope'))).reason).toMatch(/add.wgsl:5:\d+: .*nope/);
});

test('%OUTPUT% leaves the other outputs out', async () => {
  const changing = (name) => edited('paint.wgsl', /([^]*)0\.2,/, `// %OUTPUT% ${name}\n$1 0.8,`);
  await expectVerified(changing('counts'));
  expect((await replay(changing('canvas'))).verified).toBe(false);
  expect((await replay(changing('canvs'))).reason).toMatch(/paint.wgsl:1: .* no canvs. Did you mean canvas/);
});

test('it is skipped only for what the frames really need', async () => {
  const top = { ...HERE, features: ['no-such'], limits: { maxComputeWorkgroupSizeX: 2 ** 20 } };
  await expectVerified(scene(scratchFolder(), top));
  const builder = blank(top);
  const out = builder.buffer('out', STORAGE, undefined, Uint32Array.of(1));
  builder.submit(computePass(builder.kernel('k', OUT + main('out[0] = 1;').replace('(1)', '(1 << 20)'), [out])));
  expect(await replay(builder)).toMatchObject({
    status: 'skipped',
    reason: expect.stringMatching(/lacks what the program had: no-such, maxComputeWorkgroupSizeX of 1048576 \(it has/),
  });
});

test('items that an atomic counter placed may come in any order, but must be the same', async () => {
  const appending = (result) => {
    const builder = blank();
    const code = `${OUT} @group(0) @binding(1) var<storage, read_write> size: atomic<u32>;`;
    const resources = [
      builder.buffer('out', STORAGE, undefined, result),
      builder.buffer('size', STORAGE, undefined, Uint32Array.of(4)),
    ];
    const body = 'for (var item = 1u; item <= 4; item++) { out[atomicAdd(&size, 1u)] = item; }';
    builder.submit(computePass(builder.kernel('k', code + main(body), resources)));
    return builder;
  };
  await expectVerified(appending(Uint32Array.of(3, 1, 4, 2)));
  expect((await replay(appending(Uint32Array.of(3, 1, 4, 5)))).unverified_reason).toMatch(/^out differs.*threads ran/);
});

test('what differs between two replays is left out, and is named', async () => {
  const builder = blank();
  const [racy, steady] = [999, 1].map((value, at) =>
    builder.buffer(`b${at}`, STORAGE, undefined, Uint32Array.of(value)),
  );
  const counting = `${OUT} @compute @workgroup_size(1) fn main(@builtin(num_workgroups) n: vec3u) { out[0] = n.x; }`;
  builder.submit(computePass(builder.kernel('racy', counting, [racy], 77), builder.kernel('k', counting, [steady])));
  // No race comes out differently on demand, so the number of workgroups stands in for one.
  const pass = Object.getPrototypeOf((await testSession()).instruments.watch.createOwnEncoder().beginComputePass());
  const dispatch = pass.dispatchWorkgroups;
  let calls = 0;
  const spy = vi.spyOn(pass, 'dispatchWorkgroups').mockImplementation(function (x, ...rest) {
    return dispatch.call(this, x === 77 ? 1 + (calls++ % 7) : x, ...rest);
  });
  const row = await replay(builder).finally(() => spy.mockRestore());
  expect([row.verified, row.doubts]).toEqual([true, [expect.stringMatching(/one replay to the next: b0\.$/)]]);
});

test('outputs of zeros prove nothing', async () => {
  const builder = blank();
  const out = builder.add('buffer', { size: 4, usage: STORAGE }, { result: [] });
  builder.submit(computePass(builder.kernel('k', OUT + main('out[0] = 0;'), [out])));
  expect((await replay(builder)).unverified_reason).toBe('the capture holds no output but zeros to compare with.');
});

test('depth, stencil and each sample begin as they were, in every call', async () => {
  const builder = blank();
  const [size, format] = [[4, 1, 1], 'rgba8unorm'];
  const samples = (make, rest) => [0, 1, 2, 3].map((sample) => builder.piece(make(sample), size, { sample, ...rest }));
  const target = (own, contents) =>
    builder.add('texture', { size, format: own, usage: ATTACHMENT, sampleCount: 4 }, { contents });
  const colour = target(
    format,
    samples((sample) => Float32Array.from({ length: 16 }, (_, at) => [sample * 0.2, 0, 0, 1][at % 4])),
  );
  // The draw is at a depth of 0.5. It passes in the first pixel, and in two samples of the last.
  const depth = target('depth24plus-stencil8', [
    ...samples((sample) => Float32Array.of(0.9, 0.1, 0.9, sample < 2 ? 0.9 : 0.1), { aspect: 'depth-only' }),
    ...samples(() => Uint32Array.of(7, 7, 200, 7), { aspect: 'stencil-only' }),
  ]);
  const pixels = Uint8Array.of(...[102, 0, 0, 51].flatMap((green) => [77, green, 0, 255]));
  const resolved = builder.add(
    'texture',
    { size, format, usage: ATTACHMENT },
    { result: [builder.piece(pixels, size)] },
  );
  const module = builder.shader(
    'k',
    `${CORNERS} @fragment fn green() -> @location(0) vec4f { return vec4f(0, 0.4, 0, 0); }`,
  );
  const add = { srcFactor: 'one', dstFactor: 'one' };
  const face = { compare: 'equal', passOp: 'zero' };
  const pipeline = builder.add('renderPipeline', {
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format, blend: { color: add, alpha: add } }] },
    multisample: { count: 4 },
    depthStencil: {
      ...{ format: 'depth24plus-stencil8', depthWriteEnabled: true, depthCompare: 'less' },
      ...{ stencilFront: face, stencilBack: face },
    },
  });
  const [view, depthView, resolveTarget] = [colour, depth, resolved].map((texture) =>
    builder.add('view', {}, { texture }),
  );
  const kept = { depthLoadOp: 'load', depthStoreOp: 'store', stencilLoadOp: 'load', stencilStoreOp: 'store' };
  const colorAttachments = [{ view, resolveTarget, loadOp: 'load', storeOp: 'store' }];
  builder.submit([
    ['beginRenderPass', { colorAttachments, depthStencilAttachment: { view: depthView, ...kept } }],
    ['setPipeline', pipeline],
    ['setStencilReference', 7],
    ['draw', 3],
    ['end'],
  ]);
  await expectVerified(builder);
});

test.each(['rgba8unorm', 'bc1-rgba-unorm'])(
  'a mip level of %s is filled, written again, and restored',
  async (format) => {
    const builder = blank({ ...HERE, features: ['texture-compression-bc'] });
    // Four by four texels of red, or of none.
    const level = (red) =>
      format === 'rgba8unorm' ? new Uint32Array(16).fill(red * 255) : Uint16Array.of(red * 0xf800, 0, 0, 0);
    const [size, bytesPerRow] = [[4, 4, 1], format === 'rgba8unorm' ? 16 : 8];
    const contents = [builder.piece(level(1), size, { mipLevel: 1, origin: [0, 0, 1], bytesPerRow })];
    const texture = builder.add('texture', { size: [8, 8, 2], format, mipLevelCount: 4, usage: SAMPLED }, { contents });
    const out = builder.buffer('out', STORAGE, Uint32Array.of(5), Uint32Array.of(510));
    const body = 'out[0] = 10 * out[0] + u32(textureLoad(t, vec2(3, 3), 1, 1).r);';
    const code = `${OUT} @group(0) @binding(1) var t: texture_2d_array<f32>; ${main(body)}`;
    const read = computePass(builder.kernel('k', code, [out, builder.add('view', {}, { texture })]));
    builder.submit(read);
    const destination = { texture, mipLevel: 1, origin: [0, 0, 1] };
    builder.steps.push({
      kind: 'writeTexture',
      destination,
      data: builder.bytes(level(0)),
      layout: { bytesPerRow },
      size,
    });
    builder.submit(read);
    await expectVerified(builder);
  },
);

test('dynamic offsets, immediates and indirect dispatches hold across the parts of a pass', async () => {
  const builder = blank();
  const words = (first, second) => Uint32Array.from({ length: 65 }, (_, at) => ({ 0: first, 64: second })[at] ?? 0);
  const out = builder.buffer('out', STORAGE, words(1, 2), words((1 + 3) * 3 + 4, 2 + 4));
  const mapped = builder.buffer('mapped', BUFFER.mapWrite | BUFFER.copySrc, Uint32Array.of(1, 1, 1));
  const counts = builder.add('buffer', { size: 12, usage: INDIRECT | BUFFER.copyDst });
  const entries = [{ binding: 0, visibility: 4, buffer: { type: 'storage', hasDynamicOffset: true } }];
  const own = builder.add('bindGroupLayout', { entries });
  const layout = builder.add('pipelineLayout', { bindGroupLayouts: [own], immediateSize: 4 });
  const group = builder.add('bindGroup', {
    layout: own,
    entries: [{ binding: 0, resource: { buffer: out, size: 4 } }],
  });
  const [plus, times] = Object.entries({ plus: '+', times: '*' }).map(([label, sign]) => {
    const module = builder.shader(label, `${OUT} var<immediate> by: u32; ${main(`out[0] ${sign}= by;`)}`);
    return ['setPipeline', builder.add('computePipeline', { label, layout, compute: { module } })];
  });
  const [go, at] = [['dispatchWorkgroupsIndirect', counts, 0], (offset) => ['setBindGroup', 0, group, [offset]]];
  const by = (value) => ['setImmediates', 0, [value]];
  builder.submit(
    [['copyBufferToBuffer', mapped, 0, counts, 0, 12]],
    computePass([plus, at(0), by(3), go, times, go, plus, by(4), go, at(256), go]),
  );
  await expectVerified(builder);
  await expectVerified(builder, { axes: ['kernel=plus'] });
});

test('data that was changed fails the row, with its file', async () => {
  const builder = ownScene();
  writeFileSync(join(builder.folder, `data/${builder.data[0].sha256}.bin`), new Uint8Array(32));
  expect((await replay(builder)).reason).toMatch(/data\/\w{64}.bin: It is damaged/);
});
