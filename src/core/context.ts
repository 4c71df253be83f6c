import { createRequire } from 'node:module';
import { hostname } from 'node:os';
import { type Context, type MeasuringSettings, RESULTS_VERSION, SCHEMA_VERSION } from '../results/model.js';
import type { Machine } from './machine.js';
import type { Plan, PlannedPlugin } from './plan.js';
import { type GivenSettings, resolveSettings, type Settings } from './settings.js';

/** The settings that shape the output, and no figure. */
export type OutputSettings = Pick<
  Context['settings'],
  'json_out' | 'csv_out' | 'dry' | 'spaces_per_indent' | 'stream_blocking_timeout_secs' | 'skip_header' | 'tuned'
>;

export const OUTPUT_DEFAULTS: OutputSettings = {
  json_out: '',
  csv_out: '',
  dry: false,
  spaces_per_indent: 4,
  stream_blocking_timeout_secs: 10,
  skip_header: false,
};

export interface ContextParts {
  readonly plan: Plan;
  readonly given: GivenSettings;
  readonly machine: Machine;
  readonly ceiling: number;
  readonly output: OutputSettings;
  readonly disabledToggles: readonly string[];
}

/** The `context` of a run that is starting. */
export function contextOf(parts: ContextParts): Context {
  const { plan, given, machine, output } = parts;
  const { filters = [], excludes = [], axes = [], algos = [], sizes = [] } = plan.selection;
  const settings = resolveSettings(given, {}, machine);
  const options = Object.fromEntries(plan.plugins.flatMap(optionEntries));
  return {
    results_version: RESULTS_VERSION,
    schema_version: SCHEMA_VERSION,
    complete: false,
    general: generalOf(parts),
    settings: {
      ...measuringSettings(settings, sizes),
      ...output,
      ...{
        filter: filters[0] ?? '',
        filters: [...filters],
        excludes: [...excludes],
        axes: [...axes],
        algos: [...algos],
      },
      ...{ output_batches: settings.outputBatches, quick: settings.quick, verify: settings.verify },
      ...{ max_memory: settings.maxMemory, timeout_secs: settings.timeout },
      ...(settings.retryThrottled > 0 && { retry_throttled_secs: settings.retryThrottled }),
    },
    ...(Object.keys(options).length > 0 && { custom_settings: options }),
    flags: { sync: settings.stream === 'sync' },
    shard: { ...plan.shard, selection_hash: plan.selectionHash },
    plugins: plan.plugins.map((plugin) => ({
      name: plugin.name,
      version: plugin.version,
      settings: measuringSettings(resolveSettings(given, plugin.settings, machine), sizes),
      options: Object.fromEntries(optionEntries(plugin)),
    })),
    ...(plan.failures.length > 0 && { failed_plugins: [...plan.failures] }),
  };
}

function optionEntries({ options }: PlannedPlugin): [string, Context['plugins'][number]['options'][string]][] {
  return options.map(({ name, value }) => [name, typeof value === 'object' ? [...value] : value]);
}

function generalOf({ plan, machine, ceiling, disabledToggles }: ContextParts): Context['general'] {
  const { thermometer } = machine;
  const manifest = createRequire(import.meta.url)('primbench/package.json') as {
    version: string;
    dependencies: { webgpu: string };
  };
  return {
    algorithm: [...new Set(plan.specializations.map(({ meta }) => meta.algo))].sort().join('+'),
    specialization_count: plan.specializations.length,
    library_build_type: 'release',
    gpu: {
      ...{ name: machine.name, arch: machine.architecture, pci_bus_id: machine.pciBusId, vendor: machine.vendor },
      is_software: machine.isSoftware,
      toggles: { enabled: [], disabled: [...disabledToggles] },
      copy_bytes_per_second: ceiling,
    },
    backend: {
      name: 'webgpu',
      runtime_version: manifest.dependencies.webgpu,
      driver_version: machine.driver,
      compiler: { name: 'tint', version: '' },
    },
    ...(thermometer && {
      monitoring: { name: thermometer.name, version: thermometer.version },
      temperature_type: thermometer.type,
    }),
    host_name: hostname(),
    date: localTime(new Date()),
    primbench_version: manifest.version,
  };
}

function measuringSettings(
  settings: Settings,
  sizes: readonly number[],
): Required<Omit<MeasuringSettings, 'sizes'>> & MeasuringSettings {
  return {
    size: sizes[0] ?? settings.size,
    ...(sizes.length > 1 && { sizes: [...sizes] }),
    hot: settings.hot,
    seed: settings.seed,
    stream: settings.stream,
    min_gpu_ms_per_batch: settings.minGpuMsPerBatch,
    max_calls_per_batch: settings.maxCallsPerBatch,
    min_secs: settings.minSecs,
    noise_timeout_secs: settings.noiseTimeoutSecs,
    batch_window_size: settings.batchWindowSize,
    noise_tolerance_percent: settings.noiseTolerancePercent,
    cache_flush_bytes: settings.flushBytes,
    temperature_gate: settings.temperatureGate,
    min_gpu_temp: settings.minGpuTemp,
    max_gpu_temp: settings.maxGpuTemp,
    max_warming_secs: settings.maxWarmingSecs,
    max_cooling_secs: settings.maxCoolingSecs,
  };
}

/** `2025-11-24T15:01:50+01:00` */
function localTime(date: Date): string {
  const minutes = -date.getTimezoneOffset();
  const clock = new Date(date.getTime() + minutes * 60_000).toISOString().slice(0, 19);
  return `${clock}${minutes < 0 ? '-' : '+'}${new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16)}`;
}
