import type { Measurement } from './figures.js';
import heatSource from './gpu/heat.wgsl';
import { kernelOf } from './gpu/kernels.js';
import type { LiveRow } from './live-row.js';
import { type Progress, type Rig, timeBatches } from './loop.js';
import { holdTemperature } from './temperature.js';
import { throttlingDuring } from './throttling.js';
import { whileVisible } from './visibility.js';

/** Takes a prepared row through its checks and batches. It gives nothing if the row fails, which the row then knows. */
export async function measureRow(
  row: LiveRow,
  report?: (progress: Progress) => void,
): Promise<Measurement | undefined> {
  const { settings } = row;
  const { thermometer, throttleLog } = row.instruments.sensors;
  const rig = rigOf(row, report);
  try {
    await rig.gate?.();
    await row.check();
    if (row.feelsHost) await row.instruments.compiling;
    const [start, began] = [thermometer?.read(), performance.now()];
    const timing = await timeBatches(rig, settings);
    const [end, span] = [thermometer?.read(), [began, performance.now()] as const];
    const { hostNs } = row;
    const passes = settings.profile ? await row.profile() : undefined;
    await row.check();
    const [cause, ...others] = throttleLog
      ? await throttlingDuring(throttleLog, span, settings.retryThrottled > 0)
      : [];
    return {
      ...{ ...timing, hostNs, passes },
      ...(cause && { throttled: [cause, ...others] }),
      ...(start !== undefined && end !== undefined && { gpu_temp_celsius: { start, end } }),
    };
  } catch (error) {
    row.fail(error);
    return undefined;
  }
}

export function rigOf(row: LiveRow, report?: (progress: Progress) => void): Rig {
  const { whenVisible } = row.instruments.platform;
  const rig: Rig = {
    batch: (calls) => row.batch(calls),
    now: () => row.now(),
    rounding: () => row.rounding,
    gate: temperatureGate(row),
    report,
  };
  return whenVisible ? whileVisible(rig, whenVisible) : rig;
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
