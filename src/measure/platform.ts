import { GiB } from '../base/units.js';
import type { Sensors } from './sensors.js';
import { blindTracer, type Tracer } from './tracer.js';

/** What a result says of the program that measures, and of the host under it. */
export interface HostFacts {
  readonly name: string;
  readonly memoryBytes: number;
  readonly webgpuVersion: string;
  /** What compiles WGSL. */
  readonly compiler: string;
  readonly disabledToggles: readonly string[];
}

/** All that measuring needs beyond JavaScript and a device. */
export interface Platform {
  readonly host: HostFacts;
  findSensors(vendor: string, adapterName: string): Promise<Sensors>;
  startTracer(): Tracer;
}

/** A page is told nothing of its host, so its memory is taken to be a modest laptop's. */
export const barePlatform: Platform = {
  host: { name: '', memoryBytes: 8 * GiB, webgpuVersion: '', compiler: '', disabledToggles: [] },
  findSensors: async () => ({}),
  startTracer: () => blindTracer,
};
