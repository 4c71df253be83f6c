import { max, mean, median, min, sum } from 'simple-statistics';
import type { Settings } from '../../plan/settings.js';
import { type Figures, rounded } from '../../protocol/ending.js';
import type { Profile } from '../timing/profile.js';
import type { Timing } from '../timing/sampling.js';
import type { WorkCounts } from './work-counts.js';

/** The batches of a row, and what the sensors said meanwhile. */
export type Measurement = Timing &
  Pick<Figures, 'gpu_temp_celsius' | 'throttled'> & { readonly hostNs: number; readonly profile?: Profile };

type Method = Pick<Figures, 'stream' | 'timer' | 'verified' | 'gpu_clock' | 'host_only'> & {
  readonly firstCallNs: number | undefined;
  readonly work?: Pick<Figures, 'memory_bytes' | 'commands' | 'commands_hash' | 'shaders'>;
};

export function figuresOf(measurement: Measurement & Method, counts: WorkCounts, settings: Settings): Figures {
  const { batches, callsPerBatch, discarded, stream, timer, verified, gpu_temp_celsius, gpu_clock } = measurement;
  const { rounding, hostNs, firstCallNs } = measurement;
  const { items = 1, bytesRead, bytesWritten } = counts;
  const samples = batches.map(({ ms }) => rounded((ms * 1e6) / callsPerBatch));
  const medianNs = rounded(median(samples));
  return {
    bytes_per_second: rounded(((bytesRead + bytesWritten) * 1e9) / medianNs),
    items_per_second: rounded((items * 1e9) / medianNs),
    bytes_per_item: Math.floor((bytesRead + bytesWritten) / items),
    items,
    noise_timeout: measurement.noiseTimeout,
    noise_percent: rounded(measurement.noisePercent),
    elapsed_secs: { host: rounded(measurement.wallSecs), gpu: rounded(sum(batches.map(({ ms }) => ms)) / 1000) },
    ...(gpu_temp_celsius && { gpu_temp_celsius }),
    calls: {
      kernel_calls_per_batch: callsPerBatch,
      ms_per_batch: rounded(measurement.calibrationMs),
      batches: batches.length,
      kernel_calls: callsPerBatch * batches.length,
      ...(discarded > 0 && { discarded }),
    },
    ...(settings.outputBatches && {
      batches: batches.map(({ ms, callsNs }) => ({
        batch_ms: rounded(ms),
        iterations_ms: callsNs.map((ns) => rounded(ns / 1e6)),
      })),
    }),
    size: settings.size,
    stream,
    timer,
    verified,
    bytes_read: bytesRead,
    bytes_written: bytesWritten,
    ...counts.remarks,
    ...(counts.items === undefined && { uncounted: true }),
    ...(measurement.host_only && { host_only: true }),
    ...(rounding && { rounding: { step_ns: rounding.stepNs, error_percent: rounded(rounding.percent) } }),
    ...(gpu_clock && { gpu_clock }),
    ...(measurement.throttled && { throttled: measurement.throttled }),
    ...ownUnitsOf(counts, medianNs / 1e9),
    host_ns: Math.round(hostNs),
    ...(firstCallNs !== undefined && { first_call_ns: Math.round(firstCallNs) }),
    ...measurement.work,
    ...measurement.profile,
    time_ns: { median: medianNs, mean: rounded(mean(samples)), min: min(samples), max: max(samples) },
    samples_ns: samples,
  };
}

function ownUnitsOf(
  { flops, counters }: WorkCounts,
  secs: number,
): Pick<Figures, 'flops' | 'flops_per_second' | 'counters'> {
  const entries = [...counters].map(([name, { value, unit, rate }]) => {
    return [
      name,
      rate ? { value: rounded(value / secs), unit: unit.endsWith('/s') ? unit : `${unit}/s` } : { value, unit },
    ] as const;
  });
  return {
    ...(flops > 0 && { flops, flops_per_second: rounded(flops / secs) }),
    ...(entries.length > 0 && { counters: Object.fromEntries(entries) }),
  };
}
