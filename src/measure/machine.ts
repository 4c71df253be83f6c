import type { HostFacts } from './platform.js';
import type { Sensors } from './sensors.js';
import type { TimerInfo } from './gpu/timer-probe.js';
import { type Capacity, usableMemory } from '../plan/settings.js';

/** An adapter, as plain data. */
export interface Machine extends Capacity {
  readonly name: string;
  readonly vendor: string;
  readonly architecture: string;
  readonly driver: string;
  readonly pciBusId: string;
  readonly memoryBytes?: number;
  readonly subgroupSizes: readonly [min: number, max: number];
  readonly features: readonly string[];
  readonly limits: Readonly<Record<string, number>>;
  readonly timer: TimerInfo;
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

export function machineOf(
  device: GPUDevice,
  name: string,
  timer: TimerInfo,
  sensors: Sensors,
  host: HostFacts,
): Machine {
  const { vendor, architecture, description, isFallbackAdapter, subgroupMinSize, subgroupMaxSize } = device.adapterInfo;
  const { thermometer, memoryBytes, pciBusId = '' } = sensors;
  return {
    ...{ name, vendor, architecture, driver: description, pciBusId, memoryBytes, timer, host },
    isSoftware: isFallbackAdapter,
    usableMemory: usableMemory(isFallbackAdapter, memoryBytes, host.memoryBytes),
    subgroupSizes: [subgroupMinSize ?? 0, subgroupMaxSize ?? 0],
    features: [...device.features].sort(),
    limits: limitsOf(device),
    thermometer: thermometer && { name: thermometer.name, version: thermometer.version, type: thermometer.type },
    reportsThrottling: sensors.throttleLog !== undefined,
  };
}
