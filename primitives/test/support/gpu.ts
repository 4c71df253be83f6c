import { create, globals } from 'webgpu';
import { BEST_KERNELS_ONLY } from '../../src/support/best-kernels.js';

// Dawn aborts the process if one of these is garbage-collected.
const instances: GPU[] = [];
let shared: Promise<GPUDevice> | undefined;

/**
 * An adapter of the driver that the environment chooses. It gives one device, whose timestamps are exact. No kernel stands
 * in on it, so that a test knows which it runs.
 */
export async function freshAdapter(
  options: GPURequestAdapterOptions = {},
  ...dawnFlags: string[]
): Promise<GPUAdapter> {
  Object.assign(globalThis, globals);
  const gpu = create(['disable-dawn-features=timestamp_quantization', ...dawnFlags]);
  instances.push(gpu);
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance', ...options });
  if (!adapter) throw new Error('No WebGPU adapter. Run the tests with "npm test", which sets one up.');
  const request = adapter.requestDevice.bind(adapter);
  const value = async (descriptor) => Object.assign(await request(descriptor), { [BEST_KERNELS_ONLY]: true });
  return Object.defineProperty(adapter, 'requestDevice', { value, configurable: true, writable: true });
}

/** A new device with all features and limits. */
export async function freshDevice(): Promise<GPUDevice> {
  const adapter = await freshAdapter();
  const requiredLimits = {};
  for (const name in adapter.limits) {
    if (typeof adapter.limits[name] === 'number') requiredLimits[name] = adapter.limits[name];
  }
  return adapter.requestDevice({ requiredFeatures: [...adapter.features], requiredLimits });
}

/** One device for all tests of a file. */
export function testDevice(): Promise<GPUDevice> {
  return (shared ??= freshDevice());
}
