import { describe, expect, it } from 'vitest';
import { resolveSettings } from '../../src/plan/settings.js';
import { ClockGuard } from '../../src/worker/guards/clock-guard.js';
import { sampleBatches } from '../../src/worker/timing/sampling.js';

const quick = resolveSettings({ quick: true }, {}, { isSoftware: false, usableMemory: 0 });

/** A GPU whose calls take 100 µs at its top clock. `slowdown` goes back to 1 after `recoveryMs` of spinning. */
async function scriptedGpu(recoveryMs = 300) {
  const gpu = { ms: 0, spunMs: 0, slowdown: 1 };
  const reading = () => [1e5 * gpu.slowdown, 1e5 * gpu.slowdown];
  const guard = new ClockGuard({
    now: () => gpu.ms,
    async read(busyMs) {
      gpu.ms += busyMs;
      gpu.spunMs += busyMs;
      if (gpu.spunMs >= recoveryMs) gpu.slowdown = 1;
      return reading();
    },
  });
  await guard.start();

  /** `script(batch)` may change the clock, or give the probes to report. */
  gpu.row = async (script = () => {}) => {
    let batches = 0;
    gpu.spunMs = 0;
    const source = guard.guard(async (calls) => {
      const probes = script(batches++);
      gpu.ms += 10;
      return { times: Array(calls).fill(1e5 * gpu.slowdown), reading: Array.isArray(probes) ? probes : reading() };
    });
    const timing = await sampleBatches(source, quick);
    const callMs = [...new Set(timing.batches.map(({ ms }) => ms / timing.callsPerBatch))];
    return { callMs, calls: timing.callsPerBatch, noisy: timing.noiseTimeout, spunMs: gpu.spunMs, ...source.summary() };
  };
  return gpu;
}

describe('the clock guard', () => {
  const atTop = { callMs: [0.1], calls: 16, noisy: false, percent_of_top: 100 };

  it('costs nothing while the clock is up', async () => {
    expect(await (await scriptedGpu()).row()).toEqual({ ...atTop, spunMs: 0, repeated_batches: 0 });
  });

  it.each([
    ['before a row', 0],
    ['in calibration', 3],
    ['in the last batch', 10],
  ])('raises a clock that drops %s, and keeps no slow batch', async (_, at) => {
    const gpu = await scriptedGpu();
    const row = await gpu.row((batch) => batch === at && (gpu.slowdown = 4));
    expect(row).toEqual({ ...atTop, spunMs: 300, repeated_batches: 1 });
  });

  it('is not misled by one probe that is slow, fast or zero', async () => {
    const row = await (
      await scriptedGpu()
    ).row(
      (batch) =>
        [
          [9e5, 1e5],
          [1e5, 1e3],
          [0, 0],
        ][batch],
    );
    expect(row).toEqual({ ...atTop, spunMs: 0, repeated_batches: 0 });
  });

  it('waits once for a clock that stays down, and says in each row how low it is', async () => {
    const gpu = await scriptedGpu(Infinity);
    gpu.slowdown = 2;
    expect(await gpu.row()).toMatchObject({ callMs: [0.2], spunMs: 1200, percent_of_top: 50 });
    expect(await gpu.row()).toMatchObject({ callMs: [0.2], spunMs: 0, percent_of_top: 50 });
  });

  it('ends a row whose own work always pulls the clock down', async () => {
    const gpu = await scriptedGpu(10);
    expect(await gpu.row(() => (gpu.slowdown = 1.25))).toMatchObject({ repeated_batches: 8, percent_of_top: 80 });
  });
});
