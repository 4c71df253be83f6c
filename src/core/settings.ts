import { UsageError } from '../base/errors.js';
import { KiB, MiB } from '../base/units.js';

export const STREAM_MODES = ['queued', 'sync', 'packed'] as const;
export type StreamMode = (typeof STREAM_MODES)[number];

/** The settings that a plugin may give defaults for. Each is the flag of the same name. */
export interface PluginSettings {
  readonly size?: number;
  readonly hot?: boolean;
  readonly seed?: number;
  readonly stream?: StreamMode;
  readonly minGpuMsPerBatch?: number;
  readonly minSecs?: number;
  readonly noiseTimeoutSecs?: number;
  readonly batchWindowSize?: number;
  readonly noiseTolerancePercent?: number;
  readonly timeout?: number;
}

/** What the user asked for. All that is left out has a default. */
export interface GivenSettings extends PluginSettings {
  readonly quick?: boolean;
  readonly verify?: boolean;
  readonly outputBatches?: boolean;
  readonly maxMemory?: number;
  readonly maxCallsPerBatch?: number;
  readonly minGpuTemp?: number;
  readonly maxGpuTemp?: number;
  readonly maxWarmingSecs?: number;
  readonly maxCoolingSecs?: number;
  readonly retryThrottled?: number;
}

/** What one row is measured with. */
export interface Settings extends Required<GivenSettings> {
  readonly sizeIsExplicit: boolean;
  readonly temperatureGate: boolean;
  readonly flushBytes: number;
}

/** The facts about an adapter that defaults depend on. */
export interface Capacity {
  readonly isSoftware: boolean;
  /** The default of `--max-memory`. */
  readonly usableMemory: number;
}

export const DEFAULTS = {
  size: 128 * MiB,
  hot: false,
  seed: 42,
  stream: 'queued',
  minGpuMsPerBatch: 10,
  maxCallsPerBatch: 65_536,
  minSecs: 1,
  noiseTimeoutSecs: 10,
  batchWindowSize: 10,
  noiseTolerancePercent: 1,
  minGpuTemp: 50,
  maxGpuTemp: 60,
  maxWarmingSecs: 60,
  maxCoolingSecs: 60,
  retryThrottled: 0,
  quick: false,
  verify: true,
  outputBatches: false,
} as const;

const QUICK = { minGpuMsPerBatch: 1, maxCallsPerBatch: 32, batchWindowSize: 5, minSecs: 0, noiseTimeoutSecs: 0.25 };
const SOFTWARE_CAPS = { size: 256 * KiB, minGpuMsPerBatch: 2, minSecs: 0.1, noiseTimeoutSecs: 0.5 } as const;
const OPEN_GATE = { minGpuTemp: 0, maxGpuTemp: 255 };

export function usableMemory(isSoftware: boolean, deviceBytes: number | undefined, hostBytes: number): number {
  if (isSoftware) return 256 * MiB;
  return Math.floor(deviceBytes === undefined ? hostBytes / 4 : deviceBytes * 0.9);
}

function defined<T extends object>(values: T): T {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as T;
}

/** The one place where settings meet: the command line, then the plugin, then the default. */
export function resolveSettings(given: GivenSettings, plugin: PluginSettings, capacity: Capacity): Settings {
  const defaults = { ...DEFAULTS, ...defined(plugin) };
  for (const [key, cap] of Object.entries(capacity.isSoftware ? SOFTWARE_CAPS : {})) {
    Object.assign(defaults, { [key]: Math.min(defaults[key as keyof typeof SOFTWARE_CAPS], cap) });
  }
  const temperatureGate = given.minGpuTemp !== undefined || given.maxGpuTemp !== undefined;
  const merged = { ...defaults, ...(given.quick && QUICK), ...(temperatureGate && OPEN_GATE), ...defined(given) };

  // Of these two, the one that was asked for moves the one that was not.
  if (merged.minSecs > merged.noiseTimeoutSecs) {
    const timeoutWins =
      given.minSecs === undefined && (given.noiseTimeoutSecs ?? plugin.noiseTimeoutSecs) !== undefined;
    merged.minSecs = merged.noiseTimeoutSecs = timeoutWins ? merged.noiseTimeoutSecs : merged.minSecs;
  }
  const windowSecs = (merged.batchWindowSize * merged.minGpuMsPerBatch) / 1000;
  const gateSecs = temperatureGate ? merged.maxWarmingSecs + merged.maxCoolingSecs : 0;
  return {
    maxMemory: capacity.usableMemory,
    timeout: Math.max(120, 2 * merged.noiseTimeoutSecs, 10 * windowSecs) + gateSecs,
    ...merged,
    sizeIsExplicit: given.size !== undefined,
    temperatureGate,
    flushBytes: capacity.isSoftware ? MiB : 256 * MiB,
  };
}

/** Refuses values that cannot hold together. */
export function checkConsistency(given: GivenSettings): void {
  const { minSecs = 0, noiseTimeoutSecs = Infinity, timeout = Infinity, minGpuTemp = 0, maxGpuTemp = Infinity } = given;
  if (minSecs > noiseTimeoutSecs) {
    throw new UsageError(`--min-secs (${minSecs}) must be at most --noise-timeout-secs (${noiseTimeoutSecs}).`);
  }
  if (minSecs >= timeout) throw new UsageError(`--min-secs (${minSecs}) must be below --timeout (${timeout}).`);
  if (minGpuTemp > maxGpuTemp) {
    throw new UsageError(`--min-gpu-temp (${minGpuTemp}) must be at most --max-gpu-temp (${maxGpuTemp}).`);
  }
  if (given.stream === 'packed' && given.hot === false) {
    throw new UsageError('--stream packed never clears the cache. Leave out --no-hot, or use --stream queued.');
  }
}
