import { GiB } from '../base/units.js';
import type { Revision } from '../results/model.js';
import { type DeviceRequest, FULL_DEVICE } from './device-request.js';
import type { Identity } from './identity.js';
import type { Sensors } from './sensors.js';
import { blindTracer, type Tracer } from './tracer.js';
import { compilerOf, isPhone, runtimeOf, type RuntimeRecord } from './user-agent.js';
import type { WhenVisible } from './visibility.js';

/** What a result says of the program that measures, and of the host under it. */
export interface HostFacts {
  readonly name: string;
  readonly memoryBytes: number;
  readonly isPhone?: boolean;
  readonly runtime: RuntimeRecord;
  readonly webgpuVersion: string;
  /** What compiles WGSL. */
  readonly compiler: string;
  readonly device: DeviceRequest;
}

/** All that measuring needs beyond JavaScript and a device. */
export interface Platform {
  readonly host: HostFacts;
  findSensors(adapter: Identity): Promise<Sensors>;
  startTracer(): Tracer;
  /** Only where there is a working folder. */
  findRevision?(): Promise<Revision>;
  /** Only where there is a page that can be hidden. */
  readonly whenVisible?: WhenVisible;
}

/** What a browser's `navigator` tells of its host. */
export interface Browser {
  readonly userAgent?: string;
  /** In GiB, roughly. Only Chrome has it. */
  readonly deviceMemory?: number;
}

/** Where its memory is not told, it is taken to be a modest laptop's or phone's. */
export function browserHost({ userAgent = '', deviceMemory }: Browser): HostFacts {
  const runtime = runtimeOf(userAgent);
  return {
    ...{ name: '', runtime, webgpuVersion: runtime.version, compiler: compilerOf(runtime), device: FULL_DEVICE },
    isPhone: isPhone(userAgent),
    memoryBytes: (deviceMemory ?? (isPhone(userAgent) ? 4 : 8)) * GiB,
  };
}

export const barePlatform: Platform = {
  get host() {
    return browserHost((globalThis as { navigator?: Browser }).navigator ?? {});
  },
  findSensors: async () => ({}),
  startTracer: () => blindTracer,
};
