import { type Capacity, usableMemory } from '../plan/settings.js';
import type { TimerInfo } from './gpu/timer-probe.js';
import { type Identity, isIntegrated } from './identity.js';
import type { HostFacts } from './platform.js';
import type { Sensors } from './sensors.js';

/** What only an open device shows. */
export interface Traits {
  readonly subgroupSizes: readonly [min: number, max: number];
  readonly features: readonly string[];
  readonly limits: Readonly<Record<string, number>>;
  readonly timer: TimerInfo;
}

/** An adapter, as plain data. */
export interface Machine extends Identity, Traits, Capacity {
  readonly pciBusId: string;
  readonly memoryBytes?: number;
  readonly thermometer?: { readonly name: string; readonly version: string; readonly type: string };
  readonly reportsThrottling: boolean;
  readonly host: HostFacts;
}

export function limitsOf({ limits }: GPUAdapter | GPUDevice): Record<string, number> {
  const values: Record<string, number> = {};
  // The limits are getters on the prototype, which only for-in sees.
  for (const name in limits) {
    const value = limits[name as keyof GPUSupportedLimits];
    if (typeof value === 'number') values[name] = value;
  }
  return values;
}

export function traitsOf(device: GPUDevice, timer: TimerInfo): Traits {
  const { subgroupMinSize = 0, subgroupMaxSize = 0 } = device.adapterInfo;
  const features = [...device.features].sort();
  return { subgroupSizes: [subgroupMinSize, subgroupMaxSize], features, limits: limitsOf(device), timer };
}

function formOf(identity: Identity, { memoryBytes }: Sensors, host: HostFacts): Capacity['form'] {
  if (identity.isSoftware || memoryBytes !== undefined) return undefined;
  if (host.isPhone) return 'phone';
  return isIntegrated(identity) ? 'integrated' : undefined;
}

export function machineOf(identity: Identity, traits: Traits, sensors: Sensors, host: HostFacts): Machine {
  const { thermometer, memoryBytes, pciBusId = '' } = sensors;
  const { subgroupSizes, features, limits, timer } = traits;
  const form = formOf(identity, sensors, host);
  return {
    ...{ ...identity, subgroupSizes, features, limits, timer, pciBusId, memoryBytes, host, form },
    usableMemory: usableMemory(identity.isSoftware, memoryBytes, host.memoryBytes, form),
    thermometer: thermometer && { name: thermometer.name, version: thermometer.version, type: thermometer.type },
    reportsThrottling: sensors.throttleLog !== undefined,
  };
}

/** A device with all of the adapter's features and limits. */
export function requestFullDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  return adapter.requestDevice({
    requiredFeatures: [...adapter.features] as GPUFeatureName[],
    requiredLimits: limitsOf(adapter),
  });
}
