import { DeviceVector, sort, u32 } from 'primbench/primitives';
import { expect, test } from 'vitest';
import { assertEqual, KiB } from '../../src/index.js';
import { essenceOf } from '../../src/worker/kernels/shader-hash.js';
import { counting, INCREMENT, measured, testSession } from '../support/rows.js';

const pipelineOf = (device, code, { label = '', module = '', layout = 'auto', ...stage } = {}) =>
  device.createComputePipeline({
    label,
    layout,
    compute: { module: device.createShaderModule({ label: module, code }), ...stage },
  });
const groupOf = (device, layout, resource) => device.createBindGroup({ layout, entries: [{ binding: 0, resource }] });
const byLabel = (kernels) => Object.fromEntries(kernels.map((kernel) => [kernel.label, kernel]));

test('a pass that is split keeps its pipeline, offsets, immediates, debug groups and timestamps', async () => {
  const seen = [];
  const run = async (state) => {
    const { device } = state;
    const immediateSize = device.limits.maxImmediateSize ? 8 : undefined;
    const code = `
      @group(0) @binding(0) var<storage, read_write> total: u32;
      ${immediateSize ? 'var<immediate> step: vec2u;' : 'const step = vec2u(3, 10);'}
      @compute @workgroup_size(1) fn main() { total += step.x * step.y; }`;
    const buffer = { type: 'storage', hasDynamicOffset: true };
    const entries = [{ binding: 0, visibility: GPUShaderStage.COMPUTE, buffer }];
    const groupLayout = device.createBindGroupLayout({ entries });
    const layout = device.createPipelineLayout({ bindGroupLayouts: [groupLayout], immediateSize });
    const [totals, grid] = [state.buffer(KiB), state.buffer(Uint32Array.of(1, 1, 1))];
    const group = groupOf(device, groupLayout, { buffer: totals, size: 4 });
    const pipeline = pipelineOf(device, code, { layout });
    const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
    const stamps = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    state.setItems(1);
    const call = async ({ encoder }) => {
      encoder.clearBuffer(totals);
      const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
      const pass = encoder.beginComputePass({ timestampWrites });
      const [offsets, step] = [Uint32Array.of(0, 512), Uint32Array.of(9, 3, 7)];
      pass.pushDebugGroup('outer');
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group, offsets, 1, 1);
      if (immediateSize) pass.setImmediates(0, step, 1, 2);
      if (immediateSize) pass.setImmediates(4, step.fill(10), 0, 1);
      [offsets, step].forEach((array) => array.fill(0));
      pass.dispatchWorkgroups(1);
      pass.pushDebugGroup('inner');
      pass.dispatchWorkgroupsIndirect(grid, 0);
      pass.dispatchWorkgroups(1);
      pass.popDebugGroup();
      pass.setBindGroup(0, group, [256]);
      pass.dispatchWorkgroups(1);
      pass.popDebugGroup();
      pass.end();
      encoder.resolveQuerySet(querySet, 0, 2, stamps, 0);
      const [words, [begin, end]] = [await state.read(totals, Uint32Array), await state.read(stamps, BigUint64Array)];
      seen.push([words[0], words[64], words[128], begin > 0n && end > begin].join());
    };
    await state.run(call, { captured: true });
  };
  const { figures } = await measured(run, { profile: true });
  expect(new Set(seen)).toEqual(new Set(['0,30,90,true']));
  expect(byLabel(figures.kernels)).toMatchObject({
    outer: { calls: 2, workgroups: 2 },
    inner: { calls: 2, workgroups: 1, indirect: 1 },
  });
  expect(figures.passes[1].dispatches.map(({ label }) => label)).toEqual(['outer', 'inner', 'inner', 'outer']);
  expect(byLabel(figures.transfers)).toMatchObject({ clears: { calls: 1 }, copies: { calls: 3 } });
});

test('kernels get their labels in the order of precedence, and come with their WGSL', async () => {
  const adding = (amount) => INCREMENT.replace('counter++', `counter += ${amount}`);
  const PICTURE = `
    @vertex fn corner(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f { return vec4f(f32(at)); }
    @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }`;
  const run = counting(async (state, { counter }) => {
    const { device } = state;
    const names = [{ label: 'pipeline', module: 'no' }, { module: 'no' }, { module: 'module' }, {}, {}];
    const pipelines = [...names, { label: 'twin' }, { label: 'twin' }].map((each, at) =>
      pipelineOf(device, adding(at), each),
    );
    const module = device.createShaderModule({ code: PICTURE });
    const format = 'rgba8unorm';
    const drawing = device.createRenderPipeline({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format }] },
    });
    const view = device.createTexture({ size: [4, 4], format, usage: GPUTextureUsage.RENDER_ATTACHMENT }).createView();
    await state.run(({ encoder }) => {
      for (const [at, pipeline] of pipelines.entries()) {
        const pass = encoder.beginComputePass({ label: at < 4 ? 'pass' : '' });
        if (at < 2) pass.pushDebugGroup('group');
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, groupOf(device, pipeline.getBindGroupLayout(0), { buffer: counter }));
        pass.dispatchWorkgroups(2, 3);
        if (at < 2) pass.popDebugGroup();
        pass.end();
      }
      const pass = encoder.beginRenderPass({
        label: 'scene',
        colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
      });
      pass.setPipeline(drawing);
      [3, 6].forEach((vertices) => pass.draw(vertices));
      pass.end();
    });
  });
  const { figures, sources } = await measured(run, { profile: true });
  const labels = figures.shaders.map(({ label, shader }) => label.replace(shader.slice(0, 6), 'HASH'));
  expect(labels).toEqual(['pipeline', 'group', 'module', 'pass', 'main-HASH', 'twin-HASH', 'twin-HASH', 'scene']);
  expect(figures.commands).toEqual({ submits: 1, dispatches: 7, draws: 2 });
  const compile_ns = expect.toSatisfy((ns) => ns > 0);
  expect(byLabel(figures.kernels)).toMatchObject({
    module: { calls: 1, workgroups: 6, compile_ns },
    scene: { calls: 1, draws: 2, compile_ns },
  });
  const times = figures.kernels.map(({ time_ns }) => time_ns);
  expect(times).toEqual(times.toSorted((a, b) => b - a));
  expect(byLabel(sources)).toMatchObject({
    module: { modules: [{ code: adding(2) }] },
    scene: { modules: [{ code: PICTURE, stages: [{ entryPoint: 'corner' }, { entryPoint: 'paint' }] }] },
  });
});

test('a call with more dispatches than one query set takes is timed to its end', async () => {
  const run = counting(async (state, { counter }) => {
    const { pipeline } = state.kernel(INCREMENT);
    const group = groupOf(state.device, pipeline.getBindGroupLayout(0), { buffer: counter });
    await state.run(({ encoder }) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      for (let at = 0; at < 2100; at++) pass.dispatchWorkgroups(1);
      pass.end();
    });
  });
  const { figures } = await measured(run, { profile: true, batchWindowSize: 1, maxCallsPerBatch: 1 });
  expect([figures.kernels[0].calls, figures.passes[0].dispatches.at(-1).time_ns > 0]).toEqual([2100, true]);
});

test('every row has its memory and the commands of a usual call, checked or not', async () => {
  let kept;
  const row = (isChecked) =>
    counting(async (state, { increment }) => {
      state.buffer(8 * KiB).destroy();
      kept ??= state.keep(state.buffer(16 * KiB));
      let isFirst = true;
      if (isChecked) state.test(() => assertEqual(1, 1), { reset: increment });
      await state.run((stream) => {
        if (isFirst) increment(stream);
        isFirst = false;
        stream.write(kept, new Uint8Array(KiB));
        increment(stream);
      });
    });
  const session = await testSession();
  const [checked, unchecked] = [await measured(row(true), {}, session), await measured(row(false), {}, session)];
  const commands = { submits: 1, dispatches: 1, draws: 0 };
  expect(checked.figures).toMatchObject({ commands, memory_bytes: 17 * KiB + 4 });
  // The second row also holds the buffer that the first has kept.
  expect(unchecked.figures).toMatchObject({
    commands,
    memory_bytes: 24 * KiB + 4,
    commands_hash: checked.figures.commands_hash,
  });
  expect(checked).not.toHaveProperty('sources');
});

test("a kernel's hash follows its own code and constants, and nothing else", () => {
  const code = `enable f16; override N = 1; override M = 2; struct S { a: f32, };
    @group(0) @binding(0) var<storage, read_write> data_17: S; var picture: texture_2d<f32>;
    fn helper() -> f32 { return 1.5; }
    @compute @workgroup_size(N) fn first() { if (true) { data_17.a = helper(); } _ = picture; }
    @compute @workgroup_size(M) fn second() { data_17.a = 2.5; }`;
  const changed = (from, to, constants = {}) =>
    ['first', 'second'].filter(
      (name) => essenceOf(code.replaceAll(from, to), name, constants) !== essenceOf(code, name, {}),
    );
  expect([changed('1.5', '1.6'), changed('2.5', '3'), changed('', '', { M: 4 })]).toEqual([
    ['first'],
    ['second'],
    ['second'],
  ]);
  expect([changed('_2d', '_3d'), changed('a: f32', 'a: f16'), changed('enable f16;', '')].map(String)).toEqual([
    'first',
    'first,second',
    'first,second',
  ]);
  expect([changed('data_17', 'data_503'), changed('{ ', '{ /* } /* b */ // */\n // fn c() { /*\r\n')]).toEqual([
    [],
    [],
  ]);
});

test("a profile has a pass for each of the library's steps, which otherwise share one", async () => {
  const run = async (state) => {
    // Few keys are sorted in one step.
    const keys = new DeviceVector(state.device, u32, 20_000);
    state.setItems(keys.length);
    await state.run((stream) => sort(stream, keys.begin(), keys.end(), keys.begin(), { bits: [0, 16] }));
  };
  const { figures } = await measured(run, { profile: true });
  const steps = figures.passes.map(({ label }) => label).filter((label) => label !== 'clearBuffer');
  expect(steps).toEqual(['sort: histogram', 'sort: bits 0 to 8', 'sort: bits 8 to 16']);
});
