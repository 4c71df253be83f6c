import { hostname, totalmem } from 'node:os';
import { WEBGPU_VERSION } from '../../base/package.js';
import { findSensors } from '../../host/runtimes/sensors/index.js';
import { FULL_DEVICE } from '../../protocol/device-request.js';
import { compilerOf } from '../../protocol/user-agent.js';
import type { Platform } from '../../worker/platform.js';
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
    findRevision: async () => (await import('../../host/files/git.js')).revisionOf([process.cwd()]),
  };
}
