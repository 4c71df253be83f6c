// Runs in a process of its own: the environment chooses the driver, and a bad driver can crash.
import { messageOf } from '../../errors.js';
import { startDawn } from '../dawn.js';
import type { Probe } from './probe.js';

async function probe(): Promise<Probe> {
  let gpu: GPU;
  try {
    gpu = await startDawn();
  } catch (error) {
    return { problem: messageOf(error), fatal: true };
  }
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) return { problem: 'WebGPU found no adapter.' };
  await adapter.requestDevice();
  const { device, isFallbackAdapter } = adapter.info;
  return { adapter: { name: device, is_software: isFallbackAdapter } };
}

// Dawn can hang as it shuts down.
process.send?.(await probe(), () => process.kill(process.pid, 'SIGKILL'));
