import { requireKnownKeys } from '../../primitives/src/support/known-keys.js';
import { show } from '../../primitives/src/support/show.js';
import type { PluginSettings } from '../api/plugin.js';
import { UsageError } from '../base/errors.js';
import { MiB } from '../base/units.js';
import { columnOf, type NamesWith, type Setting, type Values } from './setting.js';
import { type COMMAND_SETTINGS, SETTINGS } from './settings-table.js';

/** What one row is measured with. */
export interface Settings extends Values<typeof SETTINGS> {
  readonly sizeIsExplicit: boolean;
  readonly keepResources?: boolean;
  readonly reuseBuffers?: boolean;
}

/** What the user asked for. All that is left out has a default. */
export type GivenSettings = Partial<Pick<Settings, NamesWith<typeof SETTINGS, 'rule'>>>;

export type CommandSettings = Values<typeof COMMAND_SETTINGS>;

/** The facts about an adapter that defaults depend on. */
export interface Capacity {
  readonly isSoftware: boolean;
  /** Of a GPU that shares the host's memory. */
  readonly form?: 'integrated' | 'phone';
  /** The default of `--max-memory`. */
  readonly usableMemory: number;
  readonly host?: { readonly memoryBytes: number };
}

/** The settings of plugins whose rows have one size, so that a software adapter's cap on memory would only skip them. */
export const ofFixedSize = new WeakSet<PluginSettings>();

const DEFAULTS = columnOf(SETTINGS, 'default') as Values<typeof SETTINGS>;
const QUICK: GivenSettings = columnOf(SETTINGS, 'quick');
const CAPS = columnOf(SETTINGS, 'caps');
const OPEN_GATE = { minGpuTemp: 0, maxGpuTemp: 255 };

export function usableMemory(
  isSoftware: boolean,
  deviceBytes: number | undefined,
  hostBytes: number,
  form?: Capacity['form'],
): number {
  if (isSoftware) return 256 * MiB;
  // A phone's browser ends a page long before the memory is full.
  if (form === 'phone') return Math.floor(Math.min(512 * MiB, hostBytes / 8));
  return Math.floor(deviceBytes === undefined ? hostBytes / 4 : deviceBytes * 0.9);
}

function defined<T extends object>(values: T): T {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as T;
}

/** The one place where settings meet: the command line, then the plugin, then the default. */
export function resolveSettings(given: GivenSettings, plugin: PluginSettings, capacity: Capacity): Settings {
  const hostBytes = capacity.isSoftware && ofFixedSize.has(plugin) && capacity.host?.memoryBytes;
  const maxMemory = hostBytes ? usableMemory(false, undefined, hostBytes) : capacity.usableMemory;
  const defaults = { ...DEFAULTS, maxMemory, ...defined(plugin) };
  const kind = capacity.isSoftware ? 'software' : capacity.form;
  for (const [key, caps] of Object.entries(CAPS)) {
    Object.assign(defaults, { [key]: Math.min(Reflect.get(defaults, key), (kind && caps[kind]) ?? Infinity) });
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
  const neededSecs = Math.max(DEFAULTS.timeout, 2 * merged.noiseTimeoutSecs, 10 * windowSecs) + gateSecs;
  const timeout = given.timeout ?? plugin.timeout ?? neededSecs;
  return { ...merged, timeout, temperatureGate, sizeIsExplicit: given.size !== undefined };
}

/** Checks settings that come from code, which may have had no type checker. `otherKeys` may stand beside them. */
export function checkSettings(
  settings: GivenSettings,
  source: 'plugin' | 'program',
  otherKeys: readonly string[] = [],
): void {
  const allowed = Object.entries<Setting>(SETTINGS).filter(([, { byPlugin }]) => byPlugin || source === 'program');
  const rules = new Map(Object.entries(columnOf(Object.fromEntries(allowed), 'rule')));
  const owner = source === 'plugin' ? "a plugin's settings" : 'the options of Executor';
  requireKnownKeys(settings, [...rules.keys(), ...otherKeys], owner);
  for (const [name, rule] of rules) {
    const value: unknown = Reflect.get(settings, name);
    if (value !== undefined && !rule.test(value)) {
      throw new UsageError(`The setting "${name}" takes ${rule.accepts}, not ${show(value)}.`);
    }
  }
  checkConsistency(settings);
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
