import { hostname, totalmem } from 'node:os';
import { WEBGPU_VERSION } from '../../base/package.js';
import type { Platform } from '../../measure/platform.js';
import { findSensors } from './sensors.js';
import { startTracer } from './tracer.js';

/** `disabledToggles` are those that Dawn was started with. */
export function nodePlatform(disabledToggles: readonly string[]): Platform {
  return {
    host: {
      name: hostname(),
      memoryBytes: totalmem(),
      webgpuVersion: WEBGPU_VERSION,
      compiler: 'tint',
      disabledToggles,
    },
    findSensors,
    startTracer,
  };
}
