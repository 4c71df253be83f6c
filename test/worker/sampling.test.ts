import { describe, expect, it } from 'vitest';
import { resolveSettings } from '../../src/plan/settings.js';
import { holdTemperature } from '../../src/worker/guards/temperature.js';
import { figuresOf } from '../../src/worker/row/figures.js';
import { sampleBatches } from '../../src/worker/timing/sampling.js';

const settingsWith = (given = {}) => resolveSettings(given, {}, { isSoftware: false, usableMemory: 0 });

/** `msOf(batch, call)` scripts each call's time. Each batch takes `wallMs` on the clock. */
async function scripted(msOf, given = {}, wallMs = 100) {
  const sizes = [];
  const source = {
    now: () => sizes.length * wallMs,
    async batch(calls) {
      const batch = sizes.push(calls) - 1;
      return Array.from({ length: calls }, (_, call) => msOf(batch, call) * 1e6);
    },
  };
  return { ...(await sampleBatches(source, settingsWith(given))), sizes };
}

describe('the measuring loop', () => {
  it('doubles the batch until it is strictly above the least time, and counts none of those', async () => {
    const { sizes, ...timing } = await scripted(() => 2.5);
    expect(sizes).toEqual([1, 2, 4, 8, 8, ...Array(10).fill(8)]);
    expect(timing).toMatchObject({
      callsPerBatch: 8,
      calibrationMs: 20,
      noisePercent: 0,
      noiseTimeout: false,
      wallSecs: 1,
    });
    expect(timing.batches.map(({ ms }) => ms)).toEqual(Array(10).fill(20));
  });

  it('warms up while the times still fall, and then calibrates on the settled time', async () => {
    const { sizes, batches } = await scripted((batch) => [40, 20, 12][batch] ?? 6);
    expect(sizes.slice(0, 6)).toEqual([1, 1, 1, 1, 2, 2]);
    expect(batches.map(({ ms }) => ms)).toEqual(Array(10).fill(12));
  });

  it('goes on for the least time, however quiet it is', async () => {
    expect((await scripted(() => 20, { minSecs: 2.5 })).batches).toHaveLength(25);
  });

  it('takes the noise over the last window only', async () => {
    const { batches, noiseTimeout } = await scripted((batch) => (batch === 5 ? 40 : 20));
    expect(batches).toHaveLength(14);
    expect(noiseTimeout).toBe(false);
  });

  it('gives the noise as the sample deviation over the mean', async () => {
    const given = { batchWindowSize: 3, minSecs: 0, noiseTolerancePercent: 50 };
    expect((await scripted((batch) => [20, 20, 18, 20, 22][batch], given)).noisePercent).toBeCloseTo(10, 10);
  });

  it('ends times that never settle at the noise timeout', async () => {
    const { batches, noiseTimeout } = await scripted((batch) => (batch % 2 ? 30 : 20));
    expect([batches.length, noiseTimeout]).toEqual([101, true]);
  });

  it('gives a slow kernel a full window, past the noise timeout', async () => {
    expect((await scripted((batch) => 5000 + 1000 * (batch % 2), {}, 6000)).batches).toHaveLength(10);
  });

  it('stops warming up on times that fall for ever', async () => {
    const { sizes, batches } = await scripted((batch) => 1e9 * 0.9 ** Math.min(batch, 100), { noiseTimeoutSecs: 1 });
    expect(sizes.length - batches.length).toBe(6);
  });

  it('caps the calls of a batch, by their number and by the wall clock', async () => {
    expect((await scripted(() => 0.001, { quick: true }, 1)).callsPerBatch).toBe(32);
    expect((await scripted(() => 0.001, {}, 1000)).callsPerBatch).toBe(1);
  });

  it.each([0, -1, NaN])('fails on a timer that only gives %d', async (ms) => {
    await expect(scripted(() => ms, { quick: true })).rejects.toThrow('zero or less');
  });

  it('drops and counts single times of zero or less, without a bias', async () => {
    const { batches, discarded } = await scripted((_, call) => [3, -5, 0, 3][call]);
    expect(batches.map(({ ms }) => ms)).toEqual(Array(10).fill(12));
    expect(discarded).toBe(20);
  });

  it('gives throughput from the median batch', async () => {
    const given = { batchWindowSize: 3, minSecs: 0, noiseTolerancePercent: 99, outputBatches: true };
    const timing = await scripted((batch) => [20, 20, 25, 20, 45][batch], given);
    expect(
      figuresOf(timing, { items: 1000, bytesRead: 4000, bytesWritten: 1500, counters: [] }, settingsWith(given)),
    ).toMatchObject({
      items_per_second: 40_000,
      bytes_per_second: 220_000,
      bytes_per_item: 5,
      samples_ns: [25e6, 20e6, 45e6],
      time_ns: { median: 25e6, mean: 30e6, min: 20e6, max: 45e6 },
      batches: [25, 20, 45].map((ms) => ({ batch_ms: ms, iterations_ms: [ms] })),
    });
  });
});

describe('the temperature gate', () => {
  it('heats a cold GPU, and waits for a hot one', async () => {
    let celsius = 40;
    await holdTemperature(
      { read: () => celsius, heat: async () => void (celsius += 4) },
      settingsWith({ minGpuTemp: 50 }),
    );
    expect(celsius).toBe(52);
    await holdTemperature({ read: () => --celsius, heat: () => Promise.reject() }, settingsWith({ maxGpuTemp: 48 }));
    expect(celsius).toBe(48);
  });

  it('gives up in time, and names the flags', async () => {
    const waiting = holdTemperature({ read: () => 80 }, settingsWith({ maxGpuTemp: 60, maxCoolingSecs: 0.01 }));
    await expect(waiting).rejects.toThrow(/still at 80 °C.*--max-gpu-temp/);
  });
});

describe('--stop median', () => {
  const given = { stop: 'median', minSecs: 0 };

  it('ends a row whose batches scatter for good, once their median is known', async () => {
    const inTurn = (batch) => [16, 20, 24][batch % 3];
    const timing = await scripted(inTurn, given, 20);
    expect(timing).toMatchObject({ noiseTimeout: false, noisePercent: expect.toSatisfy((percent) => percent > 10) });
    expect(timing.batches.length).toSatisfy((batches) => batches > 20 && batches < 60);
    expect((await scripted(inTurn, { minSecs: 0 }, 20)).noiseTimeout).toBe(true);
  });

  it('does not end one whose median could be either of two levels', async () => {
    expect((await scripted((batch) => [16, 24][batch % 2], given, 20)).noiseTimeout).toBe(true);
  });
});
