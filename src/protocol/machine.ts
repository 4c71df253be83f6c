import { type Capacity, usableMemory } from '../plan/settings.js';

import type { HostFacts } from './host-facts.js';
import { type Identity, isIntegrated } from './identity.js';
import type { Sensors } from './sensors.js';

/** What only an open device shows. */
export interface DeviceFacts {
  readonly subgroupSizes: readonly [min: number, max: number];
  readonly features: readonly string[];
  readonly limits: Readonly<Record<string, number>>;
  readonly timer: TimerInfo;
}

/** An adapter, as plain data. */
export interface Machine extends Identity, DeviceFacts, Capacity {
  readonly pciBusId: string;
  readonly memoryBytes?: number;
  readonly thermometer?: { readonly name: string; readonly version: string; readonly type: string };
  readonly reportsThrottling: boolean;
  readonly host: HostFacts;
}

function formOf(identity: Identity, { memoryBytes }: Sensors, host: HostFacts): Capacity['form'] {
  if (identity.isSoftware || memoryBytes !== undefined) return undefined;
  if (host.isPhone) return 'phone';
  return isIntegrated(identity) ? 'integrated' : undefined;
}

export function machineOf(identity: Identity, facts: DeviceFacts, sensors: Sensors, host: HostFacts): Machine {
  const { thermometer, memoryBytes, pciBusId = '' } = sensors;
  const { subgroupSizes, features, limits, timer } = facts;
  const form = formOf(identity, sensors, host);
  return {
    ...identity,
    subgroupSizes,
    features,
    limits,
    timer,
    pciBusId,
    memoryBytes,
    host,
    form,
    usableMemory: usableMemory(identity.isSoftware, memoryBytes, host.memoryBytes, form),
    thermometer: thermometer && { name: thermometer.name, version: thermometer.version, type: thermometer.type },
    reportsThrottling: sensors.throttleLog !== undefined,
  };
}

export interface TimerInfo {
  readonly kind: 'timestamp' | 'wall_clock';
  /** Of the timestamps. */
  readonly stepNs?: number;
  /** Of the wall clock, where that rounds. */
  readonly wallStepNs?: number;
  /** The least that a wait for the GPU takes, where that is long. */
  readonly waitNs?: number;
  /** How the timer falls short, if it does. */
  readonly note?: string;
}
