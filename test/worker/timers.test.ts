import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { freshDevice } from '../../primitives/test/support/gpu.js';
import { randomF32 } from '../../src/index.js';
import { resolveSettings } from '../../src/plan/settings.js';
import { whileVisible } from '../../src/worker/guards/visibility.js';
import { sampleBatches } from '../../src/worker/timing/sampling.js';
import { checked, measured, open } from '../support/rows.js';

const STEP_NS = 65_536;
const quick = resolveSettings({ quick: true }, {}, { isSoftware: false, usableMemory: 0 });

/** A GPU whose calls take `callNs`, after a flush of 60 to 120 µs, and whose stamps are rounded down. */
function roundingRig(callNs, isOneSpan, seed) {
  const jitter = randomF32(10_007, seed);
  let [clock, drawn] = [0, 0];
  const span = (ns) => {
    clock += 60_000 * (1 + jitter[drawn++ % jitter.length]);
    const start = clock;
    clock += ns;
    return STEP_NS * (Math.floor(clock / STEP_NS) - Math.floor(start / STEP_NS));
  };
  return {
    now: () => clock / 1e6,
    rounding: () => ({ stepNs: STEP_NS, isOneSpan }),
    async batch(calls) {
      const spans = isOneSpan ? [span(calls * callNs)] : Array.from({ length: calls }, () => span(callNs));
      return Array(calls).fill(spans.reduce((sum, ns) => sum + ns) / calls);
    },
  };
}

function callNsOf({ batches, callsPerBatch }) {
  return (batches.map(({ ms }) => ms).sort((a, b) => a - b)[batches.length >> 1] * 1e6) / callsPerBatch;
}

describe('a timer that rounds', () => {
  it.each([
    [50_000, false],
    [100_000, false],
    [3_000_000, false],
    [2000, true],
    [50_000, true],
  ])('is averaged out for calls of %d ns (in one span: %s)', async (callNs, isOneSpan) => {
    for (let seed = 0; seed < 10; seed++) {
      const timing = await sampleBatches(roundingRig(callNs, isOneSpan, seed), quick);
      expect(timing.rounding.percent).toBeLessThan(0.5);
      expect(Math.abs(callNsOf(timing) / callNs - 1)).toBeLessThan(0.015);
      expect(timing.batches[0].ms).toBeGreaterThan(190 * (STEP_NS / 1e6));
    }
  });

  it('leaves a row noisy, and soon, where its calls are too short for that', async () => {
    const timing = await sampleBatches(roundingRig(3000, false, 1), quick);
    expect(timing.noiseTimeout).toBe(true);
    expect(timing.rounding.percent).toBeGreaterThan(0.5);
    expect(timing.wallSecs).toBeLessThan(5);
  });

  it.each(['queued', 'packed'])("still times %s calls by Dawn's stamps, and labels the row", async (stream) => {
    const { create, globals } = await import('webgpu');
    Object.assign(globalThis, globals);
    globalThis.roundingGpu ??= create(['enable-dawn-features=timestamp_quantization']);
    const adapter = await globalThis.roundingGpu.requestAdapter();
    const session = await open(await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] }));
    onTestFinished(() => session.close());
    expect(session.machine.timer).toMatchObject({ kind: 'timestamp', note: expect.stringContaining('rounded') });
    const { figures } = await measured(checked, { stream }, session);
    expect(figures).toMatchObject({ timer: 'timestamp', verified: true, rounding: { step_ns: STEP_NS } });
    expect(figures.calls.discarded).toBeUndefined();
    expect(figures.noise_timeout).toBe(figures.rounding.error_percent >= 0.5);
  });
});

describe('the timer probe', () => {
  async function timerOf(device) {
    const session = await open(device);
    onTestFinished(() => session.close());
    return { ...session.machine.timer, row: (await measured(checked, {}, session)).figures };
  }
  const fallback = {
    kind: 'wall_clock',
    note: expect.stringContaining('do not enclose'),
    row: { timer: 'wall_clock', verified: true },
  };

  it('takes sound timestamps as they are', async () => {
    const timer = await timerOf(await freshDevice());
    expect(timer).toMatchObject({ kind: 'timestamp', row: { timer: 'timestamp' } });
    expect([timer.note, timer.row.rounding]).toEqual([undefined, undefined]);
  });

  it('falls back on the wall clock where passes without stamps can run after those with', async () => {
    const device = await freshDevice();
    const [create, submit] = [device.createCommandEncoder.bind(device), device.queue.submit.bind(device.queue)];
    let late;
    device.createCommandEncoder = () => {
      const encoder = create();
      const begin = encoder.beginComputePass.bind(encoder);
      let isStamped = false;
      encoder.beginComputePass = (descriptor) => {
        isStamped ||= Boolean(descriptor?.timestampWrites);
        return isStamped && !descriptor?.timestampWrites ? (late ??= create()).beginComputePass() : begin(descriptor);
      };
      // The read-back of the stamps waits for the late work, as it would for any in the same submit.
      const copy = encoder.copyBufferToBuffer.bind(encoder);
      encoder.copyBufferToBuffer = (...args) => (late ? late.copyBufferToBuffer(...args) : copy(...args));
      return encoder;
    };
    device.queue.submit = (commands) => (submit([...commands, ...(late ? [late.finish()] : [])]), (late = undefined));
    expect(await timerOf(device)).toMatchObject(fallback);
  });

  it('falls back on the wall clock where stamps count ticks of 10 ns', async () => {
    const device = await freshDevice();
    const original = GPUBuffer.prototype.getMappedRange;
    const spy = vi.spyOn(GPUBuffer.prototype, 'getMappedRange').mockImplementation(function (...args) {
      const range = original.apply(this, args);
      const holdsStamps = this.usage & GPUBufferUsage.MAP_READ && this.size === 4096 * 8;
      return holdsStamps ? new BigUint64Array(range).map((ns) => ns / 10n).buffer : range;
    });
    onTestFinished(() => spy.mockRestore());
    expect(await timerOf(device)).toMatchObject(fallback);
  });
});

it('throws away each batch that a hidden page overlaps, and charges no time for it', async () => {
  let [clock, hidings, batches] = [0, 0, 0];
  const source = {
    now: () => clock,
    async batch(calls) {
      const isHidden = ++batches % 3 === 0;
      hidings += Number(isHidden);
      clock += isHidden ? 60_000 : 2;
      return Array(calls).fill(isHidden ? 9e9 : 2e6);
    },
  };
  const timing = await sampleBatches(
    whileVisible(source, async () => hidings),
    quick,
  );
  expect(hidings).toBeGreaterThan(1);
  expect(timing.batches.map(({ ms }) => ms)).toEqual([2, 2, 2, 2, 2]);
  expect(timing.wallSecs).toBe(0.01);
});
