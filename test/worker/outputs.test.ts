import { describe, expect, it } from 'vitest';
import { DeviceVector, f32, inclusiveScan } from '../../primitives/src/index.js';
import { BestSoFar } from '../../src/host/ab/best.js';
import { replyProblem } from '../../src/host/runtimes/web/untrusted.js';
import { randomF32, randomU32 } from '../../src/index.js';
import { compareNumbers } from '../../src/worker/outputs/numbers.js';
import { plainItems } from '../../src/wgsl/layout.js';
import { reflect } from '../../src/wgsl/reflect.js';
import { COUNT, input, map, output, shader, total, triangle } from '../fixtures/outputs/kernels.js';
import { settingsFor, testSession } from '../support/rows.js';

/** The report on a benchmark's two versions. `setUp` gives the call. */
async function compared(setUp, tolerance = 1e-4) {
  const session = await testSession();
  const tasks = [false, true].map((isNew) => ({
    id: 'row',
    settings: settingsFor(session),
    benchmark: { run: (state) => (state.setItems(1), state.run(setUp(state, isNew))) },
  }));
  const answer = await session.outputs({ tasks }, { tolerance });
  expect(answer.status, answer.reason).toBe('compared');
  expect(replyProblem('outputs', answer)).toBeUndefined();
  return answer.report;
}

const firstOf = async (setUp) => (await compared(setUp)).differences[0]?.first;

describe('the outputs of two rows', () => {
  it('are read in pieces, to the last item', async () => {
    const [count, lengths] = [5 * 2 ** 20, []];
    const source = (last) => async (offset, into) => {
      lengths.push(into.length);
      into.fill(0);
      if (offset + into.length === 4 * count) into[into.length - 4] = last;
    };
    expect(await compareNumbers(plainItems(0, 4 * count), source(1), source(2), 0)).toEqual({
      differing: 1,
      first: { item: count - 1, path: '', values: ['1', '2'] },
    });
    expect(Math.max(...lengths)).toBe(2 ** 24);
  });

  it('are typed through matrices, inner arrays and copies', async () => {
    const copied = (error) => (state, isNew) => {
      const [made, copy] = [state.buffer(160), state.output(state.buffer(256))];
      const body = `output[1].bones[0] = mat3x3f(1, 2, 3, 4, 5, 6, 7, 8 + ${isNew ? error : 0}, 9);`;
      const code = shader([output('Skin'), 'struct Skin { count: i32, bones: array<mat3x3f, 1> }'], body, 1);
      return (stream) => {
        stream.dispatch(state.kernel(code), [made], 1);
        stream.encoder.copyBufferToBuffer(made, 0, copy, 96, 160);
      };
    };
    expect(await firstOf(copied(1e-5))).toBeUndefined();
    expect(await firstOf(copied(0.5))).toEqual({ at: '[1].bones[0][2].y', base: '8', new: '8.5' });
  });

  it('allow for the rounding of f16', async ({ skip }) => {
    if (!(await testSession()).machine.features.includes('shader-f16')) skip();
    const halves = (value) => (state, isNew) => {
      const target = state.buffer(8);
      const code = `enable f16; ${shader([output('f16')], `output[3] = ${isNew ? value : 1};`, 1)}`;
      return (stream) => stream.dispatch(state.kernel(code), [target], 1);
    };
    expect(await firstOf(halves(1.001))).toBeUndefined();
    expect(await firstOf(halves(1.5))).toEqual({ at: '[3]', base: '1', new: '1.5' });
  });

  it('are found at a dynamic offset', async () => {
    const report = await compared(({ device, buffer }, isNew) => {
      const entries = [
        { binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'storage', hasDynamicOffset: true } },
      ];
      const layout = device.createBindGroupLayout({ entries });
      const module = device.createShaderModule({ code: shader([output('u32')], `output[0] = ${isNew ? 2 : 1};`, 1) });
      const pipeline = device.createComputePipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
        compute: { module },
      });
      const group = device.createBindGroup({
        layout,
        entries: [{ binding: 0, resource: { buffer: buffer(512), size: 4 } }],
      });
      return ({ encoder }) => {
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group, [256]);
        pass.dispatchWorkgroups(1);
        pass.end();
      };
    });
    expect(report.differences).toMatchObject([{ first: { base: '1', new: '2' } }]);
  });

  it('include a mip level of a volume, and a depth map', async () => {
    const report = await compared((state, isNew) => {
      const { STORAGE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
      const volume = state.device.createTexture({
        size: [8, 8, 8],
        dimension: '3d',
        mipLevelCount: 2,
        format: 'rgba8sint',
        usage: STORAGE_BINDING,
      });
      const depth = state.device.createTexture({
        label: 'shadow',
        size: [4, 4],
        format: 'depth24plus',
        usage: RENDER_ATTACHMENT,
      });
      const code = shader(
        ['var volume: texture_storage_3d<rgba8sint, write>'],
        `textureStore(volume, vec3(1, 2, 3), vec4(1, ${isNew ? -2 : 2}, 3, 4));`,
        1,
      );
      return (stream) => {
        stream.dispatch(state.kernel(code), [volume.createView({ baseMipLevel: 1 })], 1);
        const depthStencilAttachment = {
          view: depth.createView(),
          depthLoadOp: 'clear',
          depthStoreOp: 'store',
          depthClearValue: isNew ? 1 : 0.5,
        };
        stream.encoder.beginRenderPass({ colorAttachments: [], depthStencilAttachment }).end();
      };
    });
    expect(report.differences.map(({ message }) => message)).toEqual([
      'volume at mip level 1 differs in 1 of 64 texels. The first, [1, 2, 3].y, was 2 and is -2.',
      'shadow differs in 16 of 16 pixels. The first, [0, 0], was (0.5) and is (1).',
    ]);
  });

  it('leave out uploads, and show a library the usage that it asked for', async () => {
    const report = await compared((state, isNew) => {
      const usage = GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST;
      const [uploaded, copied] = [0, 1].map(() => state.device.createBuffer({ size: 4, usage }));
      expect(uploaded.usage).toBe(usage);
      const draw = triangle(state);
      return (stream) => {
        state.device.queue.writeBuffer(uploaded, 0, Uint32Array.of(Number(isNew)));
        stream.write(copied, Uint32Array.of(Number(isNew)));
        draw();
      };
    });
    expect(report).toMatchObject({ state: 'same', same: ['frame'] });
  });

  it('are paired by label before order', async () => {
    const report = await compared((state, isNew) => {
      const labels = isNew ? ['odd', 'even'] : ['even', 'odd'];
      const buffers = labels.map((label) => Object.assign(state.buffer(4), { label }));
      return (stream) => buffers.forEach((buffer) => stream.fill(buffer, buffer.label.length));
    });
    expect(report).toMatchObject({ state: 'same', same: ['even', 'odd'] });
  });

  it('keep the order of a sort whose places come from atomics', async () => {
    const report = await compared((state, isNew) => {
      const [starts, sorted] = [state.buffer(8), state.output(state.buffer(256))];
      const body = 'let key = i % 2; output[atomicAdd(&starts[key], 1)] = key + 1;';
      return (stream) => {
        stream.write(starts, isNew ? Uint32Array.of(32, 0) : Uint32Array.of(0, 32));
        stream.dispatch(
          state.kernel(shader([output('atomic<u32>', 'starts'), output('u32')], body)),
          [starts, sorted],
          1,
        );
      };
    });
    expect(report.state).toBe('changed');
  });

  it('are compared in any order where two set-ups differ only in that', async () => {
    let turn = 0;
    const rotated = (added) => (state, isNew) =>
      map(state, `output[(i + ${turn++}) % ${COUNT}] = input[i] + ${isNew ? added : 0};`, { from: 'u32' });
    expect(await compared(rotated(0))).toMatchObject({ state: 'same', reordered: ['output'] });
    expect(await compared(rotated(1))).toMatchObject({ state: 'changed' });
  });

  it('are compared on the GPU to the last word of the last piece', async () => {
    const first = await firstOf((state, isNew) => {
      const target = state.buffer(2 ** 24 + 8);
      const code = shader([output('u32')], `output[arrayLength(&output) - 1] = ${isNew ? 2 : 1};`, 1);
      return (stream) => stream.dispatch(state.kernel(code), [target], 1);
    });
    expect(first).toEqual({ at: `[${2 ** 22 + 1}]`, base: '1', new: '2' });
  });

  it('leave out a sum of random input that two set-ups agree on by chance', async () => {
    const sums = [1, 2, 1, 1, 2, 3];
    const report = await compared((state) => {
      const data = new Float32Array(COUNT);
      data[sums.length] = sums.shift();
      return total(state, `var at = 0; at < ${COUNT}; at++`, data);
    });
    expect(report).toMatchObject({ state: 'not_compared', left_out: [{ resource: 'output' }] });
  });

  it('still show a wrong item beside a random output', async () => {
    let seed = 0;
    const report = await compared((state, isNew) => {
      const buffers = [randomU32(64, seed++), 256, 256].map((each) => state.buffer(each));
      const body = `noise[i] = input[i]; output[i] = i + u32(i == 63 && ${isNew});`;
      const code = shader([input('u32'), output('u32', 'noise'), output('u32')], body);
      return (stream) => stream.dispatch(state.kernel(code), buffers, 1);
    });
    expect(report).toMatchObject({
      left_out: [{ resource: 'noise' }],
      differences: [{ resource: 'output', differing: 1 }],
    });
  });

  it("leave out the library's workspace, and allow for the rounding of its floats", async () => {
    const count = 8 * COUNT;
    const report = await compared((state, isNew) => {
      const [from, to] = [randomF32(count, 1), 4 * count].map(
        (each) => new DeviceVector(state.device, f32, count, { buffer: state.buffer(each) }),
      );
      return (stream) =>
        inclusiveScan(stream, from.begin(), from.end(), to.begin(), undefined, {
          config: { bs: isNew ? 64 : 128, ppt: isNew ? 1 : 3 },
        });
    });
    expect(report.differences).toEqual([]);
    expect(report).toMatchObject({ state: 'same', same: [expect.any(String)] });
  });

  it('prove nothing if they hold only zeros, or if there are none', async () => {
    expect(await compared((state) => map(state, 'output[i] = 0;'))).toMatchObject({
      state: 'not_compared',
      left_out: [{ reason: 'it holds only zeros' }],
    });
    expect(await compared(() => () => {})).toMatchObject({ state: 'not_compared', reason: expect.any(String) });
  });
});

it('a shader is read although the parser rejects one of its statements', async () => {
  const helper = 'fn store(a: bool, b: bool) { output[0] = u32(a && b); }';
  const code = shader(
    [input('u32'), output('u32'), helper],
    'let workgroup = id; store(workgroup.x < 2, true); /* input */',
  );
  expect((await reflect(code)).entry.compute).toMatchObject([{ name: 'main', resources: [{ name: 'output' }] }]);
});

it('a version whose output changed never becomes the best so far', () => {
  const best = new BestSoFar();
  const enter = (label, state, difference) => {
    const row = { id: 'row', base: { verified: false }, new: { verified: false }, outputs: { state } };
    best.enter(label, { row, estimate: { difference, margin: { joint: 0.01 } }, leastPercent: 2 });
    return row.best.label;
  };
  expect([enter('1', 'changed', -4), enter('2', 'same', -1), enter('3', 'same', 0)]).toEqual(['BASE', 'BASE', '2']);
});

it("a visitor's pictures are never taken for paths", () => {
  const answer = (...pngs) => {
    const differences = pngs.map((png) => ({
      resource: 'a',
      message: 'b',
      pictures: { base: png, new: png, difference: png },
    }));
    return { status: 'compared', report: { state: 'changed', same: [], reordered: [], left_out: [], differences } };
  };
  expect(replyProblem('outputs', answer('iVBORw0KGgo'))).toBeUndefined();
  expect(replyProblem('outputs', answer('picture.png'))).toContain('must match');
  expect(replyProblem('outputs', answer('iVBORw0KGgo', 'iVBORw0KGgo'))).toContain('more than one');
});
