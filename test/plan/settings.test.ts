import { describe, expect, it } from 'vitest';
import { GiB, KiB, MiB } from '../../src/index.js';
import { resolveSettings, usableMemory } from '../../src/plan/settings.js';

const gpu = { isSoftware: false, usableMemory: 8 * GiB };
const cpu = { isSoftware: true, usableMemory: 256 * MiB };

describe('settings', () => {
  it('come from the command line, then the plugin, then the default', () => {
    expect(
      resolveSettings({ seed: 1, size: undefined, hot: false }, { seed: 2, size: GiB, hot: true }, gpu),
    ).toMatchObject({
      seed: 1,
      hot: false,
      size: GiB,
      sizeIsExplicit: false,
      minGpuMsPerBatch: 10,
      minSecs: 1,
      noiseTimeoutSecs: 10,
      batchWindowSize: 10,
      noiseTolerancePercent: 1,
      timeout: 120,
      maxMemory: 8 * GiB,
      cacheFlushBytes: 256 * MiB,
      temperatureGate: false,
    });
  });

  it("under --quick win over a plugin's, and yield to other flags", () => {
    expect(resolveSettings({ quick: true, batchWindowSize: 7 }, { minSecs: 5 }, gpu)).toMatchObject({
      minGpuMsPerBatch: 1,
      maxCallsPerBatch: 32,
      minSecs: 0,
      noiseTimeoutSecs: 0.25,
      batchWindowSize: 7,
    });
  });

  it("shrink on a software adapter, a plugin's too, but never what the user gave", () => {
    expect(resolveSettings({}, { size: GiB }, cpu)).toMatchObject({ size: 256 * KiB, cacheFlushBytes: MiB });
    expect(resolveSettings({}, { size: KiB }, cpu).size).toBe(KiB);
    expect(resolveSettings({ size: GiB }, {}, cpu)).toMatchObject({ size: GiB, sizeIsExplicit: true });
  });

  it('make room for a long least time, and give way to a short noise timeout', () => {
    expect(resolveSettings({ minSecs: 100 }, {}, gpu)).toMatchObject({ noiseTimeoutSecs: 100, timeout: 200 });
    expect(resolveSettings({ noiseTimeoutSecs: 0.5 }, {}, gpu).minSecs).toBe(0.5);
  });

  it('gate only on the temperature that was given', () => {
    expect(resolveSettings({ maxGpuTemp: 45 }, {}, gpu)).toMatchObject({ temperatureGate: true, minGpuTemp: 0 });
  });

  it("allow 90% of the device's memory where that is known, else a quarter of the host's", () => {
    expect(usableMemory(false, 80 * GiB, 16 * GiB)).toBe(72 * GiB);
    expect(usableMemory(false, undefined, 16 * GiB)).toBe(4 * GiB);
  });
});
