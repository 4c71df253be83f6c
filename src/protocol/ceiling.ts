import { MiB } from '../base/units.js';
import { type Capacity, resolveSettings, type Settings } from '../plan/settings.js';

/** No row has this id, since each has its algorithm in it. */
export const CEILING_ID = '';

/** Fixed for an adapter, whatever the run's settings are, so that shares of the ceiling compare across runs. */
export function ceilingSettings(capacity: Capacity): Settings {
  const settings = capacity.isSoftware
    ? { size: MiB, minSecs: 0, noiseTimeoutSecs: 0.1, batchWindowSize: 5 }
    : { size: resolveSettings({}, {}, capacity).cacheFlushBytes, minSecs: 0.3, noiseTimeoutSecs: 1.5 };
  // Its memory is the runner's own, and what plugins keep must not stand in its way.
  return { ...resolveSettings(settings, {}, capacity), maxMemory: Infinity };
}

export type CeilingKind = 'copy' | 'compute';
