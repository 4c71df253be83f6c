import { hostname, totalmem } from 'node:os';
import { WEBGPU_VERSION } from '../../base/package.js';
import { FULL_DEVICE } from '../../measure/device-request.js';
import type { Platform } from '../../measure/platform.js';
import { compilerOf } from '../../measure/user-agent.js';
import { findSensors } from '../sensors/index.js';
import { startTracer } from './tracer.js';

export function nodePlatform(device = FULL_DEVICE): Platform {
  // A program with an Executor gets this platform in Deno too.
  const { node, deno } = process.versions;
  const runtime = deno ? { name: 'deno', version: deno } : { name: 'node', version: node };
  return {
    host: {
      name: hostname(),
      memoryBytes: totalmem(),
      runtime,
      webgpuVersion: deno ?? WEBGPU_VERSION,
      compiler: compilerOf(runtime),
      device,
    },
    findSensors,
    startTracer,
    findRevision: async () => (await import('../../files/git.js')).revisionOf([process.cwd()]),
  };
}
