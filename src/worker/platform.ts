import { type Browser, browserHost, type HostFacts } from '../protocol/host-facts.js';
import type { Identity } from '../protocol/identity.js';
import type { Sensors } from '../protocol/sensors.js';
import type { Revision } from '../results/model.js';
import { blindTracer, type Tracer } from './guards/tracer.js';
import type { WhenVisible } from './guards/visibility.js';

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

export const barePlatform: Platform = {
  get host() {
    return browserHost((globalThis as { navigator?: Browser }).navigator ?? {});
  },
  findSensors: async () => ({}),
  startTracer: () => blindTracer,
};
