import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { freshDevice } from '../../primitives/test/support/gpu.js';
import { startDawn } from '../../src/host/runtimes/node/dawn.js';
import { assertEqual, MiB } from '../../src/index.js';
import { counting, INCREMENT, measured, open } from '../support/rows.js';

/** Adds one to the counter as a library would: with an encoder and a submit of its own. */
function submitIncrement(state, counter, label) {
  const { device } = state;
  const { pipeline } = state.kernel(INCREMENT);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass({ ...(label && { label }) });
  pass.setPipeline(pipeline);
  pass.setBindGroup(
    0,
    device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: [{ binding: 0, resource: { buffer: counter } }],
    }),
  );
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

/** It uploads 5, adds one by itself, pauses, and adds one through the stream. */
const library = (options, pause = () => {}) =>
  counting(async (state, { counter, increment, value }) => {
    state.test(
      async () => assertEqual(await value(), 7),
      (stream) => stream.fill(counter, 0),
    );
    await state.run(async (stream) => {
      state.device.queue.writeBuffer(counter, 0, Uint32Array.of(4, 5, 6), 1, 1);
      submitIncrement(state, counter, 'by itself');
      await pause();
      increment(stream);
    }, options);
  });

describe('a captured call', () => {
  it.each([
    [{ captured: true }, {}],
    [{ captured: true }, { stream: 'packed' }],
    [{}, { stream: 'captured', hot: true }],
  ])('may upload, submit and wait, under %j and %j', async (options, given) => {
    const { figures } = await measured(library(options), given);
    expect(figures).toMatchObject({ stream: 'captured', timer: 'timestamp', verified: true });
  });

  it('takes the sum of its submits as its time, and nothing between them', async () => {
    // Stamps that count up by a million give each submit exactly that time.
    const session = await open(await freshDevice());
    const original = GPUBuffer.prototype.getMappedRange;
    const spy = vi.spyOn(GPUBuffer.prototype, 'getMappedRange').mockImplementation(function (...args) {
      const range = original.apply(this, args);
      return this.size === 4096 * 8 ? new BigUint64Array(range).map((_, at) => BigInt((at + 1) * 1e6)).buffer : range;
    });
    const { figures } = await measured(
      library({ captured: true }, () => sleep(5)),
      {},
      session,
    ).finally(() => spy.mockRestore());
    expect(figures.time_ns).toMatchObject({ min: 2e6, max: 2e6 });
  });

  it('starts on a cold cache once, whatever it submits', async () => {
    const dispatches = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
    const pause = vi.fn();
    await measured(library({ captured: true }, pause));
    const flushes = dispatches.mock.calls.filter(([x, y]) => x * y * 256 * 16 >= MiB).length;
    dispatches.mockRestore();
    expect(flushes).toBe(pause.mock.calls.length - 1);
  });

  it.each([
    [
      'leaves an encoder unsubmitted',
      (state, counter) => state.device.createCommandEncoder().clearBuffer(counter),
      'did not submit',
    ],
    [
      'submits after it has returned',
      (state, counter) => void sleep(5).then(() => submitIncrement(state, counter)),
      'after the timed call',
    ],
    [
      'submits without end',
      (state, counter) => Array.from({ length: 1001 }, () => submitIncrement(state, counter)),
      'may submit 1000 times',
    ],
    [
      'waits for another device',
      (_, __, other) => (
        other.queue.writeBuffer(other.createBuffer({ size: 4, usage: 8 }), 0, Uint32Array.of(1)),
        other.queue.onSubmittedWorkDone()
      ),
      'another device',
    ],
  ])('fails if it %s', async (_, call, reason) => {
    const other = await freshDevice();
    const ending = await measured(
      counting((state, { counter }) => state.run(() => call(state, counter, other), { captured: true })),
    );
    expect(ending).toMatchObject({ status: 'failed', reason: expect.stringContaining(reason) });
  });

  it('is not also sync', async () => {
    expect((await measured(library({ captured: true, sync: true }))).reason).toContain('Choose one');
  });
});

describe('a library', () => {
  it('may upload in its first call, and in no other', async () => {
    const uploading = (times) =>
      counting((state, { counter, increment }) =>
        state.run(
          (stream) => (times-- > 0 && state.device.queue.writeBuffer(counter, 0, Uint32Array.of(1)), increment(stream)),
        ),
      );
    expect((await measured(uploading(1))).figures).toMatchObject({ stream: 'queued', timer: 'timestamp' });
    expect((await measured(uploading(2))).reason).toContain('called queue.writeBuffer()');
  });

  it.each([{ sync: true }, { captured: true }])('may upload from shared memory, under %j', async (options) => {
    const shared = new Uint32Array(new SharedArrayBuffer(16));
    shared.set([1, 2, 3, 4]);
    const run = counting(async (state, { counter, value }) => {
      const texture = state.device.createTexture({
        size: [1, 1],
        format: 'r32uint',
        usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC,
      });
      state.test(async () => assertEqual([await value(), ...(await state.read(texture, Uint32Array))], [3, 1]));
      await state.run(() => {
        state.device.queue.writeBuffer(counter, 0, shared.subarray(1), 1, 1);
        state.device.queue.writeTexture({ texture }, shared, {}, [1, 1]);
      }, options);
    });
    expect((await measured(run)).figures.verified).toBe(true);
  });

  it('is lent the watched device, which it cannot destroy or ask too much of', async () => {
    const [session, gpu] = [await open(await freshDevice()), await startDawn()];
    session.lendThrough(gpu);
    const adapter = await gpu.requestAdapter();
    const run = counting(async (state, { increment }) => {
      const device = await adapter.requestDevice({
        requiredFeatures: adapter.features,
        requiredLimits: { maxBindGroups: 4 },
      });
      expect(device).toBe(state.device);
      device.destroy();
      await state.run(increment);
    });
    expect((await measured(run, {}, session)).status).toBe('measured');
    await expect(adapter.requestDevice({ requiredFeatures: ['warp-drive'] })).rejects.toThrow('"warp-drive"');
    await expect(adapter.requestDevice({ requiredLimits: { maxBindGroups: 99 } })).rejects.toThrow(
      'maxBindGroups of 99',
    );
  });

  it('keeps its pool under keepResources, where it counts, and is otherwise told why it has gone', async () => {
    const pooling = (bytes) => {
      let pool;
      return counting(
        (state) => ((pool ??= state.buffer(bytes)), state.run(({ encoder }) => encoder.clearBuffer(pool))),
      );
    };
    const session = await open(await freshDevice());
    const twice = async (run, given) => (await measured(run, given, session), measured(run, given, session));
    expect((await twice(pooling(4), {})).reason).toMatch(/destroyed[^]*keepResources: true/);
    expect((await twice(pooling(MiB), { keepResources: true })).status).toBe('measured');
    const crowded = await measured(pooling(MiB), { maxMemory: 1.5 * MiB }, session);
    expect(crowded).toMatchObject({ status: 'skipped', reason: expect.stringMatching(/1\.0\d* MiB are kept/) });
  });
});

describe('a profile', () => {
  const labelsOf = ({ figures }) => figures.passes.map(({ label }) => label);

  it.each(['queued', 'packed', 'sync'])(
    'names each step of a %s call by its label, entry point or command',
    async (stream) => {
      const code = `// @compute fn decoy\n${INCREMENT.replace('main', 'add_one')}`;
      const run = counting(async (state, { counter, increment, value }) => {
        state.test(async () => assertEqual(await value(), 2));
        await state.run((into) => {
          into.encoder.clearBuffer(counter);
          into.dispatch(state.kernel(code), [counter], 1);
          into.encoder.beginComputePass({ label: 'rest' }).end();
          increment(into);
        });
      });
      const ending = await measured(run, { stream, profile: true });
      expect(labelsOf(ending)).toEqual(['clearBuffer', 'add_one', 'rest', 'main']);
      expect(ending.figures).toMatchObject({
        verified: true,
        passes: { 1: { time_ns: expect.toSatisfy((ns) => ns > 0) } },
      });
    },
  );

  it("follows a captured call's submits, and leaves out the hooks and the runner's own passes", async () => {
    const run = (state) => (
      state.runBeforeEveryIteration(({ encoder }) => encoder.beginComputePass().end()),
      library({ captured: true })(state)
    );
    expect(labelsOf(await measured(run, { profile: true })).sort()).toEqual([
      'by itself',
      'copyBufferToBuffer',
      'main',
    ]);
    expect((await measured(run)).figures).not.toHaveProperty('passes');
  });
});

it("gives every row the CPU's cost without its waits, and the first call's", async () => {
  let now = Math.ceil(performance.now());
  const run = counting(async (state, { increment }) => {
    let calls = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
    const call = async (stream) => {
      now += calls++ === 0 ? 500 : 2;
      increment(stream);
      await Promise.resolve();
      await Promise.all([state.device.queue.onSubmittedWorkDone(), Promise.resolve().then(() => (now += 30))]);
    };
    await state.run(call, { captured: true }).finally(() => clock.mockRestore());
  });
  expect((await measured(run)).figures).toMatchObject({ host_ns: 2e6, first_call_ns: 530e6 });
});
