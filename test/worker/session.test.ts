import { beforeAll, describe, expect, it, vi } from 'vitest';
import { freshDevice } from '../../primitives/test/support/gpu.js';
import { startDawn } from '../../src/host/runtimes/node/dawn.js';
import { assertEqual, MiB } from '../../src/index.js';
import { scriptedClock, timerTurns } from '../support/clock.js';
import { checked, counting, INCREMENT, measured, open, settingsFor, testSession } from '../support/rows.js';

const SPIN = `
  @group(0) @binding(0) var<storage, read_write> word: u32;
  @compute @workgroup_size(1) fn main() { for (var i = 0u; i < 3000u; i++) { for (var j = 0u; j < 20u; j++) { word = word * 3u + j; } } }`;

let session;
beforeAll(async () => void (session = await testSession()));

describe('measuring', () => {
  it('takes booleans as constants, and a call as the item where there is no count', async () => {
    const code = `
      override RELU: bool = true;
      @group(0) @binding(0) var<storage, read_write> word: u32;
      @compute @workgroup_size(1) fn main() { word = select(2u, 3u, RELU); }`;
    const { figures, reason } = await measured(async (state) => {
      const { device } = state;
      const constants = Object.freeze({ RELU: false });
      const descriptor = { layout: 'auto', compute: { module: device.createShaderModule({ code }), constants } };
      const pipelines = [device.createComputePipeline(descriptor), await device.createComputePipelineAsync(descriptor)];
      const kernels = [state.kernel(code, { constants }), ...pipelines.map((pipeline) => ({ code, pipeline }))];
      const words = kernels.map(() => state.buffer(4));
      for (const word of words) state.test(async () => assertEqual(await state.read(word, Uint32Array), [2]));
      await state.run((stream) => kernels.forEach((kernel, at) => stream.dispatch(kernel, [words[at]], 1)));
    });
    expect(reason).toBeUndefined();
    expect(figures).toMatchObject({ verified: true, items: 1, uncounted: true });
  });

  it.each([
    ['queued', 'timestamp'],
    ['packed', 'timestamp'],
    ['sync', 'wall_clock'],
  ])('in the %s mode gives a verified row by the %s', async (stream, timer) => {
    const { figures } = await measured(checked, { stream });
    expect(figures).toMatchObject({ stream, timer, verified: true, items: 1, bytes_read: 4, bytes_written: 8 });
    expect(figures.samples_ns.filter((ns) => ns > 0)).toHaveLength(3);
  });

  it.each(['queued', 'packed'])(
    'without timestamps, uses the wall clock in the %s mode and says so',
    async (stream) => {
      const plain = await open(await (await (await startDawn()).requestAdapter()).requestDevice());
      expect(plain.machine.timer.note).toContain('wall clock');
      expect((await measured(checked, { stream }, plain)).figures).toMatchObject({
        timer: 'wall_clock',
        verified: true,
      });
    },
  );

  it('guards the clock of an adapter that says it is hardware, in every mode', async () => {
    const device = await freshDevice();
    const adapterInfo = { vendor: '', architecture: '', device: 'card', description: '', isFallbackAdapter: false };
    const hardware = await open(Object.defineProperty(device, 'adapterInfo', { value: adapterInfo }));
    for (const stream of ['queued', 'packed', 'sync']) {
      const { figures } = await hardware.measure({ benchmark: { run: checked } }, settingsFor(session, { stream }));
      expect(figures.verified).toBe(true);
      expect(figures.gpu_clock.percent_of_top).toBeGreaterThan(0);
    }
  });

  it('warms a cold GPU with a kernel first, and records the temperature', async () => {
    let celsius = 48;
    const warm = await open(await freshDevice(), { thermometer: { read: () => celsius } });
    const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
    // The real heat would take a CPU minutes.
    const spy = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups').mockImplementation(function (x) {
      if (x === 8192) celsius++;
      dispatchWorkgroups.call(this, 1);
    });
    const { figures } = await measured(checked, { minGpuTemp: 50 }, warm).finally(() => spy.mockRestore());
    expect(figures.gpu_temp_celsius).toEqual({ start: 50, end: 50 });
  });

  it('marks a row that the driver throttled, and waits for a late report only if the row could be retried', async () => {
    let seenAt = -Infinity;
    const throttleLog = {
      causesSince: (time) => (seenAt >= time ? ['power'] : []),
      catchUp: async (time) => void (seenAt = time),
    };
    const watched = await open(await freshDevice(), { throttleLog });
    expect((await measured(checked, {}, watched)).figures).not.toHaveProperty('throttled');
    expect((await measured(checked, { retryThrottled: 1 }, watched)).figures.throttled).toEqual(['power']);
  });

  it('runs the before-hook ahead of each call, and leaves it out of the time', async () => {
    const fastest = async (timed) => {
      const run = counting(async (state, { counter, increment, value }) => {
        const spin = (stream) => stream.dispatch(state.kernel(SPIN), [state.buffer(4)], 16);
        state.runBeforeEveryIteration((stream) => (timed || spin(stream), stream.encoder.clearBuffer(counter)));
        state.test(async () => assertEqual(await value(), 1));
        await state.run((stream) => (timed && spin(stream), increment(stream)));
      });
      return (await measured(run, { batchWindowSize: 10, maxCallsPerBatch: 1 })).figures.time_ns.min;
    };
    expect(await fastest(false)).toBeLessThan(await fastest(true));
  });

  it('clears the cache before every call, unless it is hot or packed', async () => {
    const flushesPerCall = async (given) => {
      const dispatches = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
      const call = vi.fn(({ encoder }) => encoder.beginComputePass().end());
      await measured(
        counting((state) => state.run(call)),
        given,
      );
      const flushes = dispatches.mock.calls.filter(([x, y]) => x * y * 256 * 16 >= MiB).length;
      dispatches.mockRestore();
      // The first call is only checked.
      return flushes / (call.mock.calls.length - 1);
    };
    for (const stream of ['queued', 'sync']) expect(await flushesPerCall({ stream })).toBe(1);
    for (const given of [{ hot: true }, { stream: 'packed' }]) expect(await flushesPerCall(given)).toBe(0);
  });

  it('marks a row as unverified without a check, and under --no-verify', async () => {
    expect((await measured(counting((state, { increment }) => state.run(increment)))).figures.verified).toBe(false);
    expect((await measured(checked, { verify: false })).figures.verified).toBe(false);
  });

  it('lets a sync call submit and wait by itself', async () => {
    const clock = scriptedClock();
    const call = async ({ queue }) => (queue.submit([]), await timerTurns(1), clock.advance(5));
    const run = counting((state) => state.run(() => call(state.device), { sync: true }));
    const { figures } = await measured(run);
    expect(figures.stream).toBe('sync');
    expect(figures.time_ns.min / 1e6).toBeCloseTo(5, 1);
  });

  it('keeps direct use of the queue in order with the stream, even for code that holds on to the encoder', async () => {
    let found;
    await measured(
      counting(async (state, { counter, increment, value }) => {
        const { encoder } = state.stream;
        const copy = state.buffer(4);
        state.stream.fill(counter, 100);
        state.device.queue.writeBuffer(counter, 0, Uint32Array.of(5));
        increment(state.stream);
        encoder.copyBufferToBuffer(counter, 0, copy, 0, 4);
        found = [await value(), ...(await state.read(copy, Uint32Array))];
      }),
    );
    expect(found).toEqual([6, 6]);
  });

  it('folds more than 65,535 workgroups into rows', async () => {
    let wrong;
    await measured(async (state) => {
      const words = state.buffer(65 * MiB);
      state.stream.fill(words, 9);
      wrong = (await state.read(words, Uint32Array)).findIndex((word) => word !== 9);
    });
    expect(wrong).toBe(-1);
  });
});

describe('a row fails', () => {
  const swallowed = (work) => {
    try {
      work();
    } catch {
      // as a careless library might
    }
  };

  it.each([
    ['without state.run', () => {}, 'never called state.run()'],
    ['with two of them', async (state) => (await state.run(() => {}), state.run(() => {})), 'twice'],
    ['without its await', (state) => void state.run(() => {}), 'Put "await"'],
    ['with a second setItems', (state) => state.setItems(2), 'setItems() was called twice'],
    ['with a late check', async (state) => (await state.run(() => {}), state.test(() => {})), 'Move it before'],
    ['with a bad count', (state) => state.addReads(4, 1), 'addReads(u32, items)'],
    ['if a call submits', (state) => state.run(() => state.device.queue.submit([])), /queue.submit.*sync: true/],
    [
      'if a call hides that',
      (state) => state.run(() => swallowed(() => state.device.queue.submit([]))),
      'queue.submit',
    ],
    ['if a call is async', (state) => state.run(async () => {}), 'returned a promise'],
    [
      'if a call submits a moment later',
      (state) => state.run(() => queueMicrotask(() => swallowed(() => state.device.queue.submit([])))),
      'queue.submit',
    ],
    [
      'if the before-hook uploads directly',
      (state, { counter }) => {
        state.runBeforeEveryIteration(() => state.device.queue.writeBuffer(counter, 0, new Uint32Array(1)));
        return state.run(() => {});
      },
      /queue.writeBuffer.*stream.write/,
    ],
    ['if its check returns false', (state) => (state.test(() => false), state.run(() => {})), 'returned false'],
    [
      'if it catches the failure of its check',
      (state) => (state.test(() => assertEqual(1, 2)), state.run(() => {}).catch(() => {})),
      'The check failed: output is 1, expected 2',
    ],
    [
      'if its kernel ignores a folded grid',
      (state, { counter }) => state.stream.dispatch(state.kernel(INCREMENT), [counter], 70_000),
      'num_workgroups',
    ],
    ['on a slip, with its place', (state) => state.nothing(), /TypeError.*session\.test\.ts:\d+/],
  ])('%s', async (_, body, reason) => {
    const outcome = await measured(counting(body));
    expect(outcome.status).toBe('failed');
    expect(outcome.reason).toMatch(reason);
    expect((await measured(checked)).status).toBe('measured');
  });

  it('with setItems in the call', async () => {
    const { reason } = await measured((state) => state.run(() => state.setItems(4)));
    expect(reason).toContain('state.setItems() came after state.run()');
  });

  it.each(['queued', 'packed', 'sync'])('when WebGPU rejects one late call in the %s mode', async (stream) => {
    let calls = 0;
    const run = counting((state, { counter }) =>
      state.run(({ encoder }) => encoder.clearBuffer(counter, ++calls === 4 ? 1 : 0)),
    );
    expect(await measured(run, { stream })).toMatchObject({ status: 'failed', cause: 'webgpu' });
  });

  it('with the line of a WGSL error, each time that the kernel is used', async () => {
    const run = counting((state, { counter }) => {
      const kernel = state.kernel(INCREMENT.replace('counter++', 'countr++'));
      return state.run((stream) => stream.dispatch(kernel, [counter], 1));
    });
    for (const { reason } of [await measured(run), await measured(run)])
      expect(reason).toMatch(/:3:\d+ error.*\n.*countr\+\+/);
  });

  it('when the check itself is rejected, and so sees nothing wrong', async () => {
    const run = counting((state, { counter }) => {
      state.test(() => state.stream.encoder.clearBuffer(counter, 1));
      return state.run(() => {});
    });
    expect(await measured(run)).toMatchObject({ status: 'failed', cause: 'webgpu' });
  });
});

describe('a row is skipped', () => {
  it.each([
    ['on request', (state) => state.skip('not today'), 'not today'],
    ['without a feature', (state) => state.require('time-travel'), '"time-travel"'],
    ['below one item', (state) => state.setItems(Math.floor(state.size / 2048)), 'below one item'],
    ['before it passes the memory limit', (state) => [1, 2, 3].map(() => state.buffer(MiB)), '3 MiB of memory'],
    ['if it says that it will', (state) => state.requireMemory(4 * MiB), '--max-memory is 2 MiB'],
    [
      'if a texture would',
      ({ device }) => device.createTexture({ size: [1024, 1024], format: 'rg16uint', usage: GPUTextureUsage.COPY_DST }),
      '4 MiB of memory',
    ],
    ["beyond the adapter's largest buffer", (state) => state.buffer(2 ** 50), 'the largest here'],
  ])('%s', async (_, run, reason) => {
    expect(await measured(run, { maxMemory: 2 * MiB })).toEqual({
      status: 'skipped',
      reason: expect.stringContaining(reason),
    });
  });

  it('in the packed mode if it has a before-hook', async () => {
    const run = counting((state) => (state.runBeforeEveryIteration(() => {}), state.run(() => {})));
    expect((await measured(run, { stream: 'packed' })).status).toBe('skipped');
  });
});

describe("a row's buffers", () => {
  it('are destroyed when it ends, unless they are kept', async () => {
    let kept, lost;
    await measured((state) => void ([kept, lost] = [state.keep(state.buffer(Uint32Array.of(3))), state.buffer(4)]));
    const reading = (buffer) => counting(async (state) => state.skip(`read ${await state.read(buffer, Uint32Array)}`));
    expect((await measured(reading(kept))).reason).toBe('read 3');
    const clearing = counting((state) => state.run(({ encoder }) => encoder.clearBuffer(lost)));
    expect((await measured(clearing)).reason).toContain('destroyed');
  });

  it('stop counting once it destroys them, even with work on them still to be submitted', async () => {
    const run = counting((state, { increment }) => {
      for (let round = 0; round < 5; round++) {
        const scratch = state.buffer(MiB);
        state.stream.encoder.clearBuffer(scratch);
        scratch.destroy();
      }
      return state.run(increment);
    });
    expect((await measured(run, { maxMemory: 2 * MiB })).status).toBe('measured');
  });
});
