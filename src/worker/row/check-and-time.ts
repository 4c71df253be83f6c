import type { Progress } from '../../protocol/measurer.js';
import { kernelOf } from '../device/kernels.js';
import heatSource from '../guards/heat.wgsl';
import { holdTemperature } from '../guards/temperature.js';
import { throttlingDuring } from '../guards/throttling.js';
import { whileVisible } from '../guards/visibility.js';
import type { BatchSource } from '../timing/batch-source.js';
import { sampleBatches } from '../timing/sampling.js';
import type { Measurement } from './figures.js';
import type { LiveRow } from './live-row.js';
import { profileRows } from './profile-rows.js';

/** Takes a prepared row through its checks and batches. It gives nothing if the row fails, which the row then knows. */
export async function checkAndTime(
  row: LiveRow,
  report?: (progress: Progress) => void,
): Promise<Measurement | undefined> {
  const { settings } = row;
  const { thermometer, throttleLog } = row.instruments.sensors;
  const source = batchSourceOf(row, report);
  try {
    await source.gate?.();
    await row.check();
    if (row.feelsHost) await row.instruments.compiling;
    const [start, began] = [thermometer?.read(), performance.now()];
    const timing = await sampleBatches(source, settings);
    const [end, span] = [thermometer?.read(), [began, performance.now()] as const];
    const { hostNs } = row;
    const [profile] = await profileRows([row]);
    await row.check();
    const [cause, ...others] = throttleLog
      ? await throttlingDuring(throttleLog, span, settings.retryThrottled > 0)
      : [];
    return {
      ...timing,
      hostNs,
      profile,
      ...(cause && { throttled: [cause, ...others] }),
      ...(start !== undefined && end !== undefined && { gpu_temp_celsius: { start, end } }),
    };
  } catch (error) {
    row.fail(error);
    return undefined;
  }
}

export function batchSourceOf(row: LiveRow, report?: (progress: Progress) => void): BatchSource {
  const { whenVisible } = row.instruments.platform;
  const source: BatchSource = {
    batch: (calls) => row.batch(calls),
    now: () => row.now(),
    rounding: () => row.rounding,
    gate: temperatureGate(row),
    report,
  };
  return whenVisible ? whileVisible(source, whenVisible) : source;
}

function temperatureGate(row: LiveRow): (() => Promise<void>) | undefined {
  const { watch, sensors } = row.instruments;
  const { thermometer } = sensors;
  if (!row.settings.temperatureGate || !thermometer) return undefined;
  const heat = async (): Promise<void> => {
    const sink = watch.createOwnBuffer({ size: 4, usage: GPUBufferUsage.STORAGE });
    watch.stream.dispatch(kernelOf(watch.device, heatSource), [sink], 8192);
    await watch.drain();
    sink.destroy();
  };
  return () => row.turn(() => holdTemperature({ read: thermometer.read, heat }, row.settings));
}
